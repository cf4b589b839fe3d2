"""The search for calls that take an operator's tiling where the other cases do not."""
