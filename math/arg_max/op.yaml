entries:
  aclnnArgMax: [self, dim, keepdim, out]
promote: true
reference: reference.arg_max
refused:
  - {shapes: {x: [4, 5]}, attributes: {dim: 2}}
  - {shapes: {x: [4, 0]}, attributes: {dim: 1}}
  - {shapes: {x: [2147483648]}, attributes: {dim: 0}}
