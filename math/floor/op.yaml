inplace: true
passthrough: [int8, int16, int32, int64, uint8, uint16, uint32, uint64]
reference: numpy.floor
tolerance: 0
