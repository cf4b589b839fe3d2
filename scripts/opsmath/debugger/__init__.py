"""Running a program of the simulator in gdb, stopped at its first finding and with printers for Ascend C's types."""
