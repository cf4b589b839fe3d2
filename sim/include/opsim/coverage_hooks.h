// Leads the calls of -fsanitize-coverage to sim/trace/coverage.cpp. Under their own names, libasan would answer them.
#pragma once

#ifdef OPSMATH_COVERAGE
asm(".irp hook, pc, cmp1, cmp2, cmp4, cmp8, const_cmp1, const_cmp2, const_cmp4, const_cmp8, cmpf, cmpd, switch\n"
    ".set __sanitizer_cov_trace_\\hook, opsim_trace_\\hook\n"
    ".endr");
#endif
