// The C library's assert would replace the one that kernels use, which takes a message and also works on the host.
#include_next <assert.h>

#undef OPSIM_REPLACES_ASSERT
#ifndef NDEBUG
#ifdef ascendc_assert
#undef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#else
#define OPSIM_REPLACES_ASSERT  // once basic_api/debug.h comes
#endif
#endif
