// Not for Flip or Mirror, which must not inherit what it lacks.
int Lacking();
int lacked = Lacking();
