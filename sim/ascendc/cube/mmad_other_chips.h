// Not on the A2: the cube's arithmetic and copies out of the L0C that only other chips have.
#pragma once

#include "basic_api/later_chips.h"
#include "cube/mmad_params.h"

namespace opsim::of_ascend950 {

OPSIM_LACKING_FUNCTION(MmadMx, "only the Ascend 950 has it")

#define OPSIM_LATER_PARAMS(name)                                                                   \
    template <AscendC::CO2Layout format = AscendC::CO2Layout::ROW_MAJOR>                           \
    struct name {                                                                                  \
        static_assert(format != format, "only the Ascend 950 has it: " #name " is not supported"); \
    };
OPSIM_LATER_PARAMS(FixpipeParamsArch3510)
OPSIM_LATER_PARAMS(FixpipeParamsC310)
#undef OPSIM_LATER_PARAMS

template <typename... None>
struct MmadBitModeParamsOf950 {
    static_assert(kNever<None...>, "only the Ascend 950 has it: MmadBitModeParams is not supported");
};
using MmadBitModeParams = MmadBitModeParamsOf950<>;

#define OPSIM_EARLIER_CHIPS(name) OPSIM_LACKING_FUNCTION(name, "only chips before the Atlas A2 have it")
OPSIM_EARLIER_CHIPS(Gemm)
OPSIM_EARLIER_CHIPS(GetGemmTiling)
OPSIM_EARLIER_CHIPS(Conv2D)
OPSIM_EARLIER_CHIPS(GetConv2dTiling)
#undef OPSIM_EARLIER_CHIPS

OPSIM_LACKING_FUNCTION(SetFixPipeClipRelu, "only the Atlas 200I/500 A2 has it")
OPSIM_LACKING_FUNCTION(SetFixPipeAddr, "only the Atlas 200I/500 A2 has it")

}  // namespace opsim::of_ascend950

OPSIM_LACKING_FUNCTION(set_fpc, "the simulator has SetFixPipeConfig in its place")
