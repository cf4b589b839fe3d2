// For upstream's unit tests, and never linked.
int SharedDigit() { return 0; }
