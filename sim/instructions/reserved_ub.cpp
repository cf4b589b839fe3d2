// The calls that keep their own data in the top of the UB, whether or not the kernel has a buffer there.
#include <cstring>

#include "basic_api/cast.h"
#include "basic_api/compare_select.h"
#include "basic_api/pipe_sync.h"
#include "core/running_core.h"
#include "instructions/lanewise.h"

namespace opsim {
namespace {

// The harm depends on what the kernel keeps in those bytes, and the other checks find it.
constexpr Rule kReservedUb = {"reserved-ub-in-use", "leave that much of the UB unallocated when tiling", false};

void DescribeOwnData(const Instruction& instruction, const Core&, Footprint& footprint)
{
    footprint.TouchFirst("its own data", instruction.scratch, AccessKind::Scratch, instruction.scalar);
    footprint.cost = {(instruction.scalar + kRepeatBytes - 1) / kRepeatBytes};
}

uint64_t WriteOwnData(const Instruction& instruction, Core& core)
{
    constexpr int kSpoiled = 0xFF;  // NaN, as floats of any size
    std::memset(core.Ub(instruction.scratch), kSpoiled, instruction.scalar);
    return 0;
}

constexpr Operation kOfSelect = {"Select", Unit::Vector, DescribeOwnData, WriteOwnData, nullptr};
constexpr Operation kOfAddDeqRelu = {"AddDeqRelu", Unit::Vector, DescribeOwnData, WriteOwnData, nullptr};

// The write is an instruction of its own only where it can meet a buffer.
void UseReservedUb(const Operation& operation, uint64_t bytes, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint32_t reserved = core.chip().ubBytesReserved;
    const uint32_t free = FreeUbBytes(core);
    if (free >= reserved) {
        return;
    }
    core.Fault(kReservedUb, at,
               "%s keeps its own data in the last %u bytes of the UB, but the kernel's buffers leave only %u free",
               operation.name, reserved, free);
    Instruction write;
    write.operation = &operation;
    write.at = at;
    write.scratch = {{core.ubBytes() - reserved, 0, Address::kNoOwner, Space::Ub}, DType::Uint8};
    write.scalar = std::min<uint64_t>(bytes, reserved);
    Issue(write);
    DrainPipe(PIPE_V, at);
}

}  // namespace

// It loads the compare register from 32 copies of the scalar, or of the address of the choices.
void IssueSelection(Instruction instruction)
{
    constexpr uint32_t kCopies = 32;
    const AscendC::SELMODE mode = instruction.parameters.selection;
    if (instruction.lanes.form != Lanes::Form::Register && mode != AscendC::SELMODE::VSEL_CMPMASK_SPR) {
        const DType each = mode == AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE ? instruction.dst.dtype : DType::Uint32;
        UseReservedUb(kOfSelect, kCopies * BitsOf(each) / 8, instruction.at);
    }
    instruction.operation = &ops::kSelect;
    Issue(instruction);
}

void IssueAddDeqRelu(Instruction instruction)
{
    UseReservedUb(kOfAddDeqRelu, LanesOf(instruction, Core::Current()).end() * sizeof(int32_t), instruction.at);
    IssueLanewise(ops::kAddDeqRelu, std::move(instruction));
}

}  // namespace opsim
