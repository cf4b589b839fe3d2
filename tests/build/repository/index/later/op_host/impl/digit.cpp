#include "../sibling_digit.h"

int SiblingDigit() { return 4000; }
