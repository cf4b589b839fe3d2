// Leads the checks that --verify compiles into host code to sim/host/. It must precede every standard header.
#pragma once

#ifdef OPSMATH_HOST_CHECKS

asm(".irp check, add_overflow, sub_overflow, mul_overflow, negate_overflow, divrem_overflow, shift_out_of_bounds, "
    "out_of_bounds, missing_return\n"
    ".set __ubsan_handle_\\check, opsim_ubsan_\\check\n"
    ".endr");

// The process as a whole keeps the C library's functions, for NumPy's sake; see scripts/opsmath/build/host_checks.py.
#ifdef __SANITIZE_ADDRESS__
asm(".irp name, malloc, calloc, memcpy, memmove, memset, memcmp, strlen, strcpy, strncpy, strcat\n"
    ".set \\name, __interceptor_\\name\n"
    ".endr\n"
    ".set free, opsim_asan_free\n"
    ".set realloc, opsim_asan_realloc");
#endif

#include <cstddef>
#include <debug/assertions.h>

extern "C" __attribute__((noreturn, visibility("default"))) void opsim_index_outside(size_t index, size_t size);
extern "C" __attribute__((noreturn, visibility("default"))) void opsim_container_empty();
extern "C" __attribute__((visibility("default"))) void opsim_mark_workspaces_unset(size_t* sizes, size_t from,
                                                                                   size_t to);

// AddressSanitizer misses an index within a vector's capacity. _GLIBCXX_ASSERTIONS would also refuse the harmless
// &v[0] of an empty vector, which operators pass on with a count of 0.
#undef __glibcxx_requires_subscript
#undef __glibcxx_requires_nonempty
#define __glibcxx_requires_subscript(index) \
    ((index) < this->size() || (index) == 0 ? void() : opsim_index_outside(index, this->size()))
#define __glibcxx_requires_nonempty() (this->empty() ? opsim_container_empty() : void())

#endif
