// The plain records of the vendor's atvoss templates. These serve only later chips, but tiling that an A2 shares with
// those includes their headers, and names these.
#pragma once

#include <cstdint>

#include "log/log.h"
#include "op_host/util/math_util.h"
#include "op_host/util/platform_util.h"
#include "op_host/util/shape_util.h"
#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops::Base {

struct ElewiseCompileInfo {
    uint64_t coreNum = 0, ubSize = 0;
};

struct BroadcastCompileInfo {
    bool isAscendC = false;
    uint64_t coreNum = 0, ubSize = 0;
};

struct ReduceOpCompileInfo {
    uint64_t vectorCoreNum = 0, ubSize = 0, cacheLineSize = 0, ubBlockSize = 0, vRegSize = 0;
};

struct EleBaseTilingData16B {
    int64_t dim0;
    int32_t coreNum, ubFormer;
};

struct EleBaseTilingData {
    int64_t dim0;
    int32_t coreNum, ubFormer;
    int64_t blockFormer, blockNum, ubLoopOfFormerBlock, ubLoopOfTailBlock, ubTailOfFormerBlock, ubTailOfTailBlock;
    int64_t elemNum;
    uint64_t scheMode;
};
using EleBaseTilingDataV2 = EleBaseTilingData;

// Enough for a declaration that takes or points to one.
struct ReduceOpInputParam;
struct ReduceOpTilingData;
struct ReduceTilingKey;
class ElewiseBaseTiling;

}  // namespace Ops::Base
