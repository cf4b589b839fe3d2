// A stream: tasks that run in order on a thread of their own.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <string>

#include "acl/context.h"
#include "core/launch.h"

namespace opsim {

constexpr int32_t kNoTimeout = -1;

// Whether `done` came true within `timeoutMs`.
template <typename Predicate>
bool WaitUntil(std::condition_variable& changed, std::unique_lock<std::mutex>& lock, int32_t timeoutMs, Predicate done)
{
    if (timeoutMs != kNoTimeout) {
        return changed.wait_for(lock, std::chrono::milliseconds(timeoutMs), done);
    }
    changed.wait(lock, done);
    return true;
}

class Stream : public std::enable_shared_from_this<Stream> {
public:
    explicit Stream(std::shared_ptr<Context> owner) : context(std::move(owner)) {}

    void Add(std::function<LaunchResult()> task);
    bool IsIdle();
    // In the child of a fork, where the stream's thread does not exist and waiting for it would never end.
    bool IsInherited() const { return process_ != 0 && process_ != getpid(); }
    // Waits for the tasks added so far, and hands out the failures among them, once.
    aclError Synchronize(int32_t timeoutMs);
    // Waits for all tasks, or only for the one that is running, then lets the thread end.
    void Close(bool dropsQueued);
    // Whether it drops its tasks, after a failure or for its end.
    bool HasStopped() const { return stopped_; }

    const std::shared_ptr<Context> context;

private:
    void Work();

    std::atomic<pid_t> process_{0};  // that has the thread
    std::atomic<bool> stopped_{false};
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<LaunchResult()>> tasks_;
    uint64_t added_ = 0;
    uint64_t finished_ = 0;
    bool closed_ = false;
    bool failed_ = false;
    std::string report_;
};

aclrtStream OpenStream(std::shared_ptr<Context> context);
void CloseStream(aclrtStream handle, bool dropsQueued = false);

aclError CheckTimeout(const char* caller, int32_t timeoutMs);

}  // namespace opsim
