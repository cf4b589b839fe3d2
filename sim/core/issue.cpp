// Running one instruction: describe it, announce it, execute it.
#include <cstring>

#include "core/rules.h"
#include "core/running_core.h"

namespace opsim {
namespace {

struct SavedBytes {
    uint8_t* place;
    std::string bytes;
};

// A tensor without memory is a finding of its own.
Space SpaceOrUb(const Operand& operand)
{
    return operand.address.space == Space::None ? Space::Ub : operand.address.space;
}

bool ComputesOn(Unit unit, Space space)
{
    return unit == Unit::Cube ? space != Space::Ub && space != Space::L1 : space <= Space::Ub;
}

// A rehearsal has no data in its tensors and buffers, but it does have the kernel's tables.
bool NeedsData(const Footprint& footprint)
{
    return std::any_of(footprint.accesses.begin(), footprint.accesses.end(), [](const Access& access) {
        const Address& address = access.operand.address;
        return access.kind != AccessKind::Read || address.space != Space::Global || !TableNumbered(address.owner);
    });
}

}  // namespace

uint64_t Issue(const Instruction& instruction) { return RunningCore::Current().Issue(instruction); }

uint64_t RunningCore::Issue(const Instruction& instruction)
{
    const bool isPlain = IsSettled() && kernel.principal.returnAddress == nullptr;
    return isPlain ? Run(instruction) : SettleAndRun(instruction);
}

__attribute__((noinline)) uint64_t RunningCore::SettleAndRun(const Instruction& instruction)
{
    Settle();
    Instruction blamed = instruction;
    blamed.at = Blamed(instruction.at);
    return Run(blamed);
}

void RunningCore::IssueElement(const Instruction& instruction)
{
    if (inVectorFunction && instruction.dst.address.space == Space::Ub) {
        Run(instruction);
        return vectorFunctions->NoteScalarAccess(instruction, footprint_.accesses.front());
    }
    if (kernel.principal.returnAddress != nullptr || rehearses_) {
        Issue(instruction);
        return;
    }
    ShowRuns();
    const uint32_t earlierFindings = findings_;
    Run(instruction);
    if (instruction.dst.dtype == DType::Undefined || kind().MemoryOf(instruction.dst.address.space).isForeign) {
        return;
    }
    ElementRun* run = runs_.FindOrAdd(*instruction.operation, instruction.at, instruction.dst);
    if (run == nullptr || findings_ != earlierFindings || !run->NoteMiss()) {
        return;
    }
    const Access& access = footprint_.accesses.front();
    const Address& address = access.operand.address;
    const Range wish = run->Wish(access.hull);
    const uint64_t end = address.space == Space::Global ? UINT64_MAX : BytesOf(address.space);
    Range window = {std::max(wish.begin, access.extent.begin), std::min({wish.end, access.extent.end, end})};
    for (const auto& observer : audience_) {
        window = observer->QuietAround(footprint_, window);
    }
    run->kind = access.kind;
    run->Open(window, access.hull,
              address.space == Space::Global ? reinterpret_cast<uint8_t*>(address.value) : Local(address));
    if (run->kind == AccessKind::Write) {
        runs_.CloseRivalsOf(*run);
    }
}

void RunningCore::ShowRuns()
{
    for (ElementRun* run : runs_) {
        if (run->HasPending()) {
            const Instruction together = {run->operation, run->at, run->operand, {}, {}, {}};
            footprint_.Clear();
            footprint_.Begin("the element", run->operand, run->kind, 1);
            run->MovePendingTo(footprint_);
            Route(together);
            audience_.Show(together, footprint_);
        }
    }
}

void RunningCore::SettleNow()
{
    if (!raw.IsSettled()) {
        raw.Settle();
    }
    ShowRuns();
    runs_.Clear();
    if (inVectorFunction) {
        vectorFunctions->Settle();
    }
}

uint64_t RunningCore::Run(const Instruction& instruction)
{
    kernel.lastCall = instruction.at;
    kernel.pollingClockSince = 0;
    faulted_ = false;
    footprint_.Clear();
    instruction.operation->describe(instruction, *this, footprint_);
    if (!Route(instruction)) {
        return 0;
    }
    audience_.Show(instruction, footprint_);
    StopIfDue();
    uint64_t result = 0;
    if (!fitsMemories_ || !footprint_.brokenLimits.empty()) {
        return result;
    }
    if (rehearses_ && NeedsData(footprint_)) {
        const bool maySetMask =
            instruction.operation->unit == Unit::Vector && instruction.lanes.form != Lanes::Form::Register;
        registers.maskIsKnown &= !maySetMask;
    } else {
        AwaitTurn();
        result = faulted_ ? ExecuteWithinBuffers(instruction) : instruction.operation->execute(instruction, *this);
    }
    if (footprint_.aftermath) {
        Leave(*footprint_.aftermath, instruction.at);
    }
    return result;
}

// Gives the instruction its pipe, unless none reaches the memories of its operands, and each access its extent.
inline __attribute__((always_inline)) bool RunningCore::Route(const Instruction& instruction)
{
    const Operation& operation = *instruction.operation;
    if (operation.unit == (IsCube() ? Unit::Vector : Unit::Cube)) {
        return PassOver(instruction);
    }
    bool fits = true;
    for (Access& access : footprint_.accesses) {
        const Address& address = access.operand.address;
        access.buffer = nullptr;
        if (address.space == Space::Global) {
            const Region* region = RegionOf(*launch_, address);
            access.extent = region != nullptr ? ExtentOf(*region) : Range{};
        } else if (operation.unit == Unit::Scalar && kind().MemoryOf(address.space).isForeign) {
            return PassOver(instruction);
        } else if (operation.unit != Unit::Copy && !ComputesOn(operation.unit, address.space)) {
            Fault(rules::kWrongMemory, instruction.at, "%s of %s lies in the %s", access.role, operation.name,
                  kind().MemoryOf(address.space).name);
            return false;
        } else {
            const Buffer* buffer = access.buffer = BufferOf(address);
            access.extent = buffer != nullptr ? ExtentOf(*buffer) : Range{0, BytesOf(address.space)};
            fits &= access.hull.end <= BytesOf(address.space);
        }
    }
    fitsMemories_ = fits;
    if (operation.unit == Unit::Copy) {
        const Space from = SpaceOrUb(instruction.src[0]);
        const Space to = SpaceOrUb(instruction.dst);
        const std::optional<Pipe> pipe = kind().copyPipes[IndexOf(from)][IndexOf(to)];
        const bool isForeign = kind().MemoryOf(from).isForeign || kind().MemoryOf(to).isForeign;
        if (isForeign && (IsCube() ? chip().core : chip().cube).copyPipes[IndexOf(from)][IndexOf(to)]) {
            return PassOver(instruction);
        }
        if (!pipe) {
            Fault(rules::kWrongMemory, instruction.at, "%s is impossible: no pipe copies from the %s to the %s",
                  operation.name, kind().MemoryOf(from).name, kind().MemoryOf(to).name);
        }
        footprint_.pipe = pipe.value_or(Pipe::Scalar);
        return pipe.has_value();
    }

    const bool computes =
        operation.unit != Unit::Scalar || (inVectorFunction && instruction.dst.address.space == Space::Ub);
    footprint_.pipe = computes ? kind().vectorPipe : Pipe::Scalar;
    return true;
}

// Both sides of a mixed kernel may make the same call, which only one of them acts on.
bool RunningCore::PassOver(const Instruction& instruction)
{
    if (!launch_->shape.IsMixed() && footprint_.accesses.size() != 0) {
        Fault(rules::kWrongCore, instruction.at, "%s does nothing on a %s core, and the kernel starts no %s core",
              instruction.operation->name, IsCube() ? "cube" : "vector", IsCube() ? "vector" : "cube");
    }
    return false;
}

// Returns once it is this core's turn to execute the instruction.
inline __attribute__((always_inline)) void RunningCore::AwaitTurn()
{
    for (const Access& access : footprint_.accesses) {
        const Address& address = access.operand.address;
        if (address.space != Space::Global) {
            continue;
        }
        if (access.kind != AccessKind::Read) {
            task.NoteGlobalWrite();
            if (access.kind == AccessKind::Atomic) {
                task.AwaitAtomicTurn();
            }
        } else if (footprint_.bypassesCache ? task.IsPollingPastCache() : task.IsPolling(address.value)) {
            GiveWay();
        }
    }
}

// Executes an instruction that was found faulty, and takes back what it wrote outside its own buffers.
uint64_t RunningCore::ExecuteWithinBuffers(const Instruction& instruction)
{
    std::vector<SavedBytes> strays;
    const auto save = [&](Space space, uint64_t begin, uint64_t end) {
        if (begin < end) {
            uint8_t* place = memories_.StartOf(space) + begin;
            strays.push_back({place, std::string(reinterpret_cast<const char*>(place), end - begin)});
        }
    };
    for (const Access& access : footprint_.accesses) {
        const Address& address = access.operand.address;
        if (IsLocal(address.space) && access.kind != AccessKind::Read && address.owner < buffers_.size()) {
            const Buffer& buffer = buffers_[address.owner];
            for (const Range& range : footprint_.RangesOf(access)) {
                save(address.space, range.begin, std::min<uint64_t>(range.end, buffer.offset));
                save(address.space, std::max(range.begin, uint64_t{buffer.offset} + buffer.bytes), range.end);
            }
        }
    }
    const uint64_t result = instruction.operation->execute(instruction, *this);
    for (const SavedBytes& stray : strays) {
        std::memcpy(stray.place, stray.bytes.data(), stray.bytes.size());
    }
    return result;
}

}  // namespace opsim
