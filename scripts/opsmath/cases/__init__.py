"""What to call an operator with: its test specification, case files, data, and a process to do it in."""
