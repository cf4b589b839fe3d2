"""Which lines, branches and tiling keys the cases reached."""
