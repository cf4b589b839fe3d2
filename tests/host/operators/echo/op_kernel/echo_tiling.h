// The kernel includes this host header too, as some operators do.
#pragma once

#include "register/op_impl_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(EchoChip)
TILING_DATA_FIELD_DEF(uint8_t, cores);
TILING_DATA_FIELD_DEF(uint32_t, ubBytes);
TILING_DATA_FIELD_DEF(uint16_t, parses);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(EchoChipOp, EchoChip)

BEGIN_TILING_DATA_DEF(EchoTiling)
TILING_DATA_FIELD_DEF(uint8_t, hasBias);
TILING_DATA_FIELD_DEF_STRUCT(EchoChip, chip);
TILING_DATA_FIELD_DEF(uint16_t, count);
TILING_DATA_FIELD_DEF_ARR(float, 24, seen);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(Echo, EchoTiling)

}  // namespace optiling
