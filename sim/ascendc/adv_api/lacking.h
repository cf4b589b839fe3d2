// Not simulated: high-level APIs whose use is an error that says so.
#pragma once

#include "basic_api/cube.h"

#if __NPU_ARCH__ != 3510
#include "adv_api/later_chips.h"
#endif

namespace AscendC {

// The reductions of the A2 refuse it.
namespace Pattern::Reduce {
struct R {};
}  // namespace Pattern::Reduce

OPSIM_LACKING_FUNCTION(VectorPadding, "the " OPSIM_CHIP_FAMILY " has no such instruction")
OPSIM_LACKING_FUNCTION(MrgSort4, "the " OPSIM_CHIP_FAMILY " has no such instruction")
OPSIM_LACKING_FUNCTION(RpSort16, "the " OPSIM_CHIP_FAMILY " has no such instruction")
OPSIM_LACKING_FUNCTION(ProposalConcat, "the " OPSIM_CHIP_FAMILY " has no such instruction")
OPSIM_LACKING_FUNCTION(ProposalExtract, "the " OPSIM_CHIP_FAMILY " has no such instruction")
OPSIM_LACKING_CLASS(Conv3D, "the simulator has no high-level convolutions")
OPSIM_LACKING_CLASS(Conv3DBackpropInput, "the simulator has no high-level convolutions")
OPSIM_LACKING_CLASS(Conv3DBackpropFilter, "the simulator has no high-level convolutions")
OPSIM_LACKING_CLASS(Hccl, "the simulator has no links between devices")

}  // namespace AscendC
