// The flag on each fractal of the L0C by which the cube and the fixpipe take turns without events.
#include "cube/mmad/unit_flags.h"

#include "checks/check.h"
#include "cube/mmad/product.h"
#include "cube/mmad/rules.h"

namespace opsim::cube {
namespace {

Range BytesOfFractal(uint64_t number) { return {number * kSumFractalBytes, (number + 1) * kSumFractalBytes}; }

// The order of the fixpipe after the cube holds for all that the cube has waited for, so it is shown as an event. The
// other way holds for the L0C alone, which the check of pipe races sees to.
void AnnounceUnitFlag(RunningCore& core, SyncEvent::Kind kind, CallSite at, uint32_t event)
{
    const CoreKind& cube = core.kind();
    core.Announce({kind, at, cube.vectorPipe, *cube.copyPipes[IndexOf(Space::L0C)][IndexOf(Space::Global)], event});
}

}  // namespace

bool DescribeUnitFlag(uint8_t unitFlag, Footprint& footprint)
{
    footprint.cost.unitFlag = unitFlag;
    return unitFlag == 0 || footprint.Require({"unitFlag (unless 0)", unitFlag, kKeepsUnitFlag, kFlipsUnitFlag});
}

Range UnitFlags::Reach(const Core& core, Range bytes)
{
    flags_.resize(core.BytesOf(Space::L0C) / kSumFractalBytes);
    // Stray bytes are the business of the bounds check.
    const Range all = RoundedOut(bytes, kSumFractalBytes);
    return bytes.end > core.BytesOf(Space::L0C) ? Range{}
                                                : Range{all.begin / kSumFractalBytes, all.end / kSumFractalBytes};
}

void UnitFlags::BeforeWriting(RunningCore& core, const Use& use, Range range)
{
    const Range fractals = Reach(core, range);
    for (uint64_t number = fractals.begin; number < fractals.end; ++number) {
        if (flags_[number].isSet) {
            core.Report(AboutOperand(core, kUnitFlagHang, core.Blamed(use.at),
                                     Format("%s waits for ever: an earlier Mmad has set a unit flag of dst, and no "
                                            "Fixpipe with unitFlag 3 has cleared it",
                                            use.call),
                                     use.address, BytesOfFractal(number), flags_[number].setAt));
            return core.StopIfDue();
        }
    }
}

void UnitFlags::AfterWriting(RunningCore& core, const Use& use, Range range)
{
    const Range fractals = Reach(core, range);
    if (use.unitFlag == kFlipsUnitFlag && !IsEmpty(fractals)) {
        const auto event = static_cast<uint32_t>(kFirstUnitFlag + fractals.begin);
        std::fill(flags_.begin() + fractals.begin, flags_.begin() + fractals.end,
                  Flag{true, event, core.Blamed(use.at)});
        AnnounceUnitFlag(core, SyncEvent::Kind::SetFlag, use.at, event);
    }
}

bool UnitFlags::BeforeReading(RunningCore& core, const Use& use, Range range)
{
    const Range fractals = Reach(core, range);
    uint32_t awaited = 0;
    for (uint64_t number = fractals.begin; number < fractals.end; ++number) {
        Flag& flag = flags_[number];
        if (!flag.isSet) {
            core.Report(AboutOperand(
                core, kUnitFlagHang, core.Blamed(use.at),
                Format("%s waits for ever: %s", use.call,
                       flag.event == 0
                           ? "no Mmad with unitFlag 3 has set a unit flag of src"
                           : "a unit flag of src was cleared, and no Mmad with unitFlag 3 has set it again"),
                use.address, BytesOfFractal(number)));
            core.StopIfDue();
            return false;
        }
        if (std::exchange(awaited, flag.event) != flag.event) {
            AnnounceUnitFlag(core, SyncEvent::Kind::WaitFlag, use.at, flag.event);
        }
        flag.isSet = use.unitFlag == kKeepsUnitFlag;
    }
    return true;
}

void UnitFlags::ReportLeftSet(Core& core) const
{
    for (size_t number = 0; number < flags_.size(); ++number) {
        if (flags_[number].isSet) {
            return core.Report(AboutOperand(core, kUnitFlagLeftSet, flags_[number].setAt,
                                            "a unit flag that Mmad set is still set when the kernel ends, so the next "
                                            "kernel's Mmad would wait for ever",
                                            {0, 0, Address::kNoOwner, Space::L0C}, BytesOfFractal(number)));
        }
    }
}

}  // namespace opsim::cube
