"""`python -m opsmath.debugger` prints the file that a plain gdb can load."""

from opsmath.debugger.session import EXTENSION

print(EXTENSION)
