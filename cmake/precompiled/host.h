// Precedes every definition, infershape, tiling and graph source.
#include "opsim/host_prelude.h"
