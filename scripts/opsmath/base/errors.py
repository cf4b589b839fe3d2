"""Errors that reach the user as a message and an exit status, never as a traceback."""


class OpsmathError(Exception):
    """An operator or a check failed."""

    exit_status = 1


class UsageError(OpsmathError):
    """The call is wrong, or a tool is missing."""

    exit_status = 2
