// Fill, in the L1, the L0A and the L0B.
#include "core/running_core.h"
#include "cube/load_calls.h"
#include "cube/moves/pattern.h"
#include "cube/moves/transposes.h"
#include "instructions/copy_layout.h"
#include "instructions/cube_paths.h"

namespace opsim::moves {
namespace {

uint64_t FillUnit(const Operand& dst) { return dst.address.space == Space::L1 ? kBlockBytes : kFractalBytes; }

void DescribeFill(const Instruction& fill, const Core&, Footprint& footprint)
{
    const CopyLayout& layout = *fill.parameters.copy;
    const uint64_t unit = FillUnit(fill.dst);
    if (!footprint.Require({"repeatTimes", static_cast<int64_t>(layout.count), 0, INT16_MAX}) ||
        !footprint.Require({"blockNum", static_cast<int64_t>(layout.bytes / unit), 0, INT16_MAX}) ||
        !footprint.Require({"dstGap", static_cast<int64_t>((layout.dstPitch - layout.bytes) / unit), 0, INT16_MAX}) ||
        layout.count * layout.bytes == 0) {
        return;
    }
    footprint.cost.repeats = layout.count;
    footprint.Begin("dst", fill.dst, AccessKind::Write);
    TouchApart(footprint, layout.count, layout.bytes, layout.dstPitch);
}

uint64_t ExecuteFill(const Instruction& fill, Core& core)
{
    const CopyLayout& layout = *fill.parameters.copy;
    for (uint64_t repeat = 0; repeat < layout.count && layout.bytes > 0; ++repeat) {
        FillWith(core.Local(fill.dst.address, repeat * layout.dstPitch), layout.bytes, fill.scalar,
                 BitsOf(fill.dst.dtype));
    }
    return 0;
}

const Operation kFill = {"Fill", Unit::Copy, &DescribeFill, &ExecuteFill, nullptr};

}  // namespace
}  // namespace opsim::moves

void opsim::FillBlocks(const Operand& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (!LiesIn(dst, {Space::L1, Space::L0A, Space::L0B})) {
        return core.Fault(kUnsupportedMove, at, "Fill cannot write to the %s",
                          core.kind().MemoryOf(dst.address.space).name);
    }
    if (LeavesItToTheCube(core)) {
        return;
    }
    const uint64_t unit = moves::FillUnit(dst);
    const CopyLayout layout = {repeats, blocks * unit, 0, (uint64_t{blocks} + gap) * unit};
    // It runs on the pipe that usually fills this memory.
    Operand usualSource;
    usualSource.address.space =
        dst.address.space == Space::L0A || dst.address.space == Space::L0B ? Space::L1 : Space::Global;
    Issue({&moves::kFill, at, dst, {usualSource}, {}, {}, value, &layout});
}
