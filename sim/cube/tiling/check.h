// Holds a Matmul's tiling to the manual's constraints. docs/cube-tiling.md lists them.
#pragma once

#include "matmul/signature.h"

namespace opsim::mm {

// Reports on the current core, of either kind, and stops it if no Matmul can work by the tiling. A shape that is not
// above 0 counts as not yet set.
void CheckTiling(const Signature& signature, const TCubeTiling& inForce, CallSite at);

// Kernels register objects that they do not use on every path, with a tiling that the host left empty.
constexpr bool IsBlank(const TCubeTiling& tiling)
{
    return tiling.baseM == 0 && tiling.baseN == 0 && tiling.baseK == 0;
}

}  // namespace opsim::mm
