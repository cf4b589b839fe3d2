// Allocating device memory, and pinned host memory.
#include "acl/memory.h"

#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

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
constexpr size_t kMostHostBytes = size_t{1} << 56;

size_t RoundUp(size_t value, size_t step) { return (value + step - 1) / step * step; }

struct Heap {
    std::mutex mutex;
    std::map<const void*, std::shared_ptr<Allocation>> allocations;
    std::shared_ptr<Allocations> onDevice;  // null until asked for
    size_t deviceBytes = 0;
};

Heap& heap = *new Heap;

aclError Allocate(const char* caller, void** pointer, size_t size, bool onDevice)
{
    OPSIM_REQUIRE(pointer, ACL_ERROR_INVALID_PARAM, "%s: the place for the address is null", caller);
    OPSIM_REQUIRE(size > 0, ACL_ERROR_INVALID_PARAM, "%s: size is 0", caller);
    OPSIM_REQUIRE_CONTEXT(context, caller);
    const Chip& chip = CurrentChip();
    const std::lock_guard lock(heap.mutex);
    OPSIM_REQUIRE(!onDevice || size <= chip.hbmBytes - heap.deviceBytes, ACL_ERROR_RT_MEMORY_ALLOCATION,
                  "%s: %zu bytes do not fit; %zu of the %s's %zu are in use", caller, size, heap.deviceBytes, chip.name,
                  chip.hbmBytes);
    const auto allocation = std::make_shared<Allocation>(std::min(size, kMostHostBytes), onDevice);
    OPSIM_REQUIRE(allocation->base, ACL_ERROR_RT_MEMORY_ALLOCATION, "%s: the host cannot map %zu bytes: %s", caller,
                  size, strerror(errno));
    heap.allocations[allocation->base] = allocation;
    heap.onDevice = nullptr;
    heap.deviceBytes += onDevice ? size : 0;
    *pointer = allocation->base;
    return ACL_SUCCESS;
}

aclError Free(const char* caller, void* pointer, bool onDevice)
{
    OPSIM_REQUIRE(pointer, ACL_ERROR_INVALID_PARAM, "%s: the address is null", caller);
    std::shared_ptr<Allocation> allocation;
    {
        const std::lock_guard lock(heap.mutex);
        const auto entry = heap.allocations.find(pointer);
        OPSIM_REQUIRE(entry != heap.allocations.end() && entry->second->onDevice == onDevice,
                      ACL_ERROR_RT_PARAM_INVALID, "%s: %p is not a live result of %s", caller, pointer,
                      onDevice ? "aclrtMalloc" : "aclrtMallocHost");
        allocation = heap.allocations.extract(entry).mapped();
        allocation->freed = true;
        heap.onDevice = nullptr;
        heap.deviceBytes -= onDevice ? allocation->bytes : 0;
    }
    // A task may also reach memory that it has not named, through an address among its data.
    for (const auto& [handle, stream] : Handles<Stream>::Live().All()) {
        if (!stream->IsIdle()) {
            stream->Add([allocation] { return LaunchResult{}; });
        }
    }
    return ACL_SUCCESS;
}

aclError FreeAfterWaiting(const char* caller, void* pointer, bool onDevice)
{
    const aclError status = pointer ? aclrtSynchronizeDevice() : ACL_SUCCESS;
    return status == ACL_SUCCESS ? Free(caller, pointer, onDevice) : status;
}

}  // namespace

Allocation::Allocation(size_t size, bool onDevice)
    : bytes(size), onDevice(onDevice), reservedBytes_(size + kPaddingBytes + 3 * kGuardBytes)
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

Allocation::~Allocation()
{
    if (reserved_ != MAP_FAILED) {
        munmap(reserved_, reservedBytes_);
    }
}

std::shared_ptr<Allocation> AllocationAt(const void* pointer)
{
    const std::lock_guard lock(heap.mutex);
    const auto after = heap.allocations.upper_bound(pointer);
    if (after == heap.allocations.begin()) {
        return nullptr;
    }
    const std::shared_ptr<Allocation>& allocation = std::prev(after)->second;
    const uintptr_t offset = reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(allocation->base);
    return offset <= allocation->bytes ? allocation : nullptr;
}

std::shared_ptr<const Allocations> DeviceAllocations()
{
    const std::lock_guard lock(heap.mutex);
    if (!heap.onDevice) {
        heap.onDevice = std::make_shared<Allocations>();
        for (const auto& [base, allocation] : heap.allocations) {
            if (allocation->onDevice) {
                heap.onDevice->push_back(allocation);
            }
        }
    }
    return heap.onDevice;
}

int64_t DeviceBytesFrom(const void* pointer)
{
    const auto allocation = AllocationAt(pointer);
    return allocation && allocation->onDevice ? static_cast<int64_t>(allocation->BytesFrom(pointer)) : -1;
}

}  // namespace opsim

using namespace opsim;

aclError aclrtMalloc(void** devPtr, size_t size, aclrtMemMallocPolicy)
{
    return Allocate(__func__, devPtr, size, true);
}
aclError aclrtMallocAlign32(void** devPtr, size_t size, aclrtMemMallocPolicy)
{
    return Allocate(__func__, devPtr, size, true);
}
aclError aclrtMallocHost(void** hostPtr, size_t size) { return Allocate(__func__, hostPtr, size, false); }

aclError aclrtGetHardwareSyncAddr(void** addr)
{
    OPSIM_REQUIRE_POINTER(addr);
    static std::mutex mutex;
    static void* word = nullptr;
    const std::lock_guard lock(mutex);
    if (const auto kept = AllocationAt(word); !kept || kept->base != word) {
        if (const aclError status = Allocate(__func__, &word, sizeof(uint64_t), true); status != ACL_SUCCESS) {
            return status;
        }
        aclrtMemset(word, sizeof(uint64_t), 0, sizeof(uint64_t));
    }
    *addr = word;
    return ACL_SUCCESS;
}

aclError aclrtFree(void* devPtr) { return Free(__func__, devPtr, true); }
aclError aclrtFreeHost(void* hostPtr) { return Free(__func__, hostPtr, false); }
aclError aclrtFreeWithDevSync(void* devPtr) { return FreeAfterWaiting(__func__, devPtr, true); }
aclError aclrtFreeHostWithDevSync(void* hostPtr) { return FreeAfterWaiting(__func__, hostPtr, false); }

aclError aclrtGetMemInfo(aclrtMemAttr attr, size_t* free, size_t* total)
{
    OPSIM_REQUIRE_POINTER(free);
    OPSIM_REQUIRE_POINTER(total);
    OPSIM_REQUIRE_CONTEXT(context, __func__);
    const std::lock_guard lock(heap.mutex);
    const bool present = attr != ACL_DDR_MEM && attr != ACL_DDR_MEM_HUGE && attr != ACL_DDR_MEM_NORMAL;
    *total = present ? CurrentChip().hbmBytes : 0;
    *free = present ? *total - heap.deviceBytes : 0;
    return ACL_SUCCESS;
}
