"""What runs inside gdb. Its Python may be as old as 3.8, and has the standard library only."""
