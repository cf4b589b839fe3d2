entry_name: aclnnReduceMax
reference: reference.reduce_max
empty: false  # along dims; see the example
examples:
  - {shapes: {x: [0, 3]}, attributes: {dims: [1]}}
refused:
  - {shapes: {x: [4, 5]}, attributes: {dims: [2]}}
  - {shapes: {x: [4, 5]}, attributes: {dims: [1, -1]}}
  - {shapes: {x: [4, 0]}, attributes: {dims: [1]}}
