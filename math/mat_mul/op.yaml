reference: reference.mat_mul
shapes:
  x1: [m, k]
  x2: [k, n]
  bias: [n]
transposes: {x1: transpose_x1, x2: transpose_x2}
refused:
  - {shapes: {x1: [4, 5], x2: [6, 7]}}
  - {shapes: {x1: [4, 5], x2: [5, 7]}, attributes: {transpose_x2: true}}
  - {shapes: {x1: [4, 5], x2: [5, 7], bias: [4]}}
  - {shapes: {x1: [2, 4, 5], x2: [5, 7]}}
  - {shapes: {x1: [1, 1], x2: [1, 1073741824]}}
