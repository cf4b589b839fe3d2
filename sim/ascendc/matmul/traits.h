// Matmul: questions about types, positions and configs that are not in the manual, but that operators get from its
// header.
#pragma once

#include "matmul/types.h"

// In a namespace apart, these names give way to any that an operator declares in AscendC itself.
namespace opsim::of_matmul {

template <typename T, typename U>
constexpr bool IsSameTypeV = std::is_same_v<T, U>;
template <typename T, typename... Others>
constexpr bool IsTypeOneOfV = kIsOneOf<T, Others...>;

// The name in CANN 8.1.
template <typename T>
using GetDstType = AscendC::GetMmDstType<T>;

template <typename T>
constexpr int32_t GetBitSize()
{
    return std::is_same_v<T, AscendC::int4b_t> ? 4 : 8 * sizeof(T);
}

// The elements in a block. The second takes int4b_t for a byte.
template <typename T>
constexpr int32_t AuxGetC0Size()
{
    return 8 * AscendC::ONE_BLK_SIZE / GetBitSize<T>();
}
template <typename T>
constexpr int32_t GetC0Size()
{
    return AscendC::ONE_BLK_SIZE / sizeof(T);
}

constexpr bool PhyPosIsGM(AscendC::TPosition pos) { return AscendC::GetPhyType(pos) == AscendC::Hardware::GM; }
constexpr bool PhyPosIsUB(AscendC::TPosition pos) { return AscendC::GetPhyType(pos) == AscendC::Hardware::UB; }
constexpr bool PhyPosIsL1(AscendC::TPosition pos) { return AscendC::GetPhyType(pos) == AscendC::Hardware::L1; }
constexpr bool PhyPosIsL0C(AscendC::TPosition pos) { return AscendC::GetPhyType(pos) == AscendC::Hardware::L0C; }

constexpr MatmulConfig ToMatmulConfig(const MatmulConfig& config) { return config; }
constexpr MatmulConfig ToMatmulConfig(const MatmulApiStaticTiling& constants) { return constants.cfg; }

#define OPSIM_TEMPLATE_TEST(name, field)      \
    template <typename Config>                \
    constexpr bool name(const Config& config) \
    {                                         \
        return ToMatmulConfig(config).field;  \
    }
OPSIM_TEMPLATE_TEST(DoMatmulNorm, doNorm)
OPSIM_TEMPLATE_TEST(DoMatmulMDL, doMultiDataLoad)
OPSIM_TEMPLATE_TEST(DoMatmulSpecialMDL, doSpecialMDL)
OPSIM_TEMPLATE_TEST(DoMatmulBasicBlock, doBasicBlock)
OPSIM_TEMPLATE_TEST(DoMatmulSpecialBasicBlock, doSpecialBasicBlock)
OPSIM_TEMPLATE_TEST(DoMatmulIBShareNorm, doIBShareNorm)
#undef OPSIM_TEMPLATE_TEST

// It empties the messages of Matmul's server, which here lie outside the workspace.
inline void clearWorkspace(GM_ADDR /*workspace*/) {}

}  // namespace opsim::of_matmul

namespace AscendC {
using namespace opsim::of_matmul;
}
