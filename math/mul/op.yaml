entries:
  aclnnMul: [self, other, out]
  aclnnInplaceMul: [selfRef, other]
promote: true
reference: numpy.multiply
tolerance: 0
broadcast: true
