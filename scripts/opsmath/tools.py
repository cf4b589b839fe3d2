"""Finding and running the compiler, CMake and Ninja."""

import os
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from opsmath.errors import OpsmathError, UsageError

MIN_GCC = 11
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
    return Compiler(path, f"{Path(path).resolve()} {version}")


def find_tool(name: str) -> str:
    """A program that was installed with this package, whether or not its environment is activated."""
    path = shutil.which(name, path=sysconfig.get_path("scripts")) or shutil.which(name)
    if path is None:
        raise UsageError(f"'{name}' was not found; install it with: pip install {name}")
    return path


def default_jobs() -> int:
    return len(os.sched_getaffinity(0))


def configure(source: Path, build: Path, definitions: dict[str, str]) -> None:
    """Configure a CMake project for Ninja, unless it already is configured this way."""
    command = [find_tool("cmake"), "-S", str(source), "-B", str(build), "-G", "Ninja"]
    tools = {"CMAKE_MAKE_PROGRAM": find_tool("ninja"), "CMAKE_CXX_COMPILER": find_compiler().path}
    command += [f"-D{key}={value}" for key, value in (tools | definitions).items()]
    stamp = build / "configured-with"
    wanted = "\n".join([*command, find_compiler().identity])
    if stamp.is_file() and stamp.read_text() == wanted:
        return
    shutil.rmtree(build, ignore_errors=True)
    result = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if result.returncode != 0:
        raise OpsmathError(f"CMake failed:\n{result.stdout}")
    stamp.write_text(wanted)


@dataclass(frozen=True)
class NinjaRun:
    succeeded: bool
    output: str  # the compiler's messages


def run_ninja(build: Path, title: str, jobs: int, verbose: bool = False, arguments: Sequence[str] = ()) -> NinjaRun:
    """Build, showing a bar on a terminal and a line for every tenth of a long build elsewhere."""
    command = [find_tool("ninja"), "-C", str(build), f"-j{jobs}", *(["-v"] if verbose else []), *arguments]
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    messages: list[str] = []
    with (
        Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            errors="replace",
            env=os.environ | {"NINJA_STATUS": "[%f/%t] "},
        ) as ninja,
    ):
        task = progress.add_task(title, total=None, visible=False)
        for line in ninja.stdout or ():
            step = _STEP.match(line)
            if verbose:
                console.print(line, end="")
            if step:
                done, total = int(step[1]), int(step[2])
                progress.update(task, completed=done, total=total, visible=True)
                if not console.is_terminal and total >= 10 and done * 10 // total > (done - 1) * 10 // total:
                    console.print(f"{title}: {done}/{total}")
            elif not line.startswith(("ninja: Entering", "ninja: no work", "ninja: build stopped")):
                messages.append(line)
    return NinjaRun(ninja.returncode == 0, "".join(messages))
