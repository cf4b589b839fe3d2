reference: numpy.less
tolerance: 0
broadcast: true
