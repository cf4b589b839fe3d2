// A wrapper includes opsmath_steps.h, unless its build has compiled that once for all operators and links it.
#pragma once

#ifdef OPSMATH_STEPS_ARE_LINKED
inline namespace OpsmathWrapper {
}
#define OPSMATH_WRAPPER OpsmathWrapper
#define OPSMATH_INLINE __attribute__((weak))  // each operator of a package brings the same
#else
// Each wrapper has its own copy, whatever version its neighbours in a library were made with.
#define OPSMATH_WRAPPER
#define OPSMATH_INLINE inline
#endif
