// Matmul: the types of its matrices, its callbacks and its policies.
#pragma once

#include "matmul/signature.h"

namespace AscendC {

template <TPosition POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false, TPosition SRCPOS = TPosition::GM>
struct MatmulType {
    using T = TYPE;
    static constexpr TPosition pos = POSITION;
    static constexpr CubeFormat format = FORMAT;
    static constexpr bool isTrans = ISTRANS;
    static constexpr LayoutMode layout = LAYOUT;
    static constexpr bool ibShare = IBSHARE;
    static constexpr TPosition srcPos = SRCPOS;
};

template <TPosition POSITION, TPosition INDEX_POSITION, CubeFormat FORMAT, typename TYPE, bool ISTRANS = false,
          LayoutMode LAYOUT = LayoutMode::NONE, bool IBSHARE = false>
struct SparseMatmulType : MatmulType<POSITION, FORMAT, TYPE, ISTRANS, LAYOUT, IBSHARE> {
    static constexpr TPosition indexPosition = INDEX_POSITION;
};

// What the cube accumulates products of T in.
template <typename T>
struct GetMmDstType {
    using Type = std::conditional_t<opsim::kIsOneOf<T, int8_t, int4b_t>, int32_t, float>;
};

struct DataCopyOutParams {
    uint16_t cBurstNum = 0;  // columns of fractals
    uint16_t burstLen = 0;   // of each, in blocks
    uint16_t srcStride = 0;  // the gap after each, in blocks
    uint32_t dstStride = 0;  // ND: between rows, in elements. NZ: the gap after a column of fractals, in blocks.
    uint16_t oriNSize = 0;
    bool enUnitFlag = false;
    uint64_t quantScalar = 0;
    int curM = 0;  // which base block it is
    int curN = 0;
    uint64_t cbufWorkspaceAddr = 0;
};

template <opsim::mm::CopyOut DataCopyOut = nullptr, opsim::mm::CopyIn CopyA1 = nullptr,
          opsim::mm::CopyIn CopyB1 = nullptr>
struct MatmulCallBackFunc {
    static constexpr opsim::mm::CopyOut DataCopyOutPtr = DataCopyOut;
    static constexpr opsim::mm::CopyIn CopyA1Ptr = CopyA1;
    static constexpr opsim::mm::CopyIn CopyB1Ptr = CopyB1;
};

using ::MatrixOffset;

template <class A_TYPE, class B_TYPE, class C_TYPE, class BIAS_TYPE, const auto& MM_CFG>
struct MatmulApiConfig {
    using AType = A_TYPE;
    using BType = B_TYPE;
    using CType = C_TYPE;
    using BiasType = BIAS_TYPE;
    static constexpr MatmulConfig Config = opsim::AsStaticTiling(MM_CFG).cfg;
};

namespace Impl {

constexpr int32_t QUEUE_DEPTH = 1;
constexpr int32_t L1_SIZE = OPSIM_L1_BYTES;

namespace Detail {

template <const auto& MM_CFG, typename...>
struct MatmulPolicy {};
template <const auto& MM_CFG, typename...>
struct TrianUpperMatmulPolicy {};
template <const auto& MM_CFG, typename...>
struct TrianLowerMatmulPolicy {};
template <const auto& MM_CFG, typename...>
struct NBuffer33MatmulPolicy {};

// Only the Ascend 950 has these. An object that names one is refused.
template <const auto& MM_CFG, typename...>
struct MatmulWithScalePolicy;
template <const auto& MM_CFG, typename...>
struct SplitMMatmulPolicy;
template <const auto& MM_CFG, typename...>
struct SplitNMatmulPolicy;

}  // namespace Detail
}  // namespace Impl

template <TPosition POSITION, TPosition SCALE_POSITION, CubeFormat FORMAT, typename TYPE, auto... others>
struct MatmulTypeWithScale {
    static_assert(opsim::kNever<TYPE>, "only the Ascend 950's cube unit has it: MatmulTypeWithScale is not supported");
};

}  // namespace AscendC

#define MATMUL_POLICY_DEFAULT_OF(DEFAULT) \
    template <const auto&, typename...>   \
    class MATMUL_POLICY = AscendC::Impl::Detail::DEFAULT
