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
    bool beginsComplete = false;
};

// Runs `use` on the event, whose latest record is null until it is first recorded.
template <typename Use>
aclError WithEvent(const char* caller, aclrtEvent handle, Use use)
{
    OPSIM_REQUIRE(handle, ACL_ERROR_INVALID_PARAM, "%s: the event is null", caller);
    const auto event = Handles<Event>::Live().Find(handle);
    OPSIM_REQUIRE(event, ACL_ERROR_RT_INVALID_HANDLE, "%s: the event was never created, or has been destroyed", caller);
    const std::lock_guard lock(event->mutex);
    use(*event);
    return ACL_SUCCESS;
}

aclError FindLatest(const char* caller, aclrtEvent handle, std::shared_ptr<Record>& record)
{
    return WithEvent(caller, handle, [&](const Event& event) { record = event.latest; });
}

aclError FindTime(const char* name, aclrtEvent handle, Clock::time_point& time)
{
    std::shared_ptr<Record> record;
    if (const aclError status = FindLatest("aclrtEventElapsedTime", handle, record)) {
        return status;
    }
    OPSIM_REQUIRE(record, ACL_ERROR_RT_INTERNAL_ERROR, "aclrtEventElapsedTime: %s was never recorded", name);
    const auto reached = record->Await(0);
    OPSIM_REQUIRE(reached, ACL_ERROR_RT_EVENT_TIMESTAMP_INVALID,
                  "aclrtEventElapsedTime: no stream has reached %s; synchronise first", name);
    time = *reached;
    return ACL_SUCCESS;
}

}  // namespace
}  // namespace opsim

using namespace opsim;

aclError aclrtCreateEvent(aclrtEvent* event)
{
    OPSIM_REQUIRE_POINTER(event);
    OPSIM_REQUIRE_CONTEXT(context, __func__);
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

aclError aclrtCreateEventExWithFlag(aclrtEvent* event, uint32_t flag)
{
    const aclError status = aclrtCreateEventWithFlag(event, flag);
    return status == ACL_SUCCESS ? WithEvent(__func__, *event, [](Event& made) { made.beginsComplete = true; })
                                 : status;
}

aclError aclrtDestroyEvent(aclrtEvent event)
{
    OPSIM_REQUIRE_POINTER(event);
    OPSIM_REQUIRE(Handles<Event>::Live().Remove(event), ACL_ERROR_RT_INVALID_HANDLE, "%s: not a live event", __func__);
    return ACL_SUCCESS;
}

aclError aclrtRecordEvent(aclrtEvent event, aclrtStream stream)
{
    if (const aclError status = WithEvent(__func__, event, [](Event&) {})) {
        return status;
    }
    // It is reached when the stream lets go of the task, so that one which is dropped leaves nobody waiting.
    const auto record = std::make_shared<Record>();
    std::shared_ptr<void> reacher(nullptr, [record](void*) { record->Reach(); });
    if (const aclError status = Enqueue(stream, [reacher = std::move(reacher)] { return LaunchResult{}; })) {
        return status;
    }
    return WithEvent(__func__, event, [&](Event& recorded) { recorded.latest = record; });
}

aclError aclrtResetEvent(aclrtEvent event, aclrtStream)
{
    return WithEvent(__func__, event, [](Event& reset) { reset.latest = nullptr; });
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
    return WithEvent(__func__, event, [&](const Event& asked) {
        const bool pending = asked.latest ? !asked.latest->Await(0) : !asked.beginsComplete;
        *status = pending ? ACL_EVENT_RECORDED_STATUS_NOT_READY : ACL_EVENT_RECORDED_STATUS_COMPLETE;
    });
}

aclError aclrtSynchronizeEventWithTimeout(aclrtEvent event, int32_t timeout)
{
    if (const aclError status = CheckTimeout(__func__, timeout)) {
        return status;
    }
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
