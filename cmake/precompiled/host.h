// Precedes every definition, infershape, tiling and graph source.
#include "opsim/coverage_hooks.h"
#include "opsim/host_checks.h"
#include "opsim/host_prelude.h"
