// The rules of Mmad and Fixpipe. docs/cube-mmad.md explains each.
#pragma once

#include "core/finding.h"

namespace opsim::cube {

inline constexpr Rule kFractalPadding = {
    "fractal-padding", "give Mmad and Fixpipe the true m, n and k, or zero the padding first with InitConstValue"};
inline constexpr Rule kUnsetAccumulator = {"uninitialized-accumulator",
                                           "set cmatrixInitVal for the first Mmad of each tile"};
inline constexpr Rule kBiasIgnored = {"bias-ignored", "set cmatrixInitVal to false where there is a bias", false};
inline constexpr Rule kHf32LeftOn = {"reduced-precision-left-on",
                                     "turn it off again, or the next kernel may lose precision", false};
inline constexpr Rule kSparseIndex = {"sparse-index",
                                      "load the weights with LoadDataWithSparse, and keep each index from 0 to 2"};
inline constexpr Rule kUnitFlagHang = {"unit-flag-hang",
                                       "give a tile's Mmads the unitFlag 2, its last Mmad 3, and its Fixpipe 3"};
inline constexpr Rule kUnitFlagLeftSet = {
    "unit-flag-left-set", "copy out every fractal with unitFlag 3, or call SetFixPipeConfig with isUnitFlag"};
inline constexpr Rule kQuantMode = {"quant-mode", "set quantPre to the mode for these two types; it is not inferred"};
inline constexpr Rule kQuantScale = {"quant-scale", "put the bits of a finite, normal float into the low 32 bits"};
inline constexpr Rule kFixpipeRegister = {"fixpipe-register-not-set",
                                          "make that call first, or use Fixpipe, which sets the registers itself"};

}  // namespace opsim::cube
