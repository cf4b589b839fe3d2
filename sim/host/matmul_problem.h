// What a tiling class was asked, with defaults filled in and bad settings refused.
#pragma once

#include "opsim/matmul_blocks.h"
#include "tiling/matmul_tiling.h"

namespace opsim::blocks {

// M, N or K. A size that the user did not set is 0.
struct Axis {
    char name;
    int64_t extent;
    int64_t unit;  // of the base blocks that we choose
    int64_t fixedBase, leastBase, mostBase;
    int64_t fixedSingle = 0, leastSingle = 0, mostSingle = 0, singleUnit = 1;
    bool maySplit = false;
};

struct Problem {
    Input a, b;
    Axis m, n, k;
    int64_t cores;
    int64_t resultBits;
    int64_t columnBytesInL1;  // of the bias and the factors of quantisation
};

// Throws a Failure.
Problem ProblemOf(const matmul_tiling::MatmulApiTilingBase& asked, bool splitsOverCores);

bool IsInUb(const matmul_tiling::MatTilingType& matrix);

}  // namespace opsim::blocks
