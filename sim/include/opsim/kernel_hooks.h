// Precedes every kernel. g++'s instrumentation calls the functions of libasan and libubsan by name, and a process may
// hold those libraries for its host code. So a kernel's calls are renamed to those of sim/core/kernel_hooks.cpp.
#pragma once

#define OPSIM_RENAME(theirs, ours) asm(".set " theirs ", opsim_" ours);
#define OPSIM_RENAME_ACCESSES(bytes)                             \
    OPSIM_RENAME("__asan_load" #bytes "_noabort", "load" #bytes) \
    OPSIM_RENAME("__asan_store" #bytes "_noabort", "store" #bytes)
#define OPSIM_RENAME_OVERFLOW(what) OPSIM_RENAME("__ubsan_handle_" #what "_overflow", #what "_overflow")

OPSIM_RENAME_ACCESSES(1)
OPSIM_RENAME_ACCESSES(2)
OPSIM_RENAME_ACCESSES(4)
OPSIM_RENAME_ACCESSES(8)
OPSIM_RENAME_ACCESSES(16)
OPSIM_RENAME_ACCESSES(N)
// g++ leaves these to the sanitizer's library.
OPSIM_RENAME("memcpy", "memcpy")
OPSIM_RENAME("memmove", "memmove")
OPSIM_RENAME("memset", "memset")
OPSIM_RENAME("memcmp", "memcmp")

OPSIM_RENAME("__asan_register_globals", "register_globals")
OPSIM_RENAME("__asan_unregister_globals", "unregister_globals")
OPSIM_RENAME("__asan_before_dynamic_init", "ignore")
OPSIM_RENAME("__asan_after_dynamic_init", "ignore")
OPSIM_RENAME("__asan_handle_no_return", "ignore")

OPSIM_RENAME("__cxa_thread_atexit", "thread_atexit")

OPSIM_RENAME_OVERFLOW(add)
OPSIM_RENAME_OVERFLOW(sub)
OPSIM_RENAME_OVERFLOW(mul)
OPSIM_RENAME_OVERFLOW(negate)
OPSIM_RENAME_OVERFLOW(divrem)

#undef OPSIM_RENAME_OVERFLOW
#undef OPSIM_RENAME_ACCESSES
#undef OPSIM_RENAME
