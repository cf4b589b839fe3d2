// One core, as instructions and observers see it.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/finding.h"
#include "core/launch.h"
#include "core/memories.h"
#include "core/operation.h"
#include "core/registers.h"
#include "core/tables.h"

namespace opsim {

class CoreObserver;
class RangeMap;
class ScalarTally;
class UbShadow;

// One buffer of a TQue or TBuf.
struct alignas(64) Buffer {
    enum class State : uint8_t {
        Free,      // in its queue's pool
        Held,      // by the kernel, after AllocTensor or DeQue; a TBuf always is
        Queued,    // between EnQue and DeQue
        Released,  // its TPipe was reset or destroyed
    };
    uint32_t offset;
    uint32_t bytes;  // rounded up to its memory's alignment
    uint32_t lease;  // counts AllocTensor; an Address with another lease is stale
    State state;
    Space space;
    bool inQueue;
    const char* position;  // "VECIN"
    CallSite createdAt;
    CallSite changedAt;           // the call that led to `state`
    uint16_t ordinal;             // within its queue
    bool isOfWholeBlock = false;  // at TSCM: the vector cores of a block mean the same bytes by it
};

inline Range ExtentOf(const Buffer& buffer) { return {buffer.offset, uint64_t{buffer.offset} + buffer.bytes}; }

inline Range ExtentOf(const Region& region)
{
    const auto base = reinterpret_cast<uint64_t>(region.base);
    return {base, base + region.bytes};
}

class Core {
public:
    // The core whose fiber is running on this thread.
    static Core& Current();

    const Chip& chip() const { return *chip_; }
    const CoreKind& kind() const { return *kind_; }
    bool IsCube() const { return kind_->isCube; }
    const Launch& launch() const { return *launch_; }
    uint32_t number() const { return number_; }  // among all cores of the launch
    uint32_t block() const { return launch_->shape.BlockOf(number_); }
    uint32_t subBlock() const { return launch_->shape.SubBlockOf(number_); }
    const std::vector<Buffer>& buffers() const { return buffers_; }
    // Null when the address was not derived from one.
    const Buffer* BufferOf(const Address& address) const
    {
        return IsLocal(address.space) && address.owner < buffers_.size() ? &buffers_[address.owner] : nullptr;
    }
    // "VECIN buffer 1 of floor.h:31"
    std::string NameOfBuffer(uint16_t index) const;

    uint32_t BytesOf(Space space) const { return memories_.BytesOf(space); }
    uint8_t* Local(const Address& address, uint64_t byteOffset = 0) const
    {
        return memories_.StartOf(address.space) + address.value + byteOffset;
    }
    uint32_t ubBytes() const { return BytesOf(Space::Ub); }
    template <typename T = uint8_t>
    T* Ub(const Operand& operand, uint64_t byteOffset = 0) const
    {
        return reinterpret_cast<T*>(memories_.StartOf(Space::Ub) + operand.address.value + byteOffset);
    }

    // Both leave out the bytes that lie outside the operand's region. Writes obey the atomic mode.
    void ReadGlobal(const Operand& from, uint64_t byteOffset, void* to, uint64_t bytes) const;
    void WriteGlobal(const Operand& to, uint64_t byteOffset, const void* from, uint64_t bytes);

    // Returns: a core that must stop does so once the observers of the current event have been called.
    void Report(Finding finding);

    // Ends this core after the current event, with no finding. Cores that wait for it end too.
    void Stop() { mustStop_ = true; }

    // Further registers, or other state of a library that the core does not know. Each kernel starts with fresh ones.
    template <typename State>
    State& Attached() const
    {
        static char key;
        for (const auto& [known, state] : attached_) {
            if (known == &key) {
                return *static_cast<State*>(state.get());
            }
        }
        const auto discard = [](void* state) { delete static_cast<State*>(state); };
        Attachment fresh(new State(), discard);
        return *static_cast<State*>(attached_.emplace_back(&key, std::move(fresh)).second.get());
    }

    Registers registers;
    bool countedClock = false;  // set by an observer: GetSystemCycle gives clockReads++ instead of real time
    uint64_t clockReads = 0;
    ScalarTally* tally = nullptr;  // set by an observer: counts the plain C++ of a kernel that is compiled to be timed
    CoreObserver* watcherOfAllocations = nullptr;  // set by an observer
    UbShadow* ubShadow = nullptr;                  // likewise
    // Set by an observer, for a debugger: the bits that were never written, or that come from such bits.
    struct {
        const RangeMap* local;    // one for each space
        const RangeMap* global;   // as of the last meeting of the cores
        const RangeMap* changes;  // this core's since then, in which those with the tag `defined` are not among them
        uint64_t defined;
    } undefinedBits = {};

protected:
    explicit Core(const std::vector<Buffer>& buffers) : buffers_(buffers) {}
    ~Core() = default;

    using Attachment = std::unique_ptr<void, void (*)(void*)>;

    const Chip* chip_ = nullptr;
    const CoreKind* kind_ = nullptr;
    const Launch* launch_ = nullptr;
    uint32_t number_ = 0;
    mutable std::vector<std::pair<const void*, Attachment>> attached_;
    LocalMemories memories_;
    const std::vector<Buffer>& buffers_;
    bool mustStop_ = false;
    mutable uintptr_t lastReadEnd_ = 0;  // a hint for prefetching
};

}  // namespace opsim
