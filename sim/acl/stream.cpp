#include "acl/stream.h"

#include <algorithm>
#include <thread>
#include <utility>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/memory.h"
#include "acl/status.h"
#include "core/text.h"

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
        LaunchResult result = stopped_ ? LaunchResult{} : task();
        task = nullptr;
        lock.lock();
        stopped_ = stopped_ || (result.failed && context->stopsOnFailure);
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

void Stream::Close(bool dropsQueued)
{
    if (IsInherited()) {
        return;
    }
    std::unique_lock lock(mutex_);
    closed_ = true;
    stopped_ = stopped_ || dropsQueued;
    changed_.notify_all();
    changed_.wait(lock, [this] { return finished_ == added_; });
}

aclrtStream OpenStream(std::shared_ptr<Context> context)
{
    return Handles<Stream>::Live().Add(std::make_shared<Stream>(std::move(context)));
}

void CloseStream(aclrtStream handle, bool dropsQueued)
{
    // It stays listed while it drains, since aclrtFree looks there for work that may use the memory.
    if (const auto stream = Handles<Stream>::Live().Find(handle)) {
        stream->Close(dropsQueued);
    }
    Handles<Stream>::Live().Remove(handle);
}

aclError CheckTimeout(const char* caller, int32_t timeoutMs)
{
    OPSIM_REQUIRE(timeoutMs == kNoTimeout || timeoutMs > 0, ACL_ERROR_RT_PARAM_INVALID,
                  "%s: timeout is %d; allowed: -1 for none, or a positive number of ms", caller, timeoutMs);
    return ACL_SUCCESS;
}

namespace {

enum class Owner { AnyContext, CurrentContext };

// Null stands for the default stream of the thread's context.
aclError FindStream(const char* caller, aclrtStream handle, Owner owner, std::shared_ptr<Stream>& stream)
{
    stream = Handles<Stream>::Live().Find(handle);
    OPSIM_REQUIRE(stream || !handle, ACL_ERROR_RT_INVALID_HANDLE,
                  "%s: the stream was never created, or has been destroyed", caller);
    OPSIM_REQUIRE_CONTEXT(context, caller);
    stream = stream ? stream : Handles<Stream>::Live().Find(context->defaultStream);
    OPSIM_REQUIRE(stream, ACL_ERROR_RT_INVALID_HANDLE, "%s: the default stream has been destroyed", caller);
    OPSIM_REQUIRE(owner == Owner::AnyContext || stream->context == context, ACL_ERROR_RT_STREAM_CONTEXT,
                  "%s: the stream belongs to another context than this thread's", caller);
    return ACL_SUCCESS;
}

aclError FindWorkingStream(const char* caller, aclrtStream handle, Owner owner, std::shared_ptr<Stream>& stream)
{
    if (const aclError status = FindStream(caller, handle, owner, stream)) {
        return status;
    }
    OPSIM_REQUIRE(!stream->IsInherited(), ACL_ERROR_RT_STREAM_CONTEXT,
                  "%s: a stream does not survive fork(); create another, or spawn the process", caller);
    return ACL_SUCCESS;
}

aclError Destroy(const char* caller, aclrtStream handle, bool dropsQueued)
{
    OPSIM_REQUIRE(handle, ACL_ERROR_INVALID_PARAM, "%s: stream is null", caller);
    std::shared_ptr<Stream> stream;
    const aclError status = FindStream(caller, handle, Owner::CurrentContext, stream);
    if (status == ACL_SUCCESS) {
        CloseStream(handle, dropsQueued);
    }
    return status;
}

// On a device the task would work on memory that is gone, or is another's by now.
std::function<LaunchResult()> Guarded(std::function<LaunchResult()> task, const Uses& uses)
{
    std::vector<std::shared_ptr<Allocation>> held;
    for (const void* address : uses.addresses) {
        if (auto allocation = AllocationAt(address)) {
            held.push_back(std::move(allocation));
        }
    }
    return [task = std::move(task), held = std::move(held), name = uses.taskName, writes = uses.mayWriteAll] {
        for (const auto& allocation : held) {
            if (writes) {
                allocation->written = true;
            }
        }
        LaunchResult result = task();
        const auto freed = std::find_if(held.begin(), held.end(), [](const auto& each) { return each->freed.load(); });
        if (freed != held.end() && !result.failed) {
            result.failed = true;
            result.report = Format("%s released %zu bytes that the queued %s still used; synchronise the stream first",
                                   (*freed)->onDevice ? "aclrtFree" : "aclrtFreeHost", (*freed)->bytes, name.c_str());
            std::fprintf(stderr, "opsmath: %s\n", result.report.c_str());
        }
        return result;
    };
}

}  // namespace

aclError Enqueue(aclrtStream handle, std::function<LaunchResult()> task, const Uses& uses)
{
    std::shared_ptr<Stream> stream;
    if (const aclError status = FindWorkingStream("queueing a task", handle, Owner::CurrentContext, stream)) {
        return status;
    }
    OPSIM_REQUIRE(!stream->HasStopped(), ACL_ERROR_RT_VECTOR_CORE_EXCEPTION,
                  "the stream has stopped on a failure, and takes no more tasks");
    stream->Add(Guarded(std::move(task), uses));
    return ACL_SUCCESS;
}

}  // namespace opsim

using namespace opsim;

aclError aclrtCreateStream(aclrtStream* stream)
{
    OPSIM_REQUIRE_POINTER(stream);
    OPSIM_REQUIRE_CONTEXT(context, __func__);
    *stream = OpenStream(context);
    return ACL_SUCCESS;
}

aclError aclrtCreateStreamWithConfig(aclrtStream* stream, uint32_t, uint32_t flag)
{
    OPSIM_REQUIRE((flag & ~(ACL_STREAM_FAST_LAUNCH | ACL_STREAM_FAST_SYNC | ACL_STREAM_HUGE)) == 0,
                  ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "%s: the simulator does not support stream flags 0x%x", __func__,
                  flag);
    return aclrtCreateStream(stream);
}

aclError aclrtDestroyStream(aclrtStream stream) { return Destroy(__func__, stream, false); }
aclError aclrtDestroyStreamForce(aclrtStream stream) { return Destroy(__func__, stream, true); }

aclError aclrtSetStreamFailureMode(aclrtStream handle, uint64_t mode)
{
    OPSIM_REQUIRE(mode <= ACL_STOP_ON_FAILURE, ACL_ERROR_RT_PARAM_INVALID, "%s: mode is %lu", __func__, mode);
    std::shared_ptr<Stream> stream;
    const aclError status = FindStream(__func__, handle, Owner::CurrentContext, stream);
    if (status == ACL_SUCCESS && mode == ACL_STOP_ON_FAILURE) {
        stream->context->stopsOnFailure = true;
    }
    return status;
}

aclError aclrtSynchronizeStreamWithTimeout(aclrtStream handle, int32_t timeout)
{
    if (const aclError status = CheckTimeout(__func__, timeout)) {
        return status;
    }
    std::shared_ptr<Stream> stream;
    const aclError status = FindWorkingStream("aclrtSynchronizeStream", handle, Owner::AnyContext, stream);
    return status == ACL_SUCCESS ? stream->Synchronize(timeout) : status;
}

aclError aclrtSynchronizeStream(aclrtStream stream) { return aclrtSynchronizeStreamWithTimeout(stream, kNoTimeout); }

aclError aclrtStreamQuery(aclrtStream handle, aclrtStreamStatus* status)
{
    OPSIM_REQUIRE_POINTER(status);
    std::shared_ptr<Stream> stream;
    if (const aclError failure = FindWorkingStream(__func__, handle, Owner::AnyContext, stream)) {
        return failure;
    }
    *status = stream->IsIdle() ? ACL_STREAM_STATUS_COMPLETE : ACL_STREAM_STATUS_NOT_READY;
    return ACL_SUCCESS;
}

aclError aclrtLaunchHostFunc(aclrtStream stream, aclrtHostFunc fn, void* args)
{
    OPSIM_REQUIRE_POINTER(fn);
    return Enqueue(stream, [=] { return fn(args), LaunchResult{}; });
}
