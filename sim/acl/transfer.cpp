// Copying and filling memory, at once or on a stream.
#include "acl/device.h"
#include "acl/status.h"

namespace opsim {
namespace {

aclError CheckSide(const char* caller, const char* name, const void* pointer, size_t count, bool mustBeDevice)
{
    OPSIM_REQUIRE(pointer, ACL_ERROR_INVALID_PARAM, "%s: %s is null", caller, name);
    const int64_t room = DeviceBytesFrom(pointer);
    OPSIM_REQUIRE(room >= 0 || !mustBeDevice, ACL_ERROR_RT_PARAM_INVALID,
                  "%s: %s is not device memory: it did not come from aclrtMalloc, or has been freed", caller, name);
    OPSIM_REQUIRE(room < 0 || count <= static_cast<size_t>(room), ACL_ERROR_RT_PARAM_INVALID,
                  "%s: count is %zu, but the allocation of %s ends after %ld bytes", caller, count, name, room);
    return ACL_SUCCESS;
}

aclError CheckTarget(const char* caller, const void* target, size_t capacity, size_t count, bool mustBeDevice)
{
    OPSIM_REQUIRE(count <= capacity, ACL_ERROR_RT_PARAM_INVALID,
                  "%s: count is %zu, but the destination holds %zu bytes", caller, count, capacity);
    return CheckSide(caller, "the destination", target, count, mustBeDevice);
}

// The runtime takes the direction from the pointers, so `kind` only tells which mistakes are certain: a copy
// between host and device with no device side at all.
aclError CheckCopy(const char* caller, void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    const bool onHost = DeviceBytesFrom(dst) < 0 && DeviceBytesFrom(src) < 0;
    const bool toDevice = kind == ACL_MEMCPY_HOST_TO_DEVICE || kind == ACL_MEMCPY_DEVICE_TO_DEVICE;
    if (const aclError status = CheckTarget(caller, dst, destMax, count, onHost && toDevice)) {
        return status;
    }
    return CheckSide(caller, "the source", src, count, onHost && kind == ACL_MEMCPY_DEVICE_TO_HOST);
}

}  // namespace
}  // namespace opsim

using namespace opsim;

aclError aclrtMemcpy(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind)
{
    if (count == 0) {
        return ACL_SUCCESS;
    }
    const aclError status = CheckCopy(__func__, dst, destMax, src, count, kind);
    if (status == ACL_SUCCESS) {
        memmove(dst, src, count);
    }
    return status;
}

aclError aclrtMemcpyAsync(void* dst, size_t destMax, const void* src, size_t count, aclrtMemcpyKind kind,
                          aclrtStream stream)
{
    if (count == 0) {
        return ACL_SUCCESS;
    }
    if (const aclError status = CheckCopy(__func__, dst, destMax, src, count, kind)) {
        return status;
    }
    return Enqueue(stream, [=] { return memmove(dst, src, count), LaunchResult{}; });
}

aclError aclrtMemset(void* devPtr, size_t maxCount, int32_t value, size_t count)
{
    const aclError status = CheckTarget(__func__, devPtr, maxCount, count, false);
    if (status == ACL_SUCCESS) {
        memset(devPtr, value, count);
    }
    return status;
}

aclError aclrtMemsetAsync(void* devPtr, size_t maxCount, int32_t value, size_t count, aclrtStream stream)
{
    if (const aclError status = CheckTarget(__func__, devPtr, maxCount, count, false)) {
        return status;
    }
    return Enqueue(stream, [=] { return memset(devPtr, value, count), LaunchResult{}; });
}
