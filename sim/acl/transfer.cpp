// Copying and filling memory, at once or on a stream.
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>

#include "acl/context.h"
#include "acl/device.h"
#include "acl/memory.h"
#include "acl/status.h"

namespace opsim {
namespace {

// One side of a transfer: rows that begin `pitch` bytes apart.
struct Side {
    Side(const char* name, const void* start, size_t pitch)
        : name(name),
          start(static_cast<uint8_t*>(const_cast<void*>(start))),
          pitch(pitch),
          allocation(AllocationAt(start))
    {
    }
    bool IsOnDevice() const { return allocation && allocation->onDevice; }
    void NoteWritten() const
    {
        if (allocation) {
            allocation->written = true;
        }
    }

    const char* name;
    uint8_t* start;
    size_t pitch;
    std::shared_ptr<Allocation> allocation;  // null for pageable memory
};

// Of pageable memory only this much can be known: whether the process has such pages at all.
bool IsMapped(const uint8_t* start, size_t bytes)
{
    const size_t skipped = reinterpret_cast<uintptr_t>(start) % getpagesize();
    return msync(const_cast<uint8_t*>(start) - skipped, skipped + bytes, MS_ASYNC) == 0 || errno != ENOMEM;
}

aclError CheckReach(const char* caller, const Side& side, size_t width, size_t height)
{
    if (side.allocation) {
        const size_t room = side.allocation->BytesFrom(side.start);
        OPSIM_REQUIRE(width <= room && height - 1 <= (room - width) / side.pitch, ACL_ERROR_RT_PARAM_INVALID,
                      "%s: it reaches over %zu bytes, but the allocation of %s ends after %zu bytes", caller,
                      (height - 1) * side.pitch + width, side.name, room);
    }
    OPSIM_REQUIRE(side.allocation || IsMapped(side.start, (height - 1) * side.pitch + width),
                  ACL_ERROR_RT_PARAM_INVALID,
                  "%s: it reaches over %zu bytes, but %s is a shorter buffer of the host's, or has been freed", caller,
                  (height - 1) * side.pitch + width, side.name);
    return ACL_SUCCESS;
}

struct Copy {
    aclError Check() const;
    void Run() const;
    aclError AtOnce() const;
    aclError Queue(aclrtStream stream) const;

    const char* caller;
    Side target;
    Side source;
    size_t width;
    size_t height;
    int kind;
    size_t capacity;
    bool takesKind;
};

// The runtime takes the direction from the pointers, so `kind` only tells which mistakes are certain: a copy
// between host and device with no device side at all.
aclError Copy::Check() const
{
    for (const Side* side : {&target, &source}) {
        OPSIM_REQUIRE(side->start, ACL_ERROR_INVALID_PARAM, "%s: %s is null", caller, side->name);
        OPSIM_REQUIRE(width <= side->pitch, ACL_ERROR_INVALID_PARAM, "%s: width is %zu, but the pitch of %s is %zu",
                      caller, width, side->name, side->pitch);
    }
    OPSIM_REQUIRE(takesKind, ACL_ERROR_INVALID_PARAM, "%s: kind is %d, which is no direction that it takes", caller,
                  kind);
    OPSIM_REQUIRE(width <= capacity, ACL_ERROR_RT_PARAM_INVALID,
                  "%s: count is %zu, but the destination holds %zu bytes", caller, width, capacity);
    OPSIM_REQUIRE_CONTEXT(context, caller);
    const bool crosses = kind != ACL_MEMCPY_HOST_TO_HOST && kind != ACL_MEMCPY_DEFAULT;
    const Side& device = kind == ACL_MEMCPY_DEVICE_TO_HOST ? source : target;
    OPSIM_REQUIRE(
        !crosses || device.allocation || target.IsOnDevice() || source.IsOnDevice(), ACL_ERROR_RT_PARAM_INVALID,
        "%s: %s is not device memory: it did not come from aclrtMalloc, or has been freed", caller, device.name);
    const aclError status = CheckReach(caller, target, width, height);
    return status == ACL_SUCCESS ? CheckReach(caller, source, width, height) : status;
}

void Copy::Run() const
{
    target.NoteWritten();
    for (size_t row = 0; row < height; ++row) {
        memmove(target.start + row * target.pitch, source.start + row * source.pitch, width);
    }
}

aclError Copy::AtOnce() const
{
    if (width == 0 || height == 0) {
        return ACL_SUCCESS;
    }
    const aclError status = Check();
    if (status == ACL_SUCCESS) {
        Run();
    }
    return status;
}

aclError Copy::Queue(aclrtStream stream) const
{
    if (width == 0 || height == 0) {
        return ACL_SUCCESS;
    }
    if (const aclError status = Check()) {
        return status;
    }
    OPSIM_REQUIRE(target.IsOnDevice() || source.IsOnDevice(), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "%s: a stream cannot copy from the host to the host", caller);
    if (target.allocation && source.allocation) {
        return Enqueue(stream, [*this] { return Run(), LaunchResult{}; },
                       {caller, {target.start, source.start}, false});
    }
    // With pageable memory the runtime no longer corrects the direction, and waits for the stream to copy by itself.
    const int opposite = source.allocation ? ACL_MEMCPY_HOST_TO_DEVICE : ACL_MEMCPY_DEVICE_TO_HOST;
    OPSIM_REQUIRE(kind != opposite && kind != ACL_MEMCPY_HOST_TO_HOST, ACL_ERROR_RT_PARAM_INVALID,
                  "%s: kind is %d, but %s is on the device and the other side is not", caller, kind,
                  source.allocation ? source.name : target.name);
    const aclError status = aclrtSynchronizeStream(stream);
    if (status == ACL_SUCCESS) {
        Run();
    }
    return status;
}

Copy Linear(const char* caller, void* dst, size_t destMax, const void* src, size_t count, int kind)
{
    const bool taken = kind >= ACL_MEMCPY_HOST_TO_HOST && kind <= ACL_MEMCPY_HOST_TO_BUF_TO_DEVICE;
    return {caller, {"the destination", dst, count}, {"the source", src, count}, count, 1, kind, destMax, taken};
}

Copy Planar(const char* caller, void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
            int kind)
{
    const bool taken = kind >= ACL_MEMCPY_HOST_TO_DEVICE && kind <= ACL_MEMCPY_DEFAULT;
    return {caller, {"the destination", dst, dpitch}, {"the source", src, spitch}, width, height, kind, width, taken};
}

aclError CheckFill(const char* caller, const void* target, size_t capacity, size_t count)
{
    OPSIM_REQUIRE(target, ACL_ERROR_INVALID_PARAM, "%s: the destination is null", caller);
    OPSIM_REQUIRE(count <= capacity, ACL_ERROR_RT_PARAM_INVALID,
                  "%s: count is %zu, but the destination holds %zu bytes", caller, count, capacity);
    OPSIM_REQUIRE_CONTEXT(context, caller);
    return CheckReach(caller, {"the destination", target, count}, count, 1);
}

}  // namespace
}  // namespace opsim

using namespace opsim;

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    return Linear(__func__, dst, destMax, src, count, kind).AtOnce();
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    return Linear(__func__, dst, destMax, src, count, kind).Queue(stream);
}

aclError aclrtMemcpy2d(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                       aclrtMemcpyKind kind)
{
    return Planar(__func__, dst, dpitch, src, spitch, width, height, kind).AtOnce();
}

aclError aclrtMemcpy2dAsync(void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
                            aclrtMemcpyKind kind, aclrtStream stream)
{
    return Planar(__func__, dst, dpitch, src, spitch, width, height, kind).Queue(stream);
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count)
{
    if (count == 0) {
        return ACL_SUCCESS;
    }
    const aclError status = CheckFill(__func__, devPtr, maxCount, count);
    if (status == ACL_SUCCESS) {
        Side("the destination", devPtr, count).NoteWritten();
        memset(devPtr, value, count);
    }
    return status;
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream)
{
    if (count == 0) {
        return ACL_SUCCESS;
    }
    if (const aclError status = CheckFill(__func__, devPtr, maxCount, count)) {
        return status;
    }
    return Enqueue(stream, [=] { return memset(devPtr, value, count), LaunchResult{}; }, {__func__, {devPtr}});
}
