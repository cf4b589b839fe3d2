inplace: true
reference: numpy.trunc
tolerance: 0
