"""Sources made from an operator's description."""
