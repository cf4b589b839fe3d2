// The chip's figures, asked through a tiling or parse context.
#pragma once

#include "exe_graph/runtime/tiling_context.h"
#include "log/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace opsim {

// Either kind of context, as an argument.
struct AnyTilingContext : platform_ascendc::PlatformAscendC {
    template <typename Context>
    AnyTilingContext(const Context* context) : PlatformAscendC(context ? context->GetPlatformInfo() : nullptr)
    {
    }
};

}  // namespace opsim

namespace Ops::Base {

inline uint32_t GetAivCoreNum(opsim::AnyTilingContext context) { return context.GetCoreNumAiv(); }
inline uint32_t GetAicCoreNum(opsim::AnyTilingContext context) { return context.GetCoreNumAic(); }
inline uint32_t GetWorkspaceSize(opsim::AnyTilingContext context) { return context.GetLibApiWorkSpaceSize(); }

inline uint32_t GetUbSize(opsim::AnyTilingContext context)
{
    uint64_t bytes = 0;
    context.GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return bytes;
}

// CANN answers these with the same figures on every chip.
inline uint32_t GetUbBlockSize(opsim::AnyTilingContext) { return 32; }
inline uint32_t GetVRegSize(opsim::AnyTilingContext) { return 256; }
inline uint32_t GetCacheLineSize(opsim::AnyTilingContext) { return 256; }
inline uint32_t GetSectorCacheLineSize(opsim::AnyTilingContext) { return 128; }
inline uint32_t GetNddmaDcacheSize(opsim::AnyTilingContext) { return 8192; }
inline uint32_t GetSimtMaxThreadNum(opsim::AnyTilingContext) { return 2048; }
inline uint32_t GetSimtMaxDCacheSize(opsim::AnyTilingContext) { return 131072; }

}  // namespace Ops::Base
