reference: reference.reduce_max
refused:
  - {shapes: {x: [4, 5]}, attributes: {dims: [2]}}
  - {shapes: {x: [4, 5]}, attributes: {dims: [1, -1]}}
  - {shapes: {x: [4, 0]}, attributes: {dims: [1]}}
