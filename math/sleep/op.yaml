reference: reference.ticks
attributes:
  cycles: [165000, -1, 0, 1, 33, 65, 66, 1650000]
refused:
  - attributes: {cycles: 1800000000001}
