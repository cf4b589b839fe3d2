attributes:
  cycles: [165000, -1, 0, 1, 33, 1650000]
