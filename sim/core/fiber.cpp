#include "core/fiber.h"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
namespace {
void __sanitizer_start_switch_fiber(void**, const void*, size_t) {}
void __sanitizer_finish_switch_fiber(void*, const void**, size_t*) {}
void __asan_unpoison_memory_region(const void*, size_t) {}
}  // namespace
#endif

namespace opsim {

GuardedMemory::GuardedMemory(size_t bytes, uintptr_t preferredAddress) : bytes_(bytes)
{
    void* hint = preferredAddress == 0 ? nullptr : reinterpret_cast<void*>(preferredAddress - kGuardBytes);
    void* mapping = mmap(hint, bytes + 2 * kGuardBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED ||
        mprotect(static_cast<uint8_t*>(mapping) + kGuardBytes, bytes, PROT_READ | PROT_WRITE) != 0) {
        std::perror("opsmath: no memory for a simulated core");
        std::abort();
    }
    data_ = static_cast<uint8_t*>(mapping) + kGuardBytes;
}

GuardedMemory::~GuardedMemory()
{
    __asan_unpoison_memory_region(data_, bytes_);
    munmap(data_ - kGuardBytes, bytes_ + 2 * kGuardBytes);
}

std::unique_ptr<GuardedMemory> GuardedMemory::Mirror(uintptr_t preferredAddress)
{
    constexpr int kMoveTo = MREMAP_MAYMOVE | MREMAP_FIXED;
    if (!isShared_) {
        void* shared = mmap(nullptr, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
        isShared_ = shared != MAP_FAILED &&
                    mremap(std::memcpy(shared, data_, bytes_), bytes_, bytes_, kMoveTo, data_) != MAP_FAILED;
    }
    auto mirror = std::make_unique<GuardedMemory>(bytes_, preferredAddress);
    // With an old size of 0, shared memory also stays where it is.
    return isShared_ && mremap(data_, 0, bytes_, kMoveTo, mirror->data_) != MAP_FAILED ? std::move(mirror) : nullptr;
}

void Fiber::Prepare(void (*body)())
{
    __asan_unpoison_memory_region(stack_.data(), stack_.bytes());
    getcontext(&own_);
    own_.uc_stack = {stack_.data(), 0, stack_.bytes()};
    for (const int signal : kCoreSignals) {
        sigdelset(&own_.uc_sigmask, signal);
    }
    makecontext(&own_, body, 0);
}

void Fiber::Resume()
{
    void* fakeStack = nullptr;
    __sanitizer_start_switch_fiber(&fakeStack, stack_.data(), stack_.bytes());
    swapcontext(&caller_, &own_);
    __sanitizer_finish_switch_fiber(fakeStack, nullptr, nullptr);
}

void Fiber::Entered() { __sanitizer_finish_switch_fiber(nullptr, &callerStack_, &callerStackBytes_); }

void Fiber::Suspend()
{
    void* fakeStack = nullptr;
    __sanitizer_start_switch_fiber(&fakeStack, callerStack_, callerStackBytes_);
    swapcontext(&own_, &caller_);
    __sanitizer_finish_switch_fiber(fakeStack, &callerStack_, &callerStackBytes_);
}

__attribute__((no_sanitize("address"))) void Fiber::Abandon()
{
    __sanitizer_start_switch_fiber(nullptr, callerStack_, callerStackBytes_);
    setcontext(&caller_);
    __builtin_unreachable();
}

}  // namespace opsim
