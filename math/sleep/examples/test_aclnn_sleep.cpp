// Sleeps on one of two streams, and shows with events that only that stream waits.
#include <cstdio>
#include <cstdlib>

#include "acl/acl.h"
#include "aclnn_sleep.h"

#define CHECK(call)                                                                                     \
    do {                                                                                                \
        if (const int status = (call); status != ACL_SUCCESS) {                                         \
            const char* cause = aclGetRecentErrMsg();                                                   \
            std::fprintf(stderr, "%s returned %d: %s\n", #call, status, cause != nullptr ? cause : ""); \
            std::exit(1);                                                                               \
        }                                                                                               \
    } while (false)

namespace {

constexpr int64_t kCycles = 825000000;
constexpr float kDelayMs = 500;
constexpr float kRoundingMs = 0.01F;

void QueueSleep(int64_t cycles, aclrtStream stream)
{
    uint64_t workspaceSize = 0;
    aclOpExecutor* executor = nullptr;
    CHECK(aclnnSleepGetWorkspaceSize(cycles, &workspaceSize, &executor));
    CHECK(aclnnSleep(nullptr, workspaceSize, executor, stream));
}

}  // namespace

int main()
{
    aclrtStream sleeping = nullptr;
    aclrtStream other = nullptr;
    aclrtEvent start = nullptr;
    aclrtEvent end = nullptr;
    CHECK(aclInit(nullptr));
    CHECK(aclrtSetDevice(0));
    CHECK(aclrtCreateStream(&sleeping));
    CHECK(aclrtCreateStream(&other));
    CHECK(aclrtCreateEvent(&start));
    CHECK(aclrtCreateEvent(&end));

    CHECK(aclrtRecordEvent(start, sleeping));
    QueueSleep(kCycles, sleeping);
    CHECK(aclrtRecordEvent(end, sleeping));

    // A kernel on the other stream starts later and ends first.
    QueueSleep(0, other);
    CHECK(aclrtSynchronizeStream(other));
    aclrtEventRecordedStatus endStatus = ACL_EVENT_RECORDED_STATUS_COMPLETE;
    CHECK(aclrtQueryEventStatus(end, &endStatus));
    const bool overtaken = endStatus == ACL_EVENT_RECORDED_STATUS_NOT_READY;
    std::printf("the other stream finished %s the sleep ended\n", overtaken ? "before" : "only after");

    float elapsedMs = 0;
    CHECK(aclrtSynchronizeStream(sleeping));
    CHECK(aclrtEventElapsedTime(&elapsedMs, start, end));
    std::printf("asked for %.1f ms; the events are %.1f ms apart\n", kDelayMs, elapsedMs);

    CHECK(aclrtDestroyEvent(start));
    CHECK(aclrtDestroyEvent(end));
    CHECK(aclrtDestroyStream(sleeping));
    CHECK(aclrtDestroyStream(other));
    CHECK(aclrtResetDevice(0));
    CHECK(aclFinalize());
    const bool right = overtaken && elapsedMs >= kDelayMs - kRoundingMs;
    std::puts(right ? "PASS" : "FAIL");
    return right ? 0 : 1;
}
