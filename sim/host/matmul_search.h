// The search behind Matmul's tiling classes. docs/cube-tiling.md says what it prefers.
#pragma once

#include "tiling/matmul_tiling.h"

namespace opsim {

struct FoundTiling {
    TCubeTiling tiling;
    int32_t coresAlongM, coresAlongN;
};

// Throws a Failure that says why there is none.
FoundTiling SearchTiling(const matmul_tiling::MatmulApiTilingBase& asked, bool splitsOverCores);

}  // namespace opsim
