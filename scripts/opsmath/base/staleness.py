"""Knowing when earlier work still holds, where Ninja does not run it or would misjudge it."""

import json
import os
import pickle
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from opsmath.base.files import write_if_changed
from opsmath.base.paths import PACKAGE
from opsmath.base.tools import find_tool, run_tool

_T = TypeVar("_T")
CPP_SUFFIXES = (".h", ".hh", ".hpp", ".inc", ".inl", ".tpp", ".c", ".cc", ".cpp")
SOURCE_SUFFIXES = (*CPP_SUFFIXES, ".cmake", "CMakeLists.txt")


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
            files += [os.path.join(parent, name) for name in names if name.endswith(SOURCE_SUFFIXES)]
    return sorted(files)


@contextmanager
def watching(build: Path, sources: Sequence[str]) -> Iterator[None]:
    """Around runs of Ninja, which overlooks a file replaced by an older one, and a new header that hides a namesake.

    In those cases its log is removed, so that it takes every output to be out of date.
    """
    snapshot, log, used = build / "watched.json", build / ".ninja_log", build / ".ninja_deps"
    before = json.loads(snapshot.read_bytes()) if snapshot.is_file() else {}
    now, built = _states([*before, *sources]), _state(str(log))
    if before and built and used.is_file():
        changed = (path for path, state in now.items() if state and state != before.get(path))
        suspects = [os.path.basename(path) for path in changed if path not in before or now[path][0] < built[0]]
        if any(os.fsencode(f"/{name}") in used.read_bytes() for name in suspects):
            log.unlink()
    try:
        yield
    finally:
        if _state(str(log)) != built:
            listing = run_tool([find_tool("ninja"), "-C", build, "-t", "deps"]).output
            now = _states(build / name for name in set(re.findall(r"^    (.+)", listing, re.MULTILINE))) | {
                path: now[path] for path in sources
            }
        write_if_changed(snapshot, json.dumps(now, sort_keys=True))


@cache
def _own_code() -> dict[str, list[int]]:
    return _states(sorted([*PACKAGE.rglob("*.py"), *PACKAGE.rglob("*.j2")]))


def _with_own_code(key: object) -> str:
    return repr((key, _own_code()))


class _Kept(NamedTuple):
    key: str
    result: bytes  # pickled, since another version of opsmath may lack its classes


def _unchanged(memo: Path) -> _Kept | None:
    """What `memo` holds, unless a file that it depends on has changed."""
    if not memo.is_file():
        return None
    key, states, result = pickle.loads(memo.read_bytes())
    return _Kept(key, result) if states == _states(states) else None


def remembered(
    memo: Path, key: object, work: Callable[[], tuple[_T, Iterable[Path | str]]], output: Path | None = None
) -> _T:
    """The result of `work`, which also returns the files that it read or wrote.

    It writes only below the memo's folder, and to `output`. It runs again only when one of its files, `key` or
    opsmath itself has changed.
    """
    wanted = _with_own_code(key)
    if (kept := _unchanged(memo)) and kept.key == wanted:
        result: _T = pickle.loads(kept.result)
        return result
    memo.parent.mkdir(parents=True, exist_ok=True)
    start = time.time_ns()
    result, files = work()
    states = _states(files)
    for path, state in states.items():
        if state and state[1] >= start and Path(path) != output and not Path(path).is_relative_to(memo.parent):
            states[path] = []  # saved while the work ran, which may have read it before that
    write_if_changed(memo, pickle.dumps((wanted, states, pickle.dumps(result))))
    return result


def files_are_unchanged(memo: Path) -> bool:
    """Those on which the result that `remembered` keeps in `memo` depends."""
    return _unchanged(memo) is not None


def is_remembered(memo: Path, key: object) -> bool:
    return (kept := _unchanged(memo)) is not None and kept.key == _with_own_code(key)


def files_in_depfile(depfile: Path) -> list[str]:
    return prerequisites(os.fsdecode(depfile.read_bytes()))


def prerequisites(rule: str) -> list[str]:
    """Of the rule that `g++ -M -MT x` wrote."""
    words = re.findall(r"(?:\\[ #]|[^\s])+", rule.replace("\\\n", " "))
    return [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in words[1:]]
