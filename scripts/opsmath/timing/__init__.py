"""The timing model: a launch's trace replayed on the pipes and the memory system of a chip. Times are in µs."""
