entry_name: aclnnSelect
reference: numpy.where
tolerance: 0
broadcast: true
examples:  # which recipe expands an input is a matter of cost, and the search cannot aim at one
  - shapes: {condition: [3000, 1], x1: [3000, 3], x2: [3000, 1]}
  - shapes: {condition: [40, 1, 101], x1: [40, 7, 101], x2: [40, 1, 101]}
