// A stack of its own, on which a core can be suspended and later resumed by any thread.
#pragma once

#include <signal.h>
#include <ucontext.h>

#include <cstddef>
#include <cstdint>
#include <memory>

namespace opsim {

// A crash, or the watchdog. No fiber blocks these.
constexpr int kCoreSignals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT, SIGURG};

// Zeroed memory between two stretches that fault when touched.
class GuardedMemory {
public:
    static constexpr size_t kGuardBytes = 1 << 20;

    explicit GuardedMemory(size_t bytes, uintptr_t preferredAddress = 0);
    GuardedMemory(const GuardedMemory&) = delete;
    GuardedMemory& operator=(const GuardedMemory&) = delete;
    ~GuardedMemory();

    uint8_t* data() const { return data_; }
    size_t bytes() const { return bytes_; }

    // The same bytes at a second address. Null where the host cannot do that, as under valgrind.
    std::unique_ptr<GuardedMemory> Mirror(uintptr_t preferredAddress);

private:
    uint8_t* data_;
    size_t bytes_;
    bool isShared_ = false;
};

class Fiber {
public:
    static constexpr size_t kStackBytes = 1 << 20;

    bool HasOnStack(const void* pointer) const
    {
        return reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(stack_.data()) < kStackBytes;
    }

    // The next Resume calls `body`, which must end with Abandon.
    void Prepare(void (*body)());
    // Returns once the fiber has called Suspend or Abandon.
    void Resume();

    // On the fiber:
    void Entered();
    void Suspend();
    // Unwinds nothing. May be called from a signal handler.
    [[noreturn]] void Abandon();

private:
    static_assert(kStackBytes <= GuardedMemory::kGuardBytes, "kernel_hooks.cpp knows the stack by its distance");

    GuardedMemory stack_{kStackBytes};
    ucontext_t own_ = {};
    ucontext_t caller_ = {};
    // For AddressSanitizer, which must be told of every change of stack.
    const void* callerStack_ = nullptr;
    size_t callerStackBytes_ = 0;
};

}  // namespace opsim
