// Not on the A2: the loads into the cube units of other chips.
#pragma once

#include "basic_api/cube.h"
#include "basic_api/tensor.h"

#define OPSIM_OTHER_CUBES "only the cube units of other chips have it"

// In a namespace apart, these names give way to any that an operator declares in AscendC itself.
namespace opsim::of_other_cubes {

OPSIM_LACKING_FUNCTION(BroadCastVecToMM, OPSIM_OTHER_CUBES)
OPSIM_LACKING_FUNCTION(DataCopyL1ToUB, OPSIM_OTHER_CUBES)
OPSIM_LACKING_FUNCTION(LoadDataUnzip, OPSIM_OTHER_CUBES)
OPSIM_LACKING_FUNCTION(LoadDataWithStride, OPSIM_OTHER_CUBES)
OPSIM_LACKING_FUNCTION(LoadUnzipIndex, OPSIM_OTHER_CUBES)
OPSIM_LACKING_FUNCTION(SetLoadDataRepeatWithStride, OPSIM_OTHER_CUBES)
OPSIM_LACKING_CLASS(LoadData3DParamsV1, OPSIM_OTHER_CUBES)

// The first use of an object is the error.
#define OPSIM_OTHER_CUBES_TYPE(name)                                                             \
    template <typename... None>                                                                  \
    struct name##OfOthers {                                                                      \
        static_assert(opsim::kNever<None...>, OPSIM_OTHER_CUBES ": " #name " is not supported"); \
    };                                                                                           \
    using name = name##OfOthers<>;
OPSIM_OTHER_CUBES_TYPE(Load2DBitModeParam)
OPSIM_OTHER_CUBES_TYPE(Load3DBitModeParam)
OPSIM_OTHER_CUBES_TYPE(SetFMatrixBitModeParams)
#undef OPSIM_OTHER_CUBES_TYPE

// The toolkit declares these for the A2 too, so a kernel for several chips may fill them in where it never calls.
struct LoadData2DParamsV2 {
    uint32_t mStartPosition, kStartPosition;
    uint16_t mStep, kStep;
    int32_t srcStride;
    uint16_t dstStride;
    bool ifTranspose;
    uint8_t sid;
};

struct LoadData2DMxParams {
    uint16_t xStartPosition, yStartPosition;
    uint8_t xStep, yStep;
    uint16_t srcStride, dstStride;
};

struct LoadData2dTransposeParamsV2 {
    uint16_t startIndex;
    uint8_t repeatTimes;
    uint16_t srcStride, dstGap, dstFracGap, srcFracGap;
    uint8_t addrMode;
};

struct Dn2NzParams {
    uint16_t dnNum, nValue;
    uint32_t dValue;
    uint64_t srcDnMatrixStride, srcDValue;
    uint16_t dstNzC0Stride, dstNzNStride;
    uint32_t dstNzMatrixStride;
};

struct LoadDataRepeatParamWithStride {};

}  // namespace opsim::of_other_cubes

namespace AscendC {

using namespace opsim::of_other_cubes;

// The parameters' type is deduced, so that a list in braces still chooses among the A2's own.
#define OPSIM_NOT_WITH(call, name)                                                            \
    template <typename T, typename Src, typename Params,                                      \
              std::enable_if_t<std::is_same_v<Params, opsim::of_other_cubes::name>, int> = 0> \
    void call(const LocalTensor<T>&, const Src&, const Params&)                               \
    {                                                                                         \
        static_assert(opsim::kNever<T>, OPSIM_OTHER_CUBES ": " #name " is not supported");    \
    }
OPSIM_NOT_WITH(LoadData, LoadData2DParamsV2)
OPSIM_NOT_WITH(LoadDataWithTranspose, LoadData2dTransposeParamsV2)
OPSIM_NOT_WITH(DataCopy, Dn2NzParams)
#undef OPSIM_NOT_WITH

template <typename T, typename Src, typename Scales, typename Params>
void LoadData(const LocalTensor<T>&, const Src&, const Scales&, const Params&,
              const opsim::of_other_cubes::LoadData2DMxParams&)
{
    static_assert(opsim::kNever<T>, OPSIM_OTHER_CUBES ": LoadData2DMxParams is not supported");
}

}  // namespace AscendC

#undef OPSIM_OTHER_CUBES
