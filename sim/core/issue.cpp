// Running one instruction: describe it, announce it, execute it.
#include <cstring>

#include "core/running_core.h"

namespace opsim {
namespace {

// So many reads of one global address in a row mean that the core waits for another to write it.
constexpr uint32_t kPollingReads = 256;

struct SavedBytes {
    uint64_t offset;
    std::string bytes;
};

}  // namespace

uint64_t Issue(const Instruction& instruction)
{
    RunningCore& core = RunningCore::Current();
    if (core.kernel.principal.returnAddress == nullptr) {
        return core.Issue(instruction);
    }
    Instruction blamed = instruction;
    blamed.at = core.kernel.principal;
    return core.Issue(blamed);
}

uint64_t RunningCore::Issue(const Instruction& instruction)
{
    if (kernel.lent) {
        TakeBackElement(*this);
    }
    lastCall = instruction.at;
    kernel.pollingClockSince = 0;
    faulted_ = false;
    footprint_.Clear();
    instruction.operation->describe(instruction, *this, footprint_);
    for (const auto& observer : observers_) {
        observer->OnInstruction(instruction, footprint_);
    }
    StopIfDue();
    if (!Admit()) {
        return 0;
    }
    return faulted_ ? ExecuteWithinBuffers(instruction) : instruction.operation->execute(instruction, *this);
}

// Whether the instruction can be executed safely. Returns once it is this core's turn to.
bool RunningCore::Admit()
{
    if (!footprint_.brokenLimits.empty() || (rehearses_ && !footprint_.accesses.empty())) {
        return false;
    }
    for (const Access& access : footprint_.accesses) {
        const Address& address = access.operand.address;
        if (address.space != Space::Global) {
            for (const Range& range : footprint_.RangesOf(access)) {
                if (address.space == Space::None || range.begin > range.end || range.end > ubBytes_) {
                    return false;
                }
            }
        } else if (access.kind == AccessKind::Read && address.value == kernel.lastGlobalRead) {
            if (++kernel.sameGlobalReads % kPollingReads == 0) {
                GiveWay();
            }
        } else {
            kernel.lastGlobalRead = access.kind == AccessKind::Read ? address.value : 0;
            kernel.sameGlobalReads = 0;
            if (access.kind == AccessKind::Atomic && !kernel.hasAtomicTurn) {
                Suspend(State::AwaitsTurn);
                kernel.hasAtomicTurn = true;
            }
        }
    }
    return true;
}

// Executes an instruction that was found faulty, and takes back what it wrote outside its own buffers.
uint64_t RunningCore::ExecuteWithinBuffers(const Instruction& instruction)
{
    std::vector<SavedBytes> strays;
    const auto save = [&](uint64_t begin, uint64_t end) {
        if (begin < end) {
            strays.push_back({begin, std::string(reinterpret_cast<const char*>(ub_ + begin), end - begin)});
        }
    };
    for (const Access& access : footprint_.accesses) {
        const Address& address = access.operand.address;
        if (address.space == Space::Ub && access.kind != AccessKind::Read && address.owner < buffers_.size()) {
            const Buffer& buffer = buffers_[address.owner];
            for (const Range& range : footprint_.RangesOf(access)) {
                save(range.begin, std::min<uint64_t>(range.end, buffer.offset));
                save(std::max(range.begin, uint64_t{buffer.offset} + buffer.bytes), range.end);
            }
        }
    }
    const uint64_t result = instruction.operation->execute(instruction, *this);
    for (const SavedBytes& stray : strays) {
        std::memcpy(ub_ + stray.offset, stray.bytes.data(), stray.bytes.size());
    }
    return result;
}

}  // namespace opsim
