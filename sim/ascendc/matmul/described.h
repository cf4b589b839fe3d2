// Matmul: which template arguments go together.
#pragma once

#include "matmul/types.h"

namespace opsim::mm {

template <typename Type>
constexpr Matrix kMatrixOf = {
    kDTypeOf<typename Type::T>, Type::format, Type::pos, Type::isTrans, Type::layout, Type::ibShare};

template <typename Type, typename = void>
constexpr bool kIsSparse = false;
template <typename Type>
constexpr bool kIsSparse<Type, std::void_t<decltype(Type::indexPosition)>> = true;

template <typename Value, typename... Candidates>
constexpr bool IsAmong(Value value, Candidates... candidates)
{
    return ((value == candidates) || ...);
}

constexpr bool LiesIn(const Matrix& matrix, Space space)
{
    return matrix.position == AscendC::TPosition::GM ? space == Space::Global : SpaceAt(matrix.position) == space;
}

constexpr bool CanBeRead(const Matrix& input)
{
    return LiesIn(input, Space::Global) || LiesIn(input, Space::Ub) || LiesIn(input, Space::L1);
}

constexpr bool Yields(DType input, DType output)
{
    switch (input) {
        case DType::Int4: return IsAmong(output, DType::Int32, DType::Half);
        case DType::Int8: return IsAmong(output, DType::Int32, DType::Half, DType::Int8);
        case DType::Float: return IsAmong(output, DType::Float, DType::Half, DType::BFloat16);
        default: return IsAmong(output, DType::Float, DType::Half, DType::BFloat16, DType::Int8);
    }
}

template <class A, class B, class C, class Bias, const auto& config, class Callbacks,
          template <const auto&, typename...> class UserPolicy, bool isClient>
class Described {
    template <template <const auto&, typename...> class Known>
    static constexpr bool kIs = std::is_same_v<UserPolicy<config>, Known<config>>;
    static constexpr Policy kPolicy = kIs<AscendC::Impl::Detail::TrianUpperMatmulPolicy>   ? Policy::Upper
                                      : kIs<AscendC::Impl::Detail::TrianLowerMatmulPolicy> ? Policy::Lower
                                      : kIs<AscendC::Impl::Detail::NBuffer33MatmulPolicy>  ? Policy::NBuffer33
                                                                                           : Policy::Plain;
    static constexpr Matrix a = kMatrixOf<A>, b = kMatrixOf<B>, c = kMatrixOf<C>, bias = kMatrixOf<Bias>;
    static constexpr MatmulConfig cfg = AsStaticTiling(config).cfg;
    static constexpr bool kReadsGlobal = LiesIn(a, Space::Global) && LiesIn(b, Space::Global);

    static_assert(kPolicy != Policy::Plain || kIs<AscendC::Impl::Detail::MatmulPolicy>,
                  "the A2's Matmul has MatmulPolicy, TrianUpperMatmulPolicy, TrianLowerMatmulPolicy and "
                  "NBuffer33MatmulPolicy; the simulator takes no policy of a kernel's own");
    static_assert(a.dtype == b.dtype &&
                      IsAmong(a.dtype, DType::Half, DType::BFloat16, DType::Float, DType::Int8, DType::Int4),
                  "Matmul's A and B must have one type: half, bfloat16_t, float, int8_t or int4b_t");
    static_assert(Yields(a.dtype, c.dtype), "Matmul gives no C of this type from A and B of that type");
    static_assert(IsAmong(a.format, CubeFormat::ND, CubeFormat::NZ, CubeFormat::VECTOR, CubeFormat::SCALAR) &&
                      IsAmong(b.format, CubeFormat::ND, CubeFormat::NZ, CubeFormat::SCALAR),
                  "the A2's Matmul takes A and B as ND, NZ or SCALAR, and A also as VECTOR");
    static_assert(IsAmong(c.format, CubeFormat::ND, CubeFormat::NZ, CubeFormat::ND_ALIGN),
                  "the A2's Matmul gives C as ND, NZ or ND_ALIGN");
    static_assert(CanBeRead(a) && CanBeRead(b), "Matmul's A and B must be at GM, VECOUT or TSCM");
    static_assert(!LiesIn(c, Space::L0C) || (c.format == CubeFormat::NZ && BitsOf(c.dtype) == 32),
                  "a C at CO1 must be NZ, of float or int32_t");
    static_assert(!cfg.isEnableChannelSplit || (c.format == CubeFormat::NZ && c.dtype == DType::Float),
                  "isEnableChannelSplit needs a C that is NZ, of float");
    static_assert(a.layout == b.layout, "Matmul's A and B must have one LayoutMode");
    static_assert(!cfg.doBasicBlock || (BitsOf(a.dtype) >= 16 && IsAmong(a.format, CubeFormat::ND, CubeFormat::NZ)),
                  "the BasicBlock template takes no integers, and no A that is VECTOR or SCALAR");
    static_assert(!cfg.isPartialOutput || cfg.doMultiDataLoad, "isPartialOutput needs the MDL template");
    static_assert(!kIsSparse<B> || (cfg.doMultiDataLoad && b.dtype == DType::Int8 && b.isTrans && !b.ibShare &&
                                    LiesIn(b, Space::Global) && b.layout == LayoutMode::NONE),
                  "a SparseMatmulType must be a transposed int8_t at GM, without IBShare, in the MDL template");
    static_assert(!IsAmong(kPolicy, Policy::Upper, Policy::Lower) || cfg.doNorm || cfg.doMultiDataLoad,
                  "the triangular policies need the Norm or the MDL template");
    static_assert(kPolicy != Policy::NBuffer33 || (cfg.doMultiDataLoad && kReadsGlobal),
                  "NBuffer33MatmulPolicy needs the MDL template, and A and B at GM");
    static_assert(!isClient || (kPolicy != Policy::NBuffer33 && !kIsSparse<B> && !LiesIn(c, Space::L0C)),
                  "NBuffer33MatmulPolicy, SparseMatmulType and a C at CO1 need ASCENDC_CUBE_ONLY");
    static_assert(!cfg.enableMixDualMaster || kReadsGlobal, "enableMixDualMaster needs A and B at GM");
    static_assert(!cfg.enableRelu && !cfg.isCO1Shared && !cfg.enableL1BankConflictOptimise,
                  "only the Ascend 950's cube unit has enableRelu, isCO1Shared and enableL1BankConflictOptimise");
    static_assert(!cfg.intraBlockPartSum, "the A2 lacks intraBlockPartSum");

public:
    static constexpr Signature kSignature = {a,
                                             b,
                                             c,
                                             bias,
                                             kIsSparse<B>,
                                             kPolicy,
                                             AsStaticTiling(config),
                                             Callbacks::DataCopyOutPtr,
                                             Callbacks::CopyA1Ptr,
                                             Callbacks::CopyB1Ptr,
                                             isClient};
};

}  // namespace opsim::mm
