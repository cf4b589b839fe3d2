"""Finding and running the compiler and other tools."""

import os
import shlex
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opsmath.base.errors import UsageError

MIN_GCC = 11
_BINUTILS = ("addr2line", "ar", "c++filt", "ld", "nm", "objcopy", "objdump")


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
    # Such a program's script in bin/ only starts Python to start it, which takes longer than most of its jobs.
    own = [f"{sysconfig.get_path('platlib')}/{name.replace('-', '_')}/data/bin", sysconfig.get_path("scripts")]
    path = shutil.which(name, path=os.pathsep.join(own)) or shutil.which(name)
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


def tool_environment() -> dict[str, str]:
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
        env=tool_environment(),
        cwd=cwd,
        check=False,
    )
    return ToolRun(result.returncode == 0, result.stdout)


@cache
def compilers_headers() -> str:
    """The folder of those such as stddef.h, which libclang comes without."""
    return run_tool([find_compiler().path, "-print-file-name=include"]).output.strip()
