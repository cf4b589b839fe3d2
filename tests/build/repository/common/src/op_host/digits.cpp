#include "op_host/shared_digit.h"

int SharedDigit() { return 20; }
