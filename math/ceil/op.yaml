inplace: true
reference: numpy.ceil
tolerance: 0
