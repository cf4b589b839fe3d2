"""Stopping where sim/core/debugger.cpp says, and showing the user's own frame there and after a crash."""
# mypy: disable-error-code="import-untyped", allow-subclassing-any

from __future__ import annotations

import os
from typing import Any

import gdb

from .cores import Core

_HOOK, _LEAVE = "opsim_breakpoint", "leave-simulator"
# As IsLibraryFile in sim/core/source_line.cpp.
_HEADERS = ("ascendc/basic_api", "ascendc/adv_api", "ascendc/cube", "ascendc/matmul", "include/opsim", "include/c++")
_NOT_THE_USERS = ("sim/", "simulator/", "precompiled/", "/usr/", "../")

_breakpoints: list[gdb.Breakpoint] = []


class _CoreFunction(gdb.Function):
    """$core() is what GetBlockIdx gives on the simulated core to which the selected frame belongs, or -1."""

    def invoke(self) -> int:
        core = Core.selected()
        return core.index if core else -1


class _CubeFunction(gdb.Function):
    """$cube() is 1 if the selected frame belongs to a cube core, and 0 otherwise."""

    def invoke(self) -> int:
        core = Core.selected()
        return int(core is not None and core.is_cube)


def _is_users(frame: gdb.Frame) -> bool:
    source = frame.find_sal().symtab
    if source is None or source.filename.startswith(_NOT_THE_USERS):
        return False
    return not any(f"/{folder}/" in source.filename for folder in _HEADERS) and os.path.exists(source.fullname())


def _users_frame() -> gdb.Frame | None:
    frame = gdb.newest_frame()
    while frame is not None and not _is_users(frame):
        frame = frame.older()
    return frame


class _LeaveSimulator(gdb.Command):
    """If the simulator has stopped the program, let it return to the user's code. `next` and `step` do this first."""

    def invoke(self, _argument: str, _from_tty: bool) -> None:
        if gdb.selected_thread() and gdb.newest_frame().name() == _HOOK and (frame := _users_frame()):
            callee, line = frame.newer(), frame.find_sal().line
            while callee.type() == gdb.INLINE_FRAME:
                callee = callee.newer()
            gdb.FinishBreakpoint(callee, internal=True).silent = True
            gdb.execute("continue")
            if frame.is_valid() and frame == gdb.newest_frame() and frame.find_sal().line != line:
                gdb.execute("frame")
                raise gdb.GdbError("This line is next.")  # which keeps the command from passing over it


def _show_users_frame(newest_is_shown: bool) -> None:
    if frame := _users_frame():
        frame.select()
        if core := Core.selected():
            gdb.write(f"This is {core.name}.\n")
        if not (newest_is_shown and frame == gdb.newest_frame()):
            gdb.execute("frame")


def _select_running_core() -> bool:
    """A time limit rings in the thread that waits for the kernel."""
    waiting = gdb.selected_thread()
    for thread in gdb.selected_inferior().threads():
        thread.switch()
        if frame := _users_frame():
            frame.select()
            if Core.selected():
                return True
    waiting.switch()
    return False


def _on_stop(event: Any) -> None:
    if any(hit in _breakpoints for hit in getattr(event, "breakpoints", ())):
        why = gdb.parse_and_eval("*(const char**)&opsim_stop_reason").string(errors="replace")
        gdb.write(f"\nStopped: {why.strip()}\n")
        _show_users_frame(newest_is_shown=False)
    elif isinstance(event, gdb.SignalEvent):
        switched = event.stop_signal == "SIGALRM" and _select_running_core()
        _show_users_frame(newest_is_shown=not switched)


def _break_if_simulator(objfile: gdb.Objfile) -> None:
    if not _breakpoints and os.path.basename(objfile.filename or "") == "libopsim.so":
        _breakpoints.append(gdb.Breakpoint(_HOOK, internal=True))
        _breakpoints[0].silent = True


def install() -> None:
    gdb.execute("set environment OPSMATH_SIM_DEBUG 1")
    for folder in _HEADERS:
        gdb.execute(f"skip -gfile {folder}/*", to_string=True)
    _CoreFunction("core")
    _CubeFunction("cube")
    _LeaveSimulator(_LEAVE, gdb.COMMAND_RUNNING)
    for command in ("next", "step", "until"):
        gdb.execute(f"define hook-{command}\n{_LEAVE}\nend")
    gdb.events.stop.connect(_on_stop)
    gdb.events.new_objfile.connect(lambda event: _break_if_simulator(event.new_objfile))
    for objfile in gdb.objfiles():
        _break_if_simulator(objfile)
