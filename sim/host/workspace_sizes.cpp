// CANN hands tiling the sizes of its workspaces uncleared. Under --verify, one that tiling leaves so is a finding.
#include <optional>

#include "core/text.h"
#include "host/findings.h"

namespace opsim {
namespace {

constexpr HostRule kUnsetWorkspace{"unset-workspace-size", "assign each size that was asked for, if only 0"};
constexpr size_t kUnsetSize = 0x7B7B;  // no likely size, and harmless as one

thread_local std::optional<CallStack> askedForSizes;

}  // namespace

void CheckWorkspaceSizes(const size_t* sizes, size_t count)
{
    for (size_t index = 0; index < count && askedForSizes; ++index) {
        if (sizes[index] == kUnsetSize) {
            NoteHostFinding(kUnsetWorkspace, Format("tiling never sets the size of workspace %zu", index),
                            *askedForSizes);
        }
    }
    askedForSizes.reset();
}

}  // namespace opsim

extern "C" void opsim_mark_workspaces_unset(size_t* sizes, size_t from, size_t to)
{
    for (size_t index = from; index < to; ++index) {
        sizes[index] = sizes[index] == 0 ? opsim::kUnsetSize : sizes[index];
        opsim::askedForSizes.emplace();
    }
}
