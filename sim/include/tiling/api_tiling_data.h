// The tiling structures of the high-level APIs in the older dialect, to be nested in an operator's own.
#pragma once

#include "opsim/api_tilings.h"
#include "register/tilingdata_base.h"

#define OPSIM_COPY_FIELD(Type, name) to.set_##name(from.name);

// PutTiling lets one query fill either dialect.
#define OPSIM_DEFINE_TILING(Struct, FIELDS)                                                                            \
    namespace optiling {                                                                                               \
    BEGIN_TILING_DATA_DEF(Struct) FIELDS(TILING_DATA_FIELD_DEF, uint32_t) END_TILING_DATA_DEF                          \
    }                                                                                                                  \
    namespace opsim {                                                                                                  \
    inline void PutTiling(AscendC::tiling::Struct& to, const AscendC::tiling::Struct& from) { to = from; }             \
    inline void PutTiling([[maybe_unused]] optiling::Struct& to, [[maybe_unused]] const AscendC::tiling::Struct& from) \
    {                                                                                                                  \
        OPSIM_UNLESS_KERNEL(FIELDS(OPSIM_COPY_FIELD, uint32_t))                                                        \
    }                                                                                                                  \
    }

#ifdef ASCENDC_TPL_KERNEL
#define OPSIM_UNLESS_KERNEL(...)
#else
#define OPSIM_UNLESS_KERNEL(...) __VA_ARGS__
#endif

OPSIM_EACH_API_TILING(OPSIM_DEFINE_TILING)
