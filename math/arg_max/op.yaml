entries:
  aclnnArgMax: [self, dim, keepdim, out]
promote: true
reference: reference.arg_max
empty: false  # along dim; see the example
examples:
  - {shapes: {x: [0, 3]}, attributes: {dim: 1}}
refused:
  - {shapes: {x: [4, 5]}, attributes: {dim: 2}}
  - {shapes: {x: [4, 0]}, attributes: {dim: 1}}
  - {shapes: {x: [2147483648]}, attributes: {dim: 0}}
