entries:
  aclnnReduceSum: [self, dims, keepDims, dtype, out]
reference: reference.reduce_sum
refused:
  - {shapes: {x: [4, 5]}, attributes: {dims: [2]}}
  - {shapes: {x: [4, 5]}, attributes: {dims: [1, -1]}}
