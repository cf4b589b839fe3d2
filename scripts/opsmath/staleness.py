"""Knowing when earlier work still holds, where Ninja does not run it or would misjudge it."""

import json
import os
import pickle
import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import TypeVar

from opsmath.files import write_if_changed

_T = TypeVar("_T")
_SOURCE_SUFFIXES = (".h", ".hh", ".hpp", ".inc", ".inl", ".tpp", ".c", ".cc", ".cpp", ".cmake", "CMakeLists.txt")


def _state(path: str) -> list[int]:
    """Differs after any write or replacement, also one that keeps the time of modification. Empty for no file."""
    try:
        status = os.stat(path)
    except OSError:
        return []
    return [status.st_mtime_ns, status.st_ctime_ns, status.st_size]


def _states(paths: Iterable[Path | str]) -> dict[str, list[int]]:
    return {str(path): _state(str(path)) for path in paths}


def source_files(*folders: Path) -> list[str]:
    files = []
    for folder in folders:
        for parent, children, names in os.walk(folder, followlinks=True):
            above = Path(parent).resolve()
            children[:] = [
                child
                for child in children
                if child[0] != "."
                and child not in ("build", "build_out", "tests")
                and not above.is_relative_to((above / child).resolve())
            ]
            files += [os.path.join(parent, name) for name in names if name.endswith(_SOURCE_SUFFIXES)]
    return sorted(files)


def rebuild_if_ninja_would_miss(build: Path, files: Iterable[str]) -> None:
    """Ninja overlooks a source that was replaced by an older one, and a new header that hides one of its name.

    Without its log it takes every output, build.ninja included, to be out of date.
    """
    snapshot, log, dependencies = build / "sources.json", build / ".ninja_log", build / ".ninja_deps"
    now = _states(files)
    if snapshot.is_file() and log.is_file() and dependencies.is_file():
        before, built_at = json.loads(snapshot.read_bytes()), log.stat().st_mtime_ns
        suspects = [
            path
            for path, state in now.items()
            if state and state != before.get(path) and (path not in before or state[0] < built_at)
        ]
        used = dependencies.read_bytes() if suspects else b""
        if any(os.fsencode(f"/{os.path.basename(path)}") in used for path in suspects):
            log.unlink()
    write_if_changed(snapshot, json.dumps(now))


@cache
def _own_code() -> dict[str, list[int]]:
    package = Path(__file__).parent
    return _states(sorted([*package.rglob("*.py"), *package.rglob("*.j2")]))


def remembered(memo: Path, key: object, work: Callable[[], tuple[_T, Iterable[Path | str]]]) -> _T:
    """The result of `work`, which also returns the files that it read or wrote.

    It runs again only when one of those, `key` or opsmath itself has changed.
    """
    wanted = repr((key, _own_code()))
    if memo.is_file():
        known, states, pickled = pickle.loads(memo.read_bytes())
        if known == wanted and states == _states(states):
            result: _T = pickle.loads(pickled)
            return result
    result, files = work()
    write_if_changed(memo, pickle.dumps((wanted, _states(files), pickle.dumps(result))))
    return result


def files_in_depfile(depfile: Path) -> list[str]:
    """The prerequisites that `g++ -MD -MT x` wrote."""
    words = re.findall(r"(?:\\[ #]|[^\s])+", os.fsdecode(depfile.read_bytes()).replace("\\\n", " "))
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words[1:]]
