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
    explicit Stream(const Context& owner) : context(&owner) {}

    void Add(std::function<LaunchResult()> task);
    bool IsIdle();
    // In the child of a fork, where the stream's thread does not exist and waiting for it would never end.
    bool IsInherited() const { return process_ != 0 && process_ != getpid(); }
    // Waits for the tasks added so far, and hands out the failures among them, once.
    aclError Synchronize(int32_t timeoutMs);
    // Waits for all tasks, then lets the thread end.
    void Close();

    const Context* const context;

private:
    void Work();

    std::atomic<pid_t> process_{0};  // that has the thread
    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<std::function<LaunchResult()>> tasks_;
    uint64_t added_ = 0;
    uint64_t finished_ = 0;
    bool closed_ = false;
    bool failed_ = false;
    std::string report_;
};

aclrtStream OpenStream(const Context& context);
bool CloseStream(aclrtStream handle);

// Null stands for the default stream of the thread's context. On failure the error is recorded under `caller`.
aclError FindStream(const char* caller, aclrtStream handle, std::shared_ptr<Stream>& stream);

}  // namespace opsim
