reference: numpy.where
tolerance: 0
broadcast: true
