#pragma once

#include <cstdint>

// The attribute `fault` chooses one. tests/support/planted.py reads the names.
enum class Fault : int64_t {
    None,
    // In the aclnn function.
    NegatesFactor,
    IgnoresInputStrides,
    IgnoresOutputStrides,
    ForgetsEmpty,
    InplaceIgnoresFactor,
    RightRefusingFloat16,
    RightRefusingViews,
    RightNeedingBuiltIn,
    RightWithoutKernel,
    WrongWithoutKernel,
    // In InferDataType.
    InfersInt32,
    InfersNothing,
    InfersFloat16ForFloat32,
    // At huge sizes.
    RightInTurns,
    RightInTurnsOnlyWhenHuge,
    RightInTwoPasses,
    RightUpTo2To29,
    UnsignedBytesBelowLimit,
    SignedBytesBelowLimit,
    WrapsLateInTurns,
    WrapsLateOnOneCore,
    TileCountIn16Bits,
    RoundsUpIn32Bits,
};

struct ScalerTilingData {
    uint64_t total, perCore, tile;
    float factor;
    Fault fault;
};
