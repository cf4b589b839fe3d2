// Not on the A2: the cube's arithmetic and copies out of the L0C that only other chips have.
#pragma once

#include "basic_api/later_chips.h"
#include "cube/mmad_params.h"

namespace opsim::of_ascend950 {

OPSIM_LATER_CHIPS(MmadMx)
OPSIM_LATER_TYPE(MmadBitModeParams)
OPSIM_LATER_TYPE(Nz2DnParams)

template <AscendC::CO2Layout format = AscendC::CO2Layout::ROW_MAJOR>
struct FixpipeParamsArch3510 {
    static_assert(format != format, "only the Ascend 950 has it: FixpipeParamsArch3510 is not supported");
};

template <AscendC::CO2Layout format = AscendC::CO2Layout::ROW_MAJOR>
struct FixpipeParamsC310 {
    static_assert(format != format, "only the Ascend 950 has it: FixpipeParamsC310 is not supported");
};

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
