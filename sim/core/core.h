// One vector core, as instructions and observers see it.
#pragma once

#include <string>
#include <vector>

#include "core/finding.h"
#include "core/launch.h"
#include "core/operation.h"
#include "core/registers.h"

namespace opsim {

// One buffer of a TQue or TBuf.
struct Buffer {
    enum class State : uint8_t {
        Free,      // in its queue's pool
        Held,      // by the kernel, after AllocTensor or DeQue; a TBuf always is
        Queued,    // between EnQue and DeQue
        Released,  // its TPipe was reset or destroyed
    };
    uint32_t offset;
    uint32_t bytes;  // rounded up to whole blocks
    uint32_t lease;  // counts AllocTensor; an Address with another lease is stale
    State state;
    bool inQueue;
    const char* position;  // "VECIN"
    CallSite createdAt;
    CallSite changedAt;  // the call that led to `state`
    uint16_t ordinal;    // within its queue
};

class Core {
public:
    // The core whose fiber is running on this thread.
    static Core& Current();

    const Launch& launch() const { return *launch_; }
    uint32_t block() const { return block_; }
    const std::vector<Buffer>& buffers() const { return buffers_; }
    // "VECIN buffer 1 of floor.h:31"
    std::string NameOfBuffer(uint16_t index) const;

    uint32_t ubBytes() const { return ubBytes_; }
    template <typename T = uint8_t>
    T* Ub(const Operand& operand, uint64_t byteOffset = 0) const
    {
        return reinterpret_cast<T*>(ub_ + operand.address.value + byteOffset);
    }

    // Both leave out the bytes that lie outside the operand's region. Writes obey the atomic mode.
    void ReadGlobal(const Operand& from, uint64_t byteOffset, void* to, uint64_t bytes) const;
    void WriteGlobal(const Operand& to, uint64_t byteOffset, const void* from, uint64_t bytes);

    // Returns: a core that must stop does so once the observers of the current event have been called.
    void Report(Finding finding);

    // Ends this core after the current event, with no finding. Cores that wait for it end too.
    void Stop() { mustStop_ = true; }

    Registers registers;
    bool countedClock = false;  // set by an observer: GetSystemCycle gives clockReads++ instead of real time
    uint64_t clockReads = 0;

protected:
    Core() = default;
    ~Core() = default;

    const Launch* launch_ = nullptr;
    uint32_t block_ = 0;
    uint32_t ubBytes_ = 0;
    uint8_t* ub_ = nullptr;
    std::vector<Buffer> buffers_;
    bool mustStop_ = false;
    mutable uintptr_t lastReadEnd_ = 0;  // a hint for prefetching
};

}  // namespace opsim
