// Events: points in a stream that the host and other streams can wait for and time.
#include <optional>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/status.h"
#include "acl/stream.h"

namespace opsim {
namespace {

using Clock = std::chrono::steady_clock;

// One aclrtRecordEvent. Waits refer to the record that was the latest when they were queued.
class Record {
public:
    void Reach()
    {
        const std::lock_guard lock(mutex_);
        time_ = Clock::now();
        changed_.notify_all();
    }

    std::optional<Clock::time_point> Await(int32_t timeoutMs)
    {
        std::unique_lock lock(mutex_);
        WaitUntil(changed_, lock, timeoutMs, [this] { return time_.has_value(); });
        return time_;
    }

private:
    std::mutex mutex_;
    std::condition_variable changed_;
    std::optional<Clock::time_point> time_;
};

struct Event {
    std::mutex mutex;
    std::shared_ptr<Record> latest;
};

// Runs `use` on the event's latest record, which is null until it is first recorded.
template <typename Use>
aclError WithLatest(const char* caller, aclrtEvent handle, Use use)
{
    const auto event = Handles<Event>::Live().Find(handle);
    OPSIM_REQUIRE(event, ACL_ERROR_INVALID_PARAM, "%s: the event was never created, or has been destroyed", caller);
    const std::lock_guard lock(event->mutex);
    use(event->latest);
    return ACL_SUCCESS;
}

aclError FindLatest(const char* caller, aclrtEvent handle, std::shared_ptr<Record>& record)
{
    return WithLatest(caller, handle, [&](const auto& latest) { record = latest; });
}

aclError FindTime(const char* name, aclrtEvent handle, Clock::time_point& time)
{
    std::shared_ptr<Record> record;
    if (const aclError status = FindLatest("aclrtEventElapsedTime", handle, record)) {
        return status;
    }
    const auto reached = record ? record->Await(0) : std::nullopt;
    OPSIM_REQUIRE(reached, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                  "aclrtEventElapsedTime: no stream has reached %s; record it and synchronise first", name);
    time = *reached;
    return ACL_SUCCESS;
}

}  // namespace
}  // namespace opsim

using namespace opsim;

aclError aclrtCreateEvent(aclrtEvent* event)
{
    OPSIM_REQUIRE_POINTER(event);
    if (!CurrentContext(__func__)) {
        return ACL_ERROR_RT_CONTEXT_NULL;
    }
    *event = Handles<Event>::Live().Add(std::make_shared<Event>());
    return ACL_SUCCESS;
}

aclError aclrtCreateEventWithFlag(aclrtEvent* event, uint32_t flag)
{
    OPSIM_REQUIRE((flag & ~(ACL_EVENT_SYNC | ACL_EVENT_CAPTURE_STREAM_PROGRESS | ACL_EVENT_TIME_LINE)) == 0,
                  ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "%s: the simulator does not support event flags 0x%x", __func__,
                  flag);
    return aclrtCreateEvent(event);
}

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag) { return aclrtCreateEventWithFlag(event, flag); }

aclError aclrtDestroyEvent(aclrtEvent event)
{
    OPSIM_REQUIRE(Handles<Event>::Live().Remove(event), ACL_ERROR_INVALID_PARAM, "%s: not a live event", __func__);
    return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    const auto record = std::make_shared<Record>();
    if (const aclError status = Enqueue(stream, [record] { return record->Reach(), LaunchResult{}; })) {
        return status;
    }
    return WithLatest(__func__, event, [&](auto& latest) { latest = record; });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream)
{
    return WithLatest(__func__, event, [](auto& latest) { latest = nullptr; });
}

aclError aclrtStreamWaitEvent(aclrtStream stream, aclrtEvent event)
{
    std::shared_ptr<Record> record;
    if (const aclError status = FindLatest(__func__, event, record); status != ACL_SUCCESS || !record) {
        return status;
    }
    return Enqueue(stream, [record] { return record->Await(kNoTimeout), LaunchResult{}; });
}

aclError aclrtQueryEventStatus(aclrtEvent event, aclrtEventRecordedStatus* status)
{
    OPSIM_REQUIRE_POINTER(status);
    return WithLatest(__func__, event, [&](const auto& latest) {
        const bool pending = latest && !latest->Await(0);
        *status = pending ? ACL_EVENT_RECORDED_STATUS_NOT_READY : ACL_EVENT_RECORDED_STATUS_COMPLETE;
    });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout)
{
    std::shared_ptr<Record> record;
    if (const aclError status = FindLatest("aclrtSynchronizeEvent", event, record); status != ACL_SUCCESS || !record) {
        return status;
    }
    OPSIM_REQUIRE(record->Await(timeout), ACL_ERROR_RT_EVENT_SYNC_TIMEOUT, "the event was not reached within %d ms",
                  timeout);
    return ACL_SUCCESS;
}

aclError aclrtSynchronizeEvent(aclrtEvent event) { return aclrtSynchronizeEventWithTimeout(event, kNoTimeout); }

aclError aclrtEventElapsedTime(float* ms, aclrtEvent startEvent, aclrtEvent endEvent)
{
    OPSIM_REQUIRE_POINTER(ms);
    Clock::time_point start;
    Clock::time_point end;
    if (const aclError status = FindTime("startEvent", startEvent, start)) {
        return status;
    }
    if (const aclError status = FindTime("endEvent", endEvent, end)) {
        return status;
    }
    *ms = std::chrono::duration<float, std::milli>(end - start).count();
    return ACL_SUCCESS;
}
