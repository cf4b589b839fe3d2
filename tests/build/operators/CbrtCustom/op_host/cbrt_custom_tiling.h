// Tiling data in the old dialect, with a struct of its own for one key.
#pragma once

#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(CbrtTiling)
TILING_DATA_FIELD_DEF(uint8_t, small);
TILING_DATA_FIELD_DEF(int64_t, length);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(CbrtCustom, CbrtTiling)

BEGIN_TILING_DATA_DEF(CbrtLongTiling)
TILING_DATA_FIELD_DEF(int32_t, length);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(CbrtCustom_1002, CbrtLongTiling)

}  // namespace optiling
