inplace: true
const_self_ref: true
passthrough: [int32, int64]
reference: numpy.rint
tolerance: 0
