entries:
  aclnnRound: [self, out]
  aclnnInplaceRound: [const selfRef]
  aclnnRoundDecimals: [self, decimals, out]
  aclnnInplaceRoundDecimals: [selfRef, decimals]
passthrough: [int32, int64]
passthrough_within: {decimals: [0, .inf]}
reference: reference.round_to
tolerance: 0
attributes: {decimals: [0, 2, -1, 38, 39, -39]}
