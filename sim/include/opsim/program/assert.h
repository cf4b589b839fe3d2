// The C library's assert would replace the one that kernels use, which takes a message and also works on the host.
#include_next <assert.h>

#if defined(ascendc_assert) && !defined(NDEBUG)
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif
