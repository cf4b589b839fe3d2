reference: reference.mixer
derive_shapes: false
ranges: {weight: [1, 2], gain: [0.5, 2]}
attributes:
  mode: [add, subtract]
  shifts: [[], [1, 2]]
examples:
  - {shapes: {parts: [[2, 3], [2, 3], [2, 3]], bias: [2, 3]}, values: {steps: [4, 5]}}
  - {shapes: {parts: [[5]]}, attributes: {negate: true}}
