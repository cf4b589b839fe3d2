#include "acl/stream.h"

#include <thread>
#include <utility>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/status.h"

namespace opsim {

void Stream::Add(std::function<LaunchResult()> task)
{
    {
        const std::lock_guard lock(mutex_);
        tasks_.push_back(std::move(task));
        if (added_++ == 0) {
            process_ = getpid();
            std::thread(&Stream::Work, shared_from_this()).detach();
        }
    }
    changed_.notify_all();
}

void Stream::Work()
{
    std::unique_lock lock(mutex_);
    while (true) {
        changed_.wait(lock, [this] { return closed_ || !tasks_.empty(); });
        if (tasks_.empty()) {
            return;
        }
        auto task = std::move(tasks_.front());
        tasks_.pop_front();
        lock.unlock();
        LaunchResult result = std::exchange(task, nullptr)();
        lock.lock();
        // Later failures are usually consequences of the first, and are on standard error anyway.
        if (result.failed && !failed_) {
            failed_ = true;
            report_ = std::move(result.report);
        }
        ++finished_;
        changed_.notify_all();
    }
}

bool Stream::IsIdle()
{
    if (IsInherited()) {
        return true;
    }
    const std::lock_guard lock(mutex_);
    return finished_ == added_;
}

aclError Stream::Synchronize(int32_t timeoutMs)
{
    std::unique_lock lock(mutex_);
    const uint64_t target = added_;
    OPSIM_REQUIRE(WaitUntil(changed_, lock, timeoutMs, [&] { return finished_ >= target; }),
                  ACL_ERROR_RT_STREAM_SYNC_TIMEOUT, "the stream was still working after %d ms", timeoutMs);
    OPSIM_REQUIRE(!std::exchange(failed_, false), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION, "%s", report_.c_str());
    return ACL_SUCCESS;
}

void Stream::Close()
{
    if (IsInherited()) {
        return;
    }
    std::unique_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
    changed_.wait(lock, [this] { return finished_ == added_; });
}

aclrtStream OpenStream(const Context& context)
{
    return Handles<Stream>::Live().Add(std::make_shared<Stream>(context));
}

bool CloseStream(aclrtStream handle)
{
    // It stays listed while it drains, since aclrtFree looks there for work that may use the memory.
    if (const auto stream = Handles<Stream>::Live().Find(handle)) {
        stream->Close();
    }
    return Handles<Stream>::Live().Remove(handle) != nullptr;
}

aclError FindStream(const char* caller, aclrtStream handle, std::shared_ptr<Stream>& stream)
{
    if (handle == nullptr) {
        const auto context = CurrentContext(caller);
        if (!context) {
            return ACL_ERROR_RT_CONTEXT_NULL;
        }
        handle = context->defaultStream;
    }
    stream = Handles<Stream>::Live().Find(handle);
    OPSIM_REQUIRE(stream, ACL_ERROR_RT_STREAM_CONTEXT, "%s: the stream was never created, or has been destroyed",
                  caller);
    OPSIM_REQUIRE(!stream->IsInherited(), ACL_ERROR_RT_STREAM_CONTEXT,
                  "%s: a stream does not survive fork(); create another, or spawn the process", caller);
    return ACL_SUCCESS;
}

aclError Enqueue(aclrtStream handle, std::function<LaunchResult()> task)
{
    std::shared_ptr<Stream> stream;
    const aclError status = FindStream("queueing a task", handle, stream);
    if (status == ACL_SUCCESS) {
        stream->Add(std::move(task));
    }
    return status;
}

}  // namespace opsim

using namespace opsim;

aclError aclrtCreateStream(aclrtStream* stream)
{
    OPSIM_REQUIRE_POINTER(stream);
    const auto context = CurrentContext(__func__);
    if (!context) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    *stream = OpenStream(*context);
    return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t flag)
{
    OPSIM_REQUIRE((flag & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC)) == 0, ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
                  "%s: the simulator does not support stream flags 0x%x", __func__, flag);
    return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream)
{
    OPSIM_REQUIRE_POINTER(stream);
    OPSIM_REQUIRE(CloseStream(stream), ACL_ERROR_RT_STREAM_CONTEXT, "%s: not a live stream", __func__);
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream handle, int32_t timeout)
{
    OPSIM_REQUIRE(timeout >= kNoTimeout, ACL_ERROR_RT_PARAM_INVALID, "%s: timeout is %d", __func__, timeout);
    std::shared_ptr<Stream> stream;
    const aclError status = FindStream("aclrtSynchronizeStream", handle, stream);
    return status == ACL_SUCCESS ? stream->Synchronize(timeout) : status;
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return aclrtSynchronizeStreamWithTimeout(stream, kNoTimeout); }

aclError aclrtStreamQuery(aclrtStream handle, aclrtStreamStatus* status)
{
    OPSIM_REQUIRE_POINTER(status);
    std::shared_ptr<Stream> stream;
    if (const aclError failure = FindStream(__func__, handle, stream)) {
        return failure;
    }
    *status = stream->IsIdle() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    return ACL_SUCCESS;
}
