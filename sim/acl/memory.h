// The memory that the runtime has handed out.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

namespace opsim {

// Its pages stay mapped while a queued task holds it, so that freeing it too early cannot crash the host.
class Allocation {
public:
    Allocation(size_t size, bool onDevice);
    Allocation(const Allocation&) = delete;
    ~Allocation();

    size_t BytesFrom(const void* pointer) const { return base + bytes - static_cast<const uint8_t*>(pointer); }

    uint8_t* base = nullptr;  // null when the host had no room
    const size_t bytes;
    const bool onDevice;  // or else it is the host's, and pinned
    std::atomic<bool> freed{false};
    std::atomic<bool> written{false};  // in any part

private:
    const size_t reservedBytes_;
    void* reserved_;
};

// The live one that the pointer lies in, or just behind; null for any other memory, such as pageable host memory.
std::shared_ptr<Allocation> AllocationAt(const void* pointer);
// The live ones on the device. Callers share one list until it changes.
using Allocations = std::vector<std::shared_ptr<Allocation>>;
std::shared_ptr<const Allocations> DeviceAllocations();

}  // namespace opsim
