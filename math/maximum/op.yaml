entries:
  aclnnMaximum: [self, other, out]
promote: true
reference: numpy.maximum
tolerance: 0
broadcast: true
