// Not on the A2: the loads into the cube units of other chips.
#pragma once

#include "basic_api/cube.h"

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
OPSIM_OTHER_CUBES_TYPE(Dn2NzParams)
OPSIM_OTHER_CUBES_TYPE(Load2DBitModeParam)
OPSIM_OTHER_CUBES_TYPE(Load3DBitModeParam)
OPSIM_OTHER_CUBES_TYPE(LoadData2DMxParams)
OPSIM_OTHER_CUBES_TYPE(LoadData2DParamsV2)
OPSIM_OTHER_CUBES_TYPE(LoadData2dTransposeParamsV2)
OPSIM_OTHER_CUBES_TYPE(LoadDataRepeatParamWithStride)
OPSIM_OTHER_CUBES_TYPE(SetFMatrixBitModeParams)
#undef OPSIM_OTHER_CUBES_TYPE

}  // namespace opsim::of_other_cubes

namespace AscendC {
using namespace opsim::of_other_cubes;
}  // namespace AscendC
