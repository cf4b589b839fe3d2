"""Finding and running the compiler, CMake and Ninja."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opsmath.errors import UsageError

MIN_GCC = 11
_CHATTER = ("ninja: Entering", "ninja: no work", "ninja: build stopped", "FAILED: ", "-- ")
_BINUTILS = ("ar", "c++filt", "ld", "nm", "objcopy")
_STEP = re.compile(r"\[(\d+)/(\d+)\] ")


@dataclass(frozen=True)
class Compiler:
    path: str
    identity: str  # differs between compilers whose output may


@cache
def find_compiler() -> Compiler:
    name = os.environ.get("CXX") or "g++"
    path = shutil.which(name)
    if path is None:
        raise UsageError(f"the C++ compiler '{name}' was not found; install g++ {MIN_GCC} or later, or set CXX")
    asked = subprocess.run([path, "-dumpfullversion", "-dumpversion"], capture_output=True, text=True, check=False)
    version = asked.stdout.strip()
    major = version.partition(".")[0]
    if not major.isdigit() or int(major) < MIN_GCC:
        raise UsageError(f"{path} has version '{version}'; g++ {MIN_GCC} or later is needed (set CXX to choose one)")
    program = Path(path).resolve()
    return Compiler(os.path.abspath(path), f"{program} {version} {program.stat().st_size} {program.stat().st_mtime}")


@cache
def find_tool(name: str) -> str:
    """A program that was installed with this package, whether or not its environment is activated."""
    path = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if path is None:
        advice = "install GNU binutils" if name in _BINUTILS else f"install it with: pip install {name}"
        raise UsageError(f"'{name}' was not found; {advice}")
    return path


def default_jobs() -> int:
    return len(os.sched_getaffinity(0))


@dataclass(frozen=True)
class ToolRun:
    succeeded: bool
    output: str


def _tool_environment() -> dict[str, str]:
    """Messages come in English, since we read them; what is meant for other programs stays out."""
    foreign = ("CXXFLAGS", "LDFLAGS", "LD_RUN_PATH", "LD_PRELOAD", "CMAKE_BUILD_TYPE", "CMAKE_TOOLCHAIN_FILE")
    kept = {name: value for name, value in os.environ.items() if name not in foreign}
    return kept | {"LC_ALL": "C", "NINJA_STATUS": "[%f/%t] "}


def run_tool(command: Sequence[str | Path], verbose: bool = False, cwd: Path | None = None) -> ToolRun:
    if verbose:
        print(shlex.join(map(str, command)), file=sys.stderr)
    result = subprocess.run(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="surrogateescape",
        env=_tool_environment(),
        cwd=cwd,
        check=False,
    )
    return ToolRun(result.returncode == 0, result.stdout)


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
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", env=_tool_environment()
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
