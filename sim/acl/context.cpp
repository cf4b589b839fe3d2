// Initialisation, devices and contexts.
#include "acl/context.h"

#include <atomic>

#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"
#include "core/chip.h"

namespace opsim {
namespace {

// As in an Atlas 800T A2 server.
constexpr int32_t kDeviceCount = 8;

struct Device {
    int users = 0;
    aclrtContext defaultContext = nullptr;
};

std::atomic<bool> initialised{false};
std::mutex devicesMutex;
Device devices[kDeviceCount];
thread_local aclrtContext current = nullptr;

aclError CheckDevice(int32_t device)
{
    OPSIM_REQUIRE(device >= 0 && device < kDeviceCount, ACL_ERROR_RT_INVALID_DEVICEID,
                  "there is no device %d; the simulator has devices 0 to %d", device, kDeviceCount - 1);
    return FindChip() != nullptr ? ACL_SUCCESS : ACL_ERROR_INVALID_PARAM;
}

aclrtContext OpenContext(int32_t device)
{
    const auto context = std::make_shared<Context>(Context{device});
    context->defaultStream = OpenStream(*context);
    return Handles<Context>::Live().Add(context);
}

bool CloseContext(aclrtContext handle)
{
    const auto context = Handles<Context>::Live().Remove(handle);
    for (const auto& [streamHandle, stream] : Handles<Stream>::Live().All()) {
        if (stream->context == context.get()) {
            CloseStream(streamHandle);
        }
    }
    return context != nullptr;
}

}  // namespace

std::shared_ptr<Context> CurrentContext(const char* caller)
{
    auto context = Handles<Context>::Live().Find(current);
    OPSIM_REQUIRE(context, nullptr, "%s: this thread has no context; call aclrtSetDevice on it first", caller);
    return context;
}

}  // namespace opsim

using namespace opsim;

aclError aclInit(const char*)
{
    if (FindChip() == nullptr) {
        return ACL_ERROR_INVALID_PARAM;
    }
    return initialised.exchange(true) ? ACL_ERROR_REPEAT_INITIALIZE : ACL_SUCCESS;
}

aclError aclFinalize()
{
    initialised = false;
    return ACL_SUCCESS;
}

const char* aclGetRecentErrMsg() { return TakeRecentError(); }

const char* aclrtGetSocName() { return CurrentChip().name; }

aclError aclrtGetDeviceCount(uint32_t* count)
{
    OPSIM_REQUIRE_POINTER(count);
    *count = kDeviceCount;
    return ACL_SUCCESS;
}

aclError aclrtGetRunMode(aclrtRunMode* runMode)
{
    OPSIM_REQUIRE_POINTER(runMode);
    *runMode = ACL_HOST;
    return ACL_SUCCESS;
}

aclError aclrtSetDevice(int32_t deviceId)
{
    if (const aclError status = CheckDevice(deviceId)) {
        return status;
    }
    const std::lock_guard lock(devicesMutex);
    Device& device = devices[deviceId];
    if (device.users++ == 0) {
        device.defaultContext = OpenContext(deviceId);
    }
    current = device.defaultContext;
    return ACL_SUCCESS;
}

aclError aclrtResetDevice(int32_t deviceId)
{
    if (const aclError status = CheckDevice(deviceId)) {
        return status;
    }
    const std::lock_guard lock(devicesMutex);
    Device& device = devices[deviceId];
    if (device.users > 0 && --device.users == 0) {
        CloseContext(device.defaultContext);
    }
    return ACL_SUCCESS;
}

aclError aclrtGetDevice(int32_t* deviceId)
{
    OPSIM_REQUIRE_POINTER(deviceId);
    const auto context = CurrentContext(__func__);
    if (!context) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    *deviceId = context->device;
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeDevice()
{
    const auto context = CurrentContext(__func__);
    if (!context) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    aclError result = ACL_SUCCESS;
    for (const auto& [handle, stream] : Handles<Stream>::Live().All()) {
        if (stream->context == context.get() && !stream->IsInherited()) {
            const aclError status = stream->Synchronize(kNoTimeout);
            result = result == ACL_SUCCESS ? status : result;
        }
    }
    return result;
}

aclError aclrtCreateContext(aclrtContext* context, int32_t deviceId)
{
    OPSIM_REQUIRE_POINTER(context);
    if (const aclError status = CheckDevice(deviceId)) {
        return status;
    }
    *context = current = OpenContext(deviceId);
    return ACL_SUCCESS;
}

aclError aclrtDestroyContext(aclrtContext context)
{
    OPSIM_REQUIRE(CloseContext(context), ACL_ERROR_RT_CONTEXT_NULL, "%s: not a live context", __func__);
    return ACL_SUCCESS;
}

aclError aclrtSetCurrentContext(aclrtContext context)
{
    OPSIM_REQUIRE(Handles<Context>::Live().Find(context), ACL_ERROR_RT_CONTEXT_NULL, "%s: not a live context",
                  __func__);
    current = context;
    return ACL_SUCCESS;
}

aclError aclrtGetCurrentContext(aclrtContext* context)
{
    OPSIM_REQUIRE_POINTER(context);
    *context = current;
    return CurrentContext(__func__) ? ACL_SUCCESS : ACL_ERROR_RT_CONTEXT_NULL;
}
