// An L0 function that only another operator calls.
#include "neighbour.h"

int l0op::Neighbour(int status) { return status; }
