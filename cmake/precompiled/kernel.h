// Precedes every kernel.
#include "kernel_operator.h"
#include "opsim/coverage_hooks.h"
#include "opsim/kernel_binary.h"
#include "opsim/kernel_hooks.h"
