// Precedes every kernel.
#include "kernel_operator.h"
#include "opsim/kernel_binary.h"
