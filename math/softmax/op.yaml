entries:
  aclnnSoftmax: [self, dim, out]
reference: reference.softmax
refused:
  - {shapes: {x: [4, 5]}, attributes: {dim: 2}}
  - {shapes: {x: [0, 5]}, attributes: {dim: -3}}
