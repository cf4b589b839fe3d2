// Linked with each generated aclnn wrapper, which is then only a few lines to compile.
#define OPSMATH_STEPS_ARE_LINKED
#include "opsmath_steps.h"
