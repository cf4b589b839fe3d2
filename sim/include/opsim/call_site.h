// Where a kernel made a call. Ascend C's signatures have no room for a file and line, so a call leaves its return
// address, and the core looks that up in the kernel's debug information when a report or a trace needs it.
#pragma once

namespace opsim {

struct CallSite {
    const void* returnAddress = nullptr;
};

// While one lives, every call of its core is blamed on `caller`. Of several, the outermost counts.
class OnBehalfOf {
public:
    explicit OnBehalfOf(CallSite caller);
    OnBehalfOf(const OnBehalfOf&) = delete;
    OnBehalfOf& operator=(const OnBehalfOf&) = delete;
    ~OnBehalfOf();

private:
    bool isOutermost_;
};

}  // namespace opsim

// Marks a function whose accesses to memory need not be reported to the sanitizer, since they are not the kernel's own.
#define OPSIM_UNCHECKED __attribute__((no_sanitize("kernel-address")))
// Marks a function that uses OPSIM_CALLER: inlined, it would have no return address of its own. The compiler must also
// keep the calls apart; see OPSMATH_CALL_SITES in cmake/flags.cmake.
#define OPSIM_API __attribute__((noinline)) OPSIM_UNCHECKED
// Marks a small helper of such functions. Kernels are compiled with -Og, which would otherwise call it.
#define OPSIM_INLINE inline __attribute__((always_inline))
#define OPSIM_CALLER (::opsim::CallSite{__builtin_return_address(0)})
// For an OPSIM_API function that is written in terms of others.
#define OPSIM_ON_BEHALF_OF_CALLER const ::opsim::OnBehalfOf onBehalfOfCaller(OPSIM_CALLER)
