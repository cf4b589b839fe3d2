# The element types that each operation takes on the Atlas A2. "a to b" gives b from sources of a.
operations:
  Atomics: {value: [int8_t, int16_t, int32_t, half, bfloat16_t, float], source: &manual "Ascend C manual, the API's page"}
  # The count forms of And and Or, and Compare with EQ into a tensor, take more than their other forms.
  AndOrByCount: {value: [int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  CompareEqual: {value: [half, float, int32_t], source: *manual}

  # The basic API, and the intrinsics behind it.
  Abs: {value: [half, float], source: *manual}
  Add: {value: [half, float, int16_t, int32_t], source: *manual}
  AddRelu: {value: [half, float, int16_t], source: *manual}
  Adds: {value: [half, float, int16_t, int32_t], source: *manual}
  And: {value: [int16_t, uint16_t], source: *manual}
  BilinearInterpolation: {value: [half], source: *manual}
  Compare: {value: [half, float], source: *manual}
  Copy: {value: [half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  Div: {value: [half, float], source: *manual}
  Duplicate: {value: [half, bfloat16_t, float, int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  Exp: {value: [half, float], source: *manual}
  FusedMulAdd: {value: [half, float], source: *manual}
  FusedMulAddRelu: {value: [half, float], source: *manual}
  GatherPattern: {value: [uint16_t, uint32_t], source: *manual}
  LeakyRelu: {value: [half, float], source: *manual}
  Ln: {value: [half, float], source: *manual}
  Max: {value: [half, float, int16_t, int32_t], source: *manual}
  Maxs: {value: [half, float, int16_t, int32_t], source: *manual}
  Min: {value: [half, float, int16_t, int32_t], source: *manual}
  Mins: {value: [half, float, int16_t, int32_t], source: *manual}
  Mul: {value: [half, float, int16_t, int32_t], source: *manual}
  MulAddRelu: {value: [half, float], source: *manual}
  Muls: {value: [half, float, int16_t, int32_t], source: *manual}
  Not: {value: [int16_t, uint16_t], source: *manual}
  Or: {value: [int16_t, uint16_t], source: *manual}
  Progression: {value: [int16_t, half, int32_t, float], source: *manual}
  Reciprocal: {value: [half, float], source: *manual}
  Reduction: {value: [half, float], source: *manual}
  Relu: {value: [half, float, int32_t], source: *manual}
  Rsqrt: {value: [half, float], source: *manual}
  Select: {value: [half, float], source: *manual}
  ShiftLeft: {value: [int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  ShiftRight: {value: [int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  Sort: {value: [half, float], source: *manual}
  Sqrt: {value: [half, float], source: *manual}
  Sub: {value: [half, float, int16_t, int32_t], source: *manual}
  SubRelu: {value: [half, float, int16_t], source: *manual}
  vbrcb: {value: [uint16_t, uint32_t], source: *manual}
  vgather: {value: [uint16_t, uint32_t], source: *manual}
  vgatherb: {value: [uint16_t, uint32_t], source: *manual}
  vreducev2: {value: [uint16_t, uint32_t], source: *manual}
  AddReluCast: {value: [float to half, half to int8_t, int16_t to int8_t], source: *manual}
  Axpy: {value: [half to half, half to float, float to float], source: *manual}
  CastDequant: {value: [int32_t to half, int16_t to int8_t, int16_t to uint8_t], source: *manual}
  MulAddDst: {value: [half to half, half to float, float to float], source: *manual}
  MulCast: {value: [half to int8_t, half to uint8_t], source: *manual}
  SubReluCast: {value: [float to half, half to int8_t, int16_t to int8_t], source: *manual}

  # The ways into the cube unit. Some paths take fewer, which shows only when they run.
  Fill: {value: [int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float], source: *manual}
  LoadData:
    value: [int4b_t, int8_t, uint8_t, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float]
    source: *manual
  LoadData3D: &windows {value: [int4b_t, int8_t, uint8_t, half, bfloat16_t, int32_t, uint32_t, float], source: *manual}
  LoadDataWithTranspose: *windows
  LoadImageToLocal: {value: [int8_t, half], source: *manual}
  SetLoadDataPaddingValue:
    value: [int8_t, uint8_t, int16_t, uint16_t, half, bfloat16_t, int32_t, uint32_t, float]
    source: *manual

  # The cube unit, and the ways out of it.
  Mmad:
    value: [half to float, bfloat16_t to float, float to float, int8_t to int32_t, int4b_t to int32_t]
    source: *manual
  MmadWithBias: {value: [half to float, bfloat16_t to float, float to float, int8_t to int32_t], source: *manual}
  MmadWithSparse: {value: [int8_t to int32_t], source: *manual}
  FixpipeToGlobal:
    value: [float to float, float to half, float to bfloat16_t, float to int8_t, float to uint8_t, int32_t to int32_t,
            int32_t to half, int32_t to int8_t, int32_t to uint8_t]
    source: *manual
  FixpipeToL1:
    value: [float to half, float to bfloat16_t, float to int8_t, float to uint8_t, int32_t to half, int32_t to int8_t,
            int32_t to uint8_t]
    source: *manual

  # The high-level API. Its ReduceSum and the like work along an axis; Reduction above stands for the basic ones.
  Acos: {value: [half, float], source: *manual}
  Acosh: {value: [half, float], source: *manual}
  AscendQuant: {value: [half, float], source: *manual}
  Asin: {value: [half, float], source: *manual}
  Asinh: {value: [half, float], source: *manual}
  Atan: {value: [half, float], source: *manual}
  Atanh: {value: [half, float], source: *manual}
  BatchNorm: {value: [half, float], source: *manual}
  BytesMask: {value: [bool, int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  Ceil: {value: [half, float], source: *manual}
  ClampMax: {value: [half, float], source: *manual}
  ClampMin: {value: [half, float], source: *manual}
  Cos: {value: [half, float], source: *manual}
  Cosh: {value: [half, float], source: *manual}
  CumSum: {value: [half, float], source: *manual}
  Digamma: {value: [half, float], source: *manual}
  DropOut: {value: [half, float], source: *manual}
  Erf: {value: [half, float], source: *manual}
  Erfc: {value: [half, float], source: *manual}
  FasterGelu: {value: [half, float], source: *manual}
  FasterGeluV2: {value: [half, float], source: *manual}
  Floor: {value: [half, float], source: *manual}
  Fmod: {value: [half, float], source: *manual}
  Frac: {value: [half, float], source: *manual}
  GeGLU: {value: [half, float], source: *manual}
  Gelu: {value: [half, float], source: *manual}
  GroupNorm: {value: [half, float], source: *manual}
  Lgamma: {value: [half, float], source: *manual}
  Log: {value: [half, float], source: *manual}
  Log10: {value: [half, float], source: *manual}
  Log2: {value: [half, float], source: *manual}
  Mean: {value: [half, float], source: *manual}
  Normalisation: {value: [half, float], source: *manual}
  Power: {value: [half, float, int32_t], source: *manual}
  ReGlu: {value: [half, bfloat16_t, float], source: *manual}
  ReduceAll: {value: [uint8_t, float], source: *manual}
  ReduceAny: {value: [uint8_t, float], source: *manual}
  ReduceMax: {value: [half, float], source: *manual}
  ReduceMean: {value: [float], source: *manual}
  ReduceMin: {value: [half, float], source: *manual}
  ReduceProd: {value: [float], source: *manual}
  ReduceSum: {value: [float], source: *manual}
  ReduceXorSum: {value: [int16_t], source: *manual}
  Round: {value: [half, float], source: *manual}
  SelectWithBytesMask: {value: [half, float], source: *manual}
  Sigmoid: {value: [half, float], source: *manual}
  Sign: {value: [half, float], source: *manual}
  Silu: {value: [half, float], source: *manual}
  Sin: {value: [half, float], source: *manual}
  Sinh: {value: [half, float], source: *manual}
  ConfusionTranspose: {value: [half, float, int16_t, uint16_t, int32_t, uint32_t], source: *manual}
  TransData: {value: [half, bfloat16_t, int16_t, uint16_t], source: *manual}
  SoftMax: {value: [half, float], source: *manual}
  Sum: {value: [half, float], source: *manual}
  SwiGLU: {value: [half, float], source: *manual}
  Swish: {value: [half, float], source: *manual}
  Tan: {value: [half, float], source: *manual}
  Tanh: {value: [half, float], source: *manual}
  TopK: {value: [half, float], source: *manual}
  Trunc: {value: [half, float], source: *manual}
  WelfordMean: {value: [float], source: *manual}
  WelfordUpdate: {value: [half, float], source: *manual}
  Xor: {value: [int16_t, uint16_t], source: *manual}
  AscendAntiQuant: {value: [int8_t to half, int8_t to bfloat16_t, int4b_t to half, int4b_t to bfloat16_t], source: *manual}
  # From the scale to the result.
  AscendDequant:
    value: [uint64_t to half, float to float, bfloat16_t to float, float to bfloat16_t, bfloat16_t to bfloat16_t]
    source: *manual

# The round modes of each Cast.
casts:
  float to float: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  float to half: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD], source: *manual}
  float to bfloat16_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  float to int16_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  float to int32_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  float to int64_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  half to float: {value: [NONE], source: *manual}
  half to int4b_t: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  half to int8_t: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  half to uint8_t: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  half to int16_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  half to int32_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  bfloat16_t to float: {value: [NONE], source: *manual}
  bfloat16_t to int32_t: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  int4b_t to half: {value: [NONE], source: *manual}
  int8_t to half: {value: [NONE], source: *manual}
  uint8_t to half: {value: [NONE], source: *manual}
  int16_t to half: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  int16_t to float: {value: [NONE], source: *manual}
  int32_t to half: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC, ODD], source: *manual}
  int32_t to float: {value: [NONE, RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  int32_t to int16_t: {value: [NONE], source: *manual}
  int32_t to int64_t: {value: [NONE], source: *manual}
  int64_t to float: {value: [RINT, FLOOR, CEIL, ROUND, TRUNC], source: *manual}
  int64_t to int32_t: {value: [NONE], source: *manual}
