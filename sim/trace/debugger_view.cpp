// What gdb's printers read of a running core; see scripts/opsmath/debugger/in_gdb/cores.py. This is the one source with
// debug information, from which gdb learns the layouts, and so needs to call nothing in the stopped program.
#include "checks/range_map.h"
#include "core/debugger.h"
#include "core/monitor.h"
#include "core/running_core.h"

namespace opsim {

struct CoreView {
    const RunningCore* core;
    const void* stack;          // near its top
    const RangeMap* unstored;   // the bytes of outputs that no core has stored to
    std::vector<DType> dtypes;  // by buffer, as which it was last written
    CoreView* next;
    uint32_t index;  // among the cores of its kind
    bool isCube;
    std::string name;
};

}  // namespace opsim

extern "C" {
opsim::CoreView* opsim_core_views = nullptr;
}

namespace opsim {
namespace {

constexpr int kRankAfterStops = 900;  // at a finding, the instruction has stored nothing yet

Monitor viewMonitor;

// It asks for no access to be put off, so what the checks know is up to date wherever the debugger stops.
class CoreViewer : public CoreObserver {
public:
    CoreViewer(Core& core, RangeMap& unstored) : unstored_(unstored)
    {
        const Locked locked(viewMonitor);
        view_ = {static_cast<RunningCore*>(&core),
                 __builtin_frame_address(0),
                 &unstored,
                 {},
                 opsim_core_views,
                 core.launch().shape.IndexInKind(core.number()),
                 core.IsCube(),
                 core.launch().NameOfCore(core.number())};
        opsim_core_views = &view_;
    }
    ~CoreViewer() override
    {
        const Locked locked(viewMonitor);
        CoreView** link = &opsim_core_views;
        while (*link != &view_) {
            link = &(*link)->next;
        }
        *link = view_.next;
    }

    void OnInstruction(const Instruction&, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            if (access.kind == AccessKind::Write && access.buffer != nullptr) {
                view_.dtypes.resize(view_.core->buffers().size(), DType::Undefined);
                view_.dtypes[access.operand.address.owner] = access.operand.dtype;
            } else if (access.kind != AccessKind::Read && access.operand.address.space == Space::Global) {
                for (const Range& range : footprint.RangesOf(access)) {
                    unstored_.Erase(Common(range, access.extent));
                }
            }
        }
    }
    void OnSync(const SyncEvent&) override {}
    bool WatchesFlags() const override { return false; }

private:
    CoreView view_;
    RangeMap& unstored_;  // a launch that is debugged has one thread
};

class Viewer : public LaunchObserver {
public:
    // Only a packaged operator says which of its tensors are outputs.
    explicit Viewer(const Launch& launch)
    {
        for (const Region& region : launch.regions) {
            if (region.role == Region::Role::Output && !launch.origin.empty()) {
                unstored_.Assign(ExtentOf(region), {});
            }
        }
        for (const Region& region : launch.regions) {
            if (region.role == Region::Role::Input) {
                unstored_.Erase(ExtentOf(region));
            }
        }
    }

    std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<CoreViewer>(core, unstored_); }

private:
    RangeMap unstored_;
};

std::unique_ptr<LaunchObserver> ViewIfDebugged(const Launch& launch, const Chip&)
{
    return IsDebugged() ? std::make_unique<Viewer>(launch) : nullptr;
}

const ObserverRegistration kRegistration{kRankAfterStops, &ViewIfDebugged};

}  // namespace
}  // namespace opsim
