entries:
  aclnnMul: [self, other, out]
  aclnnInplaceMul: [selfRef, other]
promote: true
reference: numpy.multiply
tolerance: 0
broadcast: true
examples:  # which recipe expands an input is a matter of cost, and the search cannot aim at one
  - shapes: {x1: [3000, 3], x2: [3000, 1]}
  - shapes: {x1: [40, 7, 101], x2: [40, 1, 101]}
