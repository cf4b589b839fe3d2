"""Running CMake and Ninja."""

import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.tools import ToolRun, find_compiler, find_tool, run_tool, tool_environment

_CHATTER = ("ninja: Entering", "ninja: no work", "ninja: build stopped", "FAILED: ", "-- ")
_STEP = re.compile(r"\[(\d+)/(\d+)\] ")


def configure(source: Path, build: Path, definitions: dict[str, str]) -> ToolRun:
    """Configure a CMake project for Ninja, unless it already is configured this way."""
    for path in (source, build, *definitions.values()):
        if odd := re.search(r'[;:"\\|\n]|\$[(<]', str(path)):
            raise UsageError(f"the path {str(path)!r} holds {odd[0]!r}, which build tools take for their own syntax")
        if str(path).count("[") != str(path).count("]"):
            raise UsageError(f"the path {str(path)!r} holds an unpaired '[' or ']', which CMake cannot list")
    command = [find_tool("cmake"), "-S", str(source), "-B", str(build), "-G", "Ninja"]
    tools = {"CMAKE_MAKE_PROGRAM": find_tool("ninja"), "CMAKE_CXX_COMPILER": find_compiler().path}
    command += [f"-D{key}={value}" for key, value in (tools | definitions).items()]
    command.append("-DCMAKE_CXX_COMPILER_FORCED=ON")  # spares each project two trial compilations
    stamp = build / "configured-with"
    wanted = "\n".join([*command, find_compiler().identity])
    if stamp.is_file() and stamp.read_text() == wanted:
        return ToolRun(True, "")
    shutil.rmtree(build, ignore_errors=True)
    result = run_tool(command)
    if result.succeeded:
        stamp.write_text(wanted)
    return result


def run_ninja(
    build: Path, jobs: int, verbose: bool, on_step: Callable[[int, int], None], targets: Sequence[str] = ()
) -> ToolRun:
    """`on_step` is told how many steps are done, of how many. The output holds only the tools' messages."""
    command = [find_tool("ninja"), "-C", str(build), f"-j{jobs}", *(["-v"] if verbose else []), *targets]
    messages: list[str] = []
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", env=tool_environment()
    ) as ninja:
        echoes_command = False
        for line in ninja.stdout or ():
            if verbose:
                print(line, end="", file=sys.stderr)
            if step := _STEP.match(line):
                on_step(int(step[1]), int(step[2]))
            elif not (echoes_command or line.startswith(_CHATTER)):
                messages.append(line)
            echoes_command = line.startswith("FAILED: ")
    return ToolRun(ninja.returncode == 0, "".join(messages))


def cmake_list(name: str, values: Sequence[object]) -> str:
    return f"set({name}{''.join(f' [=====[{value}]=====]' for value in values)})\n"
