"""Starting gdb."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.paths import ROOT
from opsmath.base.tools import run_tool

EXTENSION = Path(__file__).with_name("extension.py")
_SETTINGS = (
    "set auto-load python-scripts off",  # for the program itself: Python has one that gdb declines at length
    "set charset UTF-8",  # in the C locale, Python could not be told the name of a source that is not ASCII
    "set confirm off",
    "set breakpoint pending on",
    "set print thread-events off",
    "set print inferior-events off",
    "handle SIGALRM stop print nopass",
)


def require_debugger(backend: str) -> None:
    """Ask before a long build."""
    if backend != "sim":
        raise UsageError("--debug needs the simulator; add --backend=sim")
    _find_gdb()


@cache
def _find_gdb() -> str:
    gdb = shutil.which("gdb")
    if gdb is None:
        raise UsageError("--debug needs gdb, which was not found; install it, as with `apt install gdb`")
    if not (asked := run_tool([gdb, "-nx", "-batch", "-ex", "python pass"])).succeeded:
        raise UsageError(f"--debug needs a gdb that can run Python, and {gdb} says: {asked.output.strip()}")
    return gdb


def run_in_gdb(
    command: Sequence[str | Path],
    environment: Mapping[str, str],
    folders: Sequence[Path] = (),
    renamed: Mapping[str, Path] | None = None,
    cwd: Path | None = None,
) -> int:
    """Start the program, and leave gdb to the user or to standard input. Returns the program's status, if it ended.

    `environment` and `cwd` are the program's alone. Sources with relative paths are looked for in `folders`; `renamed`
    has the folders for which -ffile-prefix-map has put a name.
    """
    renamed = {"simulator": ROOT / "sim", "sim": ROOT / "sim", **(renamed or {})}
    with tempfile.TemporaryDirectory(prefix="opsmath-gdb-") as scratch:
        wrapper, settings = Path(scratch, "start.sh"), Path(scratch, "settings.gdb")
        wrapper.write_bytes(os.fsencode(_start_script(environment, cwd)))
        lines = [
            *_SETTINGS,
            f"set exec-wrapper /bin/sh {shlex.quote(str(wrapper))}",
            *(f"set substitute-path {_quoted(name)} {_quoted(folder)}" for name, folder in renamed.items()),
            *(f"directory {_quoted(folder)}" for folder in reversed(folders)),
        ]
        settings.write_bytes(os.fsencode("".join(f"{line}\n" for line in lines)))
        arguments: list[str | Path] = [_find_gdb(), "-q", "-return-child-result", "-ix", settings, "-x", EXTENSION]
        arguments += ["-ex", "set auto-load python-scripts on", "-ex", "run", "--args", *command]
        sys.stdout.flush()
        # Ctrl-C is for gdb. A handler, unlike SIG_IGN, is not passed on to it.
        usual = signal.signal(signal.SIGINT, lambda *_: None)
        try:
            return subprocess.run(arguments, env=os.environ | {"SHELL": "/bin/sh"}, check=False).returncode
        finally:
            signal.signal(signal.SIGINT, usual)


def _start_script(environment: Mapping[str, str], cwd: Path | None) -> str:
    """What the program needs preloaded must reach neither gdb nor the shell through which that starts it."""
    lines = [f"cd {shlex.quote(str(cwd))}"] if cwd else []
    lines += [f"unset {name}" for name in os.environ if name not in environment and name.isidentifier()]
    changed = {name: value for name, value in environment.items() if os.environ.get(name) != value}
    lines += [f"export {shlex.quote(f'{name}={value}')}" for name, value in changed.items()]
    return "\n".join([*lines, 'exec "$@"\n'])


def _quoted(word: str | Path) -> str:
    """As gdb splits the arguments of a command."""
    return '"' + str(word).replace("\\", "\\\\").replace('"', '\\"').replace("\n", " ") + '"'
