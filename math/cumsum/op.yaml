entries:
  aclnnCumsum: [self, dim, dtype, out]
reference: reference.cumsum
refused:
  - {shapes: {x: [4, 5]}, attributes: {dim: 2}}
  - {shapes: {x: [0, 5]}, attributes: {dim: -3}}
