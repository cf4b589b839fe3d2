// Allocating device and host memory.
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"
#include "core/chip.h"

namespace opsim {
namespace {

// Unmapped space on both sides, so that a stray raw pointer faults instead of reaching the host's data.
constexpr size_t kGuardBytes = 2 << 20;
constexpr size_t kHugePageBytes = 2 << 20;
// The runtime rounds a size up to 32 bytes and adds 32 more.
constexpr size_t kPaddingBytes = 64;

size_t RoundUp(size_t value, size_t step) { return (value + step - 1) / step * step; }

class Allocation {
public:
    explicit Allocation(size_t size) : bytes(size), reservedBytes_(size + kPaddingBytes + 3 * kGuardBytes)
    {
        reserved_ = mmap(nullptr, reservedBytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (reserved_ == MAP_FAILED) {
            return;
        }
        const uintptr_t afterGuard = reinterpret_cast<uintptr_t>(reserved_) + kGuardBytes;
        auto* start = reinterpret_cast<uint8_t*>(RoundUp(afterGuard, kHugePageBytes));
        const size_t usable = RoundUp(size + kPaddingBytes, getpagesize());
        if (mprotect(start, usable, PROT_READ | PROT_WRITE) == 0) {
            base = start;
            madvise(start, usable, MADV_HUGEPAGE);
        }
    }
    Allocation(const Allocation&) = delete;
    ~Allocation()
    {
        if (reserved_ != MAP_FAILED) {
            munmap(reserved_, reservedBytes_);
        }
    }

    uint8_t* base = nullptr;  // null when the host had no room
    const size_t bytes;

private:
    const size_t reservedBytes_;
    void* reserved_;
};

struct Heap {
    std::mutex mutex;
    std::map<const void*, std::shared_ptr<Allocation>> allocations;
    size_t usedBytes = 0;
};

Heap& heap = *new Heap;

}  // namespace

int64_t DeviceBytesFrom(const void* pointer)
{
    const std::lock_guard lock(heap.mutex);
    const auto after = heap.allocations.upper_bound(pointer);
    if (after == heap.allocations.begin()) {
        return -1;
    }
    const Allocation& allocation = *std::prev(after)->second;
    const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(allocation.base);
    return offset <= allocation.bytes ? static_cast<int64_t>(allocation.bytes - offset) : -1;
}

}  // namespace opsim

using namespace opsim;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy)
{
    OPSIM_REQUIRE_POINTER(devPtr);
    OPSIM_REQUIRE(size > 0, ACL_ERROR_INVALID_PARAM, "%s: size is 0", __func__);
    if (!CurrentContext(__func__)) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    const Chip& chip = CurrentChip();
    const std::lock_guard lock(heap.mutex);
    OPSIM_REQUIRE(size <= chip.hbmBytes && heap.usedBytes + size <= chip.hbmBytes, ACL_ERROR_RT_MEMORY_ALLOCATION,
                  "%s: %zu bytes do not fit; %zu of the %s's %zu are in use", __func__, size, heap.usedBytes, chip.name,
                  chip.hbmBytes);
    const auto allocation = std::make_shared<Allocation>(size);
    OPSIM_REQUIRE(allocation->base, ACL_ERROR_RT_MEMORY_ALLOCATION, "%s: the host cannot map %zu bytes: %s", __func__,
                  size, strerror(errno));
    heap.allocations[allocation->base] = allocation;
    heap.usedBytes += size;
    *devPtr = allocation->base;
    return ACL_SUCCESS;
}

aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy policy)
{
    return aclrtMalloc(devPtr, size, policy);
}

aclError aclrtFree(void* devPtr)
{
    OPSIM_REQUIRE_POINTER(devPtr);
    std::shared_ptr<Allocation> allocation;
    {
        const std::lock_guard lock(heap.mutex);
        const auto entry = heap.allocations.extract(devPtr);
        OPSIM_REQUIRE(entry, ACL_ERROR_RT_PARAM_INVALID, "%s: %p is not a live result of aclrtMalloc", __func__,
                      devPtr);
        allocation = entry.mapped();
        heap.usedBytes -= allocation->bytes;
    }
    // The call does not wait, yet queued work must not crash the host: the pages go once that work is done.
    for (const auto& [handle, stream] : Handles<Stream>::Live().All()) {
        if (!stream->IsIdle()) {
            stream->Add([allocation] { return LaunchResult{}; });
        }
    }
    return ACL_SUCCESS;
}

aclError aclrtGetMemInfo(aclrtMemAttr, size_t* free, size_t* total)
{
    OPSIM_REQUIRE_POINTER(free);
    OPSIM_REQUIRE_POINTER(total);
    const std::lock_guard lock(heap.mutex);
    *total = CurrentChip().hbmBytes;
    *free = *total - heap.usedBytes;
    return ACL_SUCCESS;
}

aclError aclrtMallocHost(void** hostPtr, size_t size)
{
    OPSIM_REQUIRE_POINTER(hostPtr);
    OPSIM_REQUIRE(size > 0, ACL_ERROR_INVALID_PARAM, "%s: size is 0", __func__);
    OPSIM_REQUIRE(posix_memalign(hostPtr, 64, size) == 0, ACL_ERROR_RT_MEMORY_ALLOCATION, "%s: no room for %zu bytes",
                  __func__, size);
    return ACL_SUCCESS;
}

aclError aclrtFreeHost(void* hostPtr)
{
    OPSIM_REQUIRE_POINTER(hostPtr);
    std::free(hostPtr);
    return ACL_SUCCESS;
}
