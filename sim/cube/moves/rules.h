// The rule of the loads that read registers. docs/cube-moves.md explains it.
#pragma once

#include "core/finding.h"

namespace opsim::moves {

inline constexpr Rule kLoadNotSetUp = {"load-not-set-up",
                                       "set the register in every kernel; it keeps what the last kernel left there"};

}  // namespace opsim::moves
