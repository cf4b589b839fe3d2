// Not simulated: high-level APIs whose use is an error that says so.
#pragma once

#include "basic_api/cube.h"

namespace AscendC {

// The reductions of the A2 refuse it.
namespace Pattern::Reduce {
struct R {};
}  // namespace Pattern::Reduce

OPSIM_LACKING_FUNCTION(Scatter, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(VectorPadding, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(MrgSort4, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(RpSort16, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(ProposalConcat, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(ProposalExtract, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(Interleave, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(DeInterleave, "the Atlas A2 has no such instruction")
OPSIM_LACKING_FUNCTION(GetBroadcastTilingInfo, "the Atlas A2 has no such instruction")
OPSIM_LACKING_CLASS(Conv3D, "the simulator has no cube unit")
OPSIM_LACKING_CLASS(Hccl, "the simulator has no links between devices")

}  // namespace AscendC
