// Matmul: finding a tiling while the kernel is compiled.
#pragma once

#include "basic_api/positions.h"
#include "basic_api/types.h"
#include "matmul/integers.h"
#include "matmul/static_tiling.h"
#include "opsim/matmul_blocks.h"

namespace opsim::blocks {

template <typename Type>
constexpr Input InputOf(bool isA)
{
    return {std::is_same_v<typename Type::T, AscendC::int4b_t> ? 4 : 8 * sizeof(typename Type::T), isA != Type::isTrans,
            SpaceAt(Type::pos) == Space::L1};
}

// Of a bias, and of factors of quantisation where C's type calls for them.
template <class A_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr int64_t ColumnBytes(const MatmulConfig& config)
{
    constexpr size_t kResult = sizeof(typename C_TYPE::T);
    const bool quantises =
        config.enableQuantVector && (kResult == 1 || (sizeof(typename A_TYPE::T) == 1 && kResult == 2));
    return (config.enableSetBias ? sizeof(typename BIAS_TYPE::T) : 0) + (quantises ? kScaleBytes : 0);
}

constexpr MatmulApiStaticTiling WithBase(const MatmulConfig& config, const Input& a, const Input& b, int32_t baseM,
                                         int32_t baseN, int32_t baseK)
{
    MatmulApiStaticTiling constants = AsStaticTiling(config);
    if (baseM > 0 && baseN > 0 && baseK > 0) {
        constants.baseM = baseM;
        constants.baseN = baseN;
        constants.baseK = baseK;
        constants.dbL0A = BuffersIn(OPSIM_L0A_BYTES, a.Bytes(baseM, baseK));
        constants.dbL0B = BuffersIn(OPSIM_L0B_BYTES, b.Bytes(baseN, baseK));
        constants.isBias = config.enableSetBias;
    }
    return constants;
}

// `steps` has the single-core shape, and the steps and depths that go with it.
constexpr void Finish(MatmulApiStaticTiling& constants, const TCubeTiling& steps, int64_t l1Bytes, int64_t resultBytes)
{
    constants.M = constants.singleCoreM = steps.singleCoreM;
    constants.N = constants.singleCoreN = steps.singleCoreN;
    constants.Ka = constants.Kb = constants.singleCoreK = steps.singleCoreK;
    constants.stepM = steps.stepM;
    constants.stepN = steps.stepN;
    constants.stepKa = steps.stepKa;
    constants.stepKb = steps.stepKb;
    constants.depthA1 = steps.depthA1;
    constants.depthB1 = steps.depthB1;
    constants.iterateOrder = steps.iterateOrder;
    constants.dbL0C = 1;
    constants.transLength = constants.baseM * constants.baseN * resultBytes;
    constants.shareMode = constants.shareUbSize = 0;
    constants.shareL1Size = l1Bytes;
    constants.shareL0CSize = constants.baseM * constants.baseN * kSumBytes;
}

}  // namespace opsim::blocks

namespace AscendC {

// Without a single-core shape in the config, only the base block becomes constant.
template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t l1Size = OPSIM_L1_BYTES)
{
    namespace blocks = opsim::blocks;
    constexpr blocks::Input a = blocks::InputOf<A_TYPE>(true), b = blocks::InputOf<B_TYPE>(false);
    MatmulApiStaticTiling constants = blocks::WithBase(mmCFG, a, b, mmCFG.basicM, mmCFG.basicN, mmCFG.basicK);
    if (constants.baseM == -1 || mmCFG.singleCoreM == 0 || mmCFG.singleCoreN == 0 || mmCFG.singleCoreK == 0) {
        return constants;
    }
    TCubeTiling steps = opsim::TilingInForce(constants, nullptr);
    steps.singleCoreM = mmCFG.singleCoreM;
    steps.singleCoreN = mmCFG.singleCoreN;
    steps.singleCoreK = mmCFG.singleCoreK;
    const bool isOuter = mmCFG.scheduleType == ScheduleType::OUTER_PRODUCT;
    steps.iterateOrder = isOuter ? mmCFG.iterateOrder == IterateOrder::ORDER_N : mmCFG.doMTE2Preload == 2;
    const int64_t columns = constants.baseN * blocks::ColumnBytes<A_TYPE, C_TYPE, BIAS_TYPE>(mmCFG);
    // Blocks that do not fit are a finding when the object is initialised.
    blocks::FillL1(steps, a, b, l1Size - columns);
    if (isOuter) {
        blocks::PairBlocks(steps);
    }
    blocks::Finish(constants, steps, blocks::BytesInL1(steps, a, b) + columns, sizeof(typename C_TYPE::T));
    return constants;
}

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, class SingleShape, class L1Shape, class BaseShape>
constexpr MatmulApiStaticTiling GetMatmulApiTiling(const MatmulConfig& mmCFG, int32_t /*l1Size*/ = OPSIM_L1_BYTES)
{
    static_assert(opsim::kNever<SingleShape>,
                  "the manual does not describe GetMatmulApiTiling with shapes as template arguments, so the simulator "
                  "lacks it: give the shapes in the config");
    return opsim::AsStaticTiling(mmCFG);
}

}  // namespace AscendC
