// Setting the registers that steer Mmad and the copies out of the L0C. The hardware keeps that in order by itself.
#include "cube/mmad/controls.h"

#include "checks/check.h"
#include "core/rules.h"
#include "cube/mmad/rules.h"
#include "cube/mmad/unit_flags.h"
#include "cube/mmad_calls.h"

namespace opsim::cube {
namespace {

constexpr Operation SettingOf(const char* name)
{
    return {name, Unit::Scalar, [](const Instruction&, const Core&, Footprint&) {},
            [](const Instruction&, Core&) -> uint64_t { return 0; }, nullptr};
}

constexpr Operation kSetHf32 = SettingOf("SetHF32Mode");
constexpr Operation kSetHf32Ties = SettingOf("SetHF32TransMode");
constexpr Operation kSetRowMajor = SettingOf("SetMMLayoutTransform");
constexpr Operation kSetScale = SettingOf("SetFixpipePreQuantFlag");
constexpr Operation kSetScaleTable = SettingOf("SetFixPipeConfig");
constexpr Operation kSetMatrices = SettingOf("SetFixpipeNz2ndFlag");

// Shows the call to the observers first.
MmadControls& ControlsFor(const Operation& setting, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.Issue({&setting, at, {}, {}, {}, {}});
    return core.Attached<MmadControls>();
}

// What the next kernel on this core would inherit, and InitSocState does not reset.
class ControlsAtEnd : public InstructionCheck {
public:
    explicit ControlsAtEnd(Core& core) : core_(core) {}
    bool Watches(Unit) const override { return false; }
    void OnInstruction(const Instruction&, const Footprint&) override {}

    void OnKernelEnd() override
    {
        if (const auto at = core_.Attached<MmadControls>().hf32TurnedOnAt; at && core_.IsCube()) {
            core_.Report({&kHf32LeftOn, *at, "HF32 is still on when the kernel ends"});
        }
        core_.Attached<UnitFlags>().ReportLeftSet(core_);
    }

private:
    Core& core_;
};

std::unique_ptr<LaunchObserver> WatchControls(const Launch& launch, const Chip& chip)
{
    return launch.shape.cubes != 0 ? WatchEachCore<ControlsAtEnd>(launch, chip) : nullptr;
}

const ObserverRegistration kControlsRegistration{kRegistersRank, WatchControls};

}  // namespace

bool RequireIn(RunningCore& core, Space space, const Operand& operand, const char* role, const char* call, CallSite at)
{
    const Space actual = operand.address.space;
    if (actual != space && actual != Space::None) {
        core.Fault(rules::kWrongMemory, at, "%s of %s lies in the %s, but must lie in the %s", role, call,
                   core.kind().MemoryOf(actual).name, core.kind().MemoryOf(space).name);
        return false;
    }
    return true;
}

void SetHf32(bool on, CallSite at)
{
    ControlsFor(kSetHf32, at).hf32TurnedOnAt = on ? std::optional(RunningCore::Current().Blamed(at)) : std::nullopt;
}

void SetHf32TiesToZero(bool on, CallSite at) { ControlsFor(kSetHf32Ties, at).hf32TiesToZero = on; }

void SetMmadRowMajor(bool, CallSite at) { ControlsFor(kSetRowMajor, at); }

void SetScalarScale(uint64_t scale, CallSite at) { ControlsFor(kSetScale, at).scale = scale; }

void SetScaleTable(const Operand& scales, bool clearsUnitFlags, CallSite at)
{
    MmadControls& controls = ControlsFor(kSetScaleTable, at);
    RunningCore& core = RunningCore::Current();
    if (!core.IsCube()) {
        return;
    }
    // A call that only clears the flags may name a tensor of the L0C.
    const Space space = scales.address.space;
    const bool hasTable = space != Space::None && !(clearsUnitFlags && space == Space::L0C) &&
                          RequireIn(core, Space::Fb, scales, "quantPre", kSetScaleTable.name, at);
    controls.scaleTable = hasTable ? std::optional(scales) : std::nullopt;
    if (clearsUnitFlags) {
        core.Attached<UnitFlags>().ClearAll();
    }
}

void SetNdMatrices(uint16_t count, uint16_t srcStride, uint16_t dstStride, CallSite at)
{
    ControlsFor(kSetMatrices, at).matrices = {count, srcStride, dstStride};
}

}  // namespace opsim::cube
