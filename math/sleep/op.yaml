attributes:
  cycles: [-1, 0, 1, 33, 1650000]
