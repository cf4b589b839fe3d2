// Matmul: tilings that are constants.
#pragma once

#include "matmul/config.h"

// The fields of TCubeTiling that may be constants, in CANN's order.
// clang-format off
#define OPSIM_STATIC_TILING_FIELDS(F)                                                                               \
    F(usedCoreNum) F(M) F(N) F(Ka) F(Kb) F(singleCoreM) F(singleCoreN) F(singleCoreK) F(baseM) F(baseN) F(baseK)    \
    F(depthA1) F(depthB1) F(stepM) F(stepN) F(isBias) F(transLength) F(iterateOrder) F(shareMode) F(shareL1Size)    \
    F(shareL0CSize) F(shareUbSize) F(stepKa) F(stepKb) F(depthAL1CacheUB) F(depthBL1CacheUB) F(dbL0A) F(dbL0B)      \
    F(dbL0C) F(ALayoutInfoB) F(ALayoutInfoS) F(ALayoutInfoN) F(ALayoutInfoG) F(ALayoutInfoD) F(BLayoutInfoB)        \
    F(BLayoutInfoS) F(BLayoutInfoN) F(BLayoutInfoG) F(BLayoutInfoD) F(CLayoutInfoB) F(CLayoutInfoS1)                \
    F(CLayoutInfoN) F(CLayoutInfoG) F(CLayoutInfoS2) F(BatchNum) F(mxTypePara)
// clang-format on

// A field that is -1 is taken from the tiling that the kernel passes.
struct MatmulApiStaticTiling {
#define OPSIM_OPEN_FIELD(name) int32_t name = -1;
    OPSIM_STATIC_TILING_FIELDS(OPSIM_OPEN_FIELD)
#undef OPSIM_OPEN_FIELD
    MatmulConfig cfg = CFG_NORM;
};

namespace opsim {

// Matmul's parameter MM_CFG has either type.
constexpr MatmulApiStaticTiling AsStaticTiling(const MatmulApiStaticTiling& constants) { return constants; }
constexpr MatmulApiStaticTiling AsStaticTiling(const MatmulConfig& config)
{
    MatmulApiStaticTiling constants;
    constants.cfg = config;
    return constants;
}

// The tiling that a Matmul object works by. `passed` may be null.
constexpr TCubeTiling TilingInForce(const MatmulApiStaticTiling& constants, const TCubeTiling* passed)
{
    TCubeTiling tiling = passed ? *passed : TCubeTiling{};
#define OPSIM_CONSTANT_WINS(name) tiling.name = constants.name == -1 ? tiling.name : constants.name;
    OPSIM_STATIC_TILING_FIELDS(OPSIM_CONSTANT_WINS)
#undef OPSIM_CONSTANT_WINS
    return tiling;
}

}  // namespace opsim
