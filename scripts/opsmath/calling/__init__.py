"""Calling the operators of a package on NumPy arrays."""
