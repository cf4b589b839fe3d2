// What g++'s instrumentation of a kernel calls, under the names that opsim/kernel_hooks.h gives it.
#include <cxxabi.h>

#include <cinttypes>
#include <cstring>

#include "core/rules.h"
#include "core/running_core.h"
#include "core/text.h"

namespace opsim {
namespace {

__attribute__((noinline)) void NoteOffStack(const void* pointer, uint64_t bytes, DType dtype, AccessKind kind,
                                            Frame from)
{
    // A kernel's global constructors run on no core.
    RunningCore* core = CoreOnThisThread();
    if (core == nullptr || bytes == 0 || core->raw.suspended) {
        return;
    }
    if (Threads* threads = core->raw.threads.get()) {
        return threads->Note(reinterpret_cast<uint64_t>(pointer), bytes, dtype, kind, from);
    }
    core->raw.Note(reinterpret_cast<uint64_t>(pointer), bytes, dtype, kind, from);
}

// Nearly every access is to the stack. What lies this close above a hook's frame is the stack or its guard.
OPSIM_INLINE void NoteAccess(const void* pointer, uint64_t bytes, DType dtype, AccessKind kind)
{
    const auto* frame = static_cast<const Frame*>(__builtin_frame_address(0));
    if (unlikely(reinterpret_cast<uintptr_t>(pointer) - reinterpret_cast<uintptr_t>(frame) >= Fiber::kStackBytes)) {
        NoteOffStack(pointer, bytes, dtype, kind, *frame);
    }
}

OPSIM_INLINE void NoteRead(const void* pointer, uint64_t bytes, DType dtype = DType::Undefined)
{
    NoteAccess(pointer, bytes, dtype, AccessKind::Read);
}

OPSIM_INLINE void NoteWrite(const void* pointer, uint64_t bytes, DType dtype = DType::Undefined)
{
    NoteAccess(pointer, bytes, dtype, AccessKind::Write);
}

// As g++ describes an operation on signed integers.
struct CheckedArithmetic {
    struct Type {
        uint16_t kind;
        uint16_t twiceLogOfBits;  // plus one
    };
    const char* file;
    uint32_t line;
    uint32_t column;
    const Type* type;
};

// Operands of more than 64 bits come by address, and are not shown.
void ReportOverflow(const CheckedArithmetic& where, CallSite at, std::optional<int64_t> left, const char* sign,
                    int64_t right)
{
    RunningCore* core = CoreOnThisThread();
    if (core == nullptr || IsLibraryFile(where.file)) {
        return;
    }
    const int bits = 1 << where.type->twiceLogOfBits / 2;
    const auto spelled = [&](int64_t value) {
        return bits > 64 ? std::string("x") : std::to_string(bits == 32 ? static_cast<int32_t>(value) : value);
    };
    const std::string sum = left ? Format("%s %s %s", spelled(*left).c_str(), sign, spelled(right).c_str())
                                 : Format("%s(%s)", sign, spelled(right).c_str());
    core->Settle();
    core->Fault(rules::kSignedOverflow, at, "%s does not fit a signed integer of %d bits", sum.c_str(), bits);
}

}  // namespace

#define OPSIM_ACCESS_HOOKS(bytes, dtype)                                                    \
    void opsim_load##bytes(const void* pointer) { NoteRead(pointer, bytes, DType::dtype); } \
    void opsim_store##bytes(const void* pointer) { NoteWrite(pointer, bytes, DType::dtype); }

#define OPSIM_OVERFLOW_HOOK(name, sign)                                                       \
    void opsim_##name##_overflow(const CheckedArithmetic* where, int64_t left, int64_t right) \
    {                                                                                         \
        ReportOverflow(*where, OPSIM_CALLER, left, sign, right);                              \
    }

extern "C" {

OPSIM_ACCESS_HOOKS(1, Uint8)
OPSIM_ACCESS_HOOKS(2, Uint16)
OPSIM_ACCESS_HOOKS(4, Uint32)
OPSIM_ACCESS_HOOKS(8, Uint64)
OPSIM_ACCESS_HOOKS(16, Undefined)

// Also for a structure of one of those sizes that needs less alignment.
void opsim_loadN(const void* pointer, size_t bytes) { NoteRead(pointer, bytes); }
void opsim_storeN(const void* pointer, size_t bytes) { NoteWrite(pointer, bytes); }

void* opsim_memmove(void* to, const void* from, size_t bytes)
{
    NoteRead(from, bytes);
    NoteWrite(to, bytes);
    return std::memmove(to, from, bytes);
}

void* opsim_memcpy(void* to, const void* from, size_t bytes) __attribute__((alias("opsim_memmove")));

void* opsim_memset(void* to, int value, size_t bytes)
{
    NoteWrite(to, bytes);
    return std::memset(to, value, bytes);
}

int opsim_memcmp(const void* left, const void* right, size_t bytes)
{
    NoteRead(left, bytes);
    NoteRead(right, bytes);
    return std::memcmp(left, right, bytes);
}

void opsim_register_globals(const GlobalVariable* variables, size_t count) { AddGlobalVariables(variables, count); }
void opsim_unregister_globals(const GlobalVariable* variables, size_t count)
{
    RemoveGlobalVariables(variables, count);
}
void opsim_ignore() {}

// A core's __BLOCK_LOCAL__ variables are gone when its thread ends, and are never destroyed.
int opsim_thread_atexit(void (*destroy)(void*), void* variable, void* library)
{
    return CoreOnThisThread() != nullptr ? 0 : abi::__cxa_thread_atexit(destroy, variable, library);
}

OPSIM_OVERFLOW_HOOK(add, "+")
OPSIM_OVERFLOW_HOOK(sub, "-")
OPSIM_OVERFLOW_HOOK(mul, "*")
OPSIM_OVERFLOW_HOOK(divrem, "/")

void opsim_negate_overflow(const CheckedArithmetic* where, int64_t value)
{
    ReportOverflow(*where, OPSIM_CALLER, std::nullopt, "-", value);
}

}  // extern "C"

}  // namespace opsim
