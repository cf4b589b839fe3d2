#include <algorithm>

#include "../op_kernel/sleep_tiling_data.h"
#include "../op_kernel/sleep_tiling_key.h"
#include "log/log.h"
#include "register/op_impl_registry.h"

namespace optiling {
namespace {

constexpr int64_t kCycleHz = 1650000000;  // what the attribute counts
constexpr int64_t kTickHz = 50000000;     // what GetSystemCycle counts on the A2
static_assert(kCycleHz % kTickHz == 0, "a tick must be a whole number of cycles");
constexpr int64_t kCyclesPerTick = kCycleHz / kTickHz;
// The device's default task timeout, 1091 s.
constexpr int64_t kMaxCycles = 1800000000000;

struct SleepCompileInfo {};

ge::graphStatus ParseSleep(gert::TilingParseContext*) { return ge::GRAPH_SUCCESS; }

ge::graphStatus TileSleep(gert::TilingContext* context)
{
    const gert::RuntimeAttrs* attributes = context->GetAttrs();
    OP_CHECK_NULL_WITH_CONTEXT(context, attributes);
    const int64_t* cycles = attributes->GetInt(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, cycles);
    OP_CHECK_IF(*cycles > kMaxCycles,
                OP_LOGE(context,
                        "cycles is %ld, but at most %ld is allowed: the device's task timeout would end a longer sleep",
                        *cycles, kMaxCycles),
                return ge::GRAPH_FAILED);

    SleepTilingData* data = context->GetTilingData<SleepTilingData>();
    OP_CHECK_NULL_WITH_CONTEXT(context, data);
    size_t* workspaceBytes = context->GetWorkspaceSizes(1);
    OP_CHECK_NULL_WITH_CONTEXT(context, workspaceBytes);
    data->ticks = *cycles <= 0 ? 0 : std::max<int64_t>(1, *cycles / kCyclesPerTick);
    *workspaceBytes = 0;
    context->SetBlockDim(1);
    context->SetTilingKey(GET_TPL_TILING_KEY(SLEEP_SCHEDULE));
    return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP_OPTILING(Sleep).Tiling(TileSleep).TilingParse<SleepCompileInfo>(ParseSleep);

}  // namespace optiling
