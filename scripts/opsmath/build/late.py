"""What a command must know of the kernels that its launches compile: whether one failed, or is under way."""

import fcntl
import pickle
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.files import write_if_changed
from opsmath.build.result import Build, failure_of

FOLDER = "on_demand"  # in a package, in place of an operator's kernels
_FAILURE, _LOCK = "failure.pickle", "compiling.lock"


@contextmanager
def compiling(folder: Path) -> Iterator[None]:
    """One process at a time."""
    with (folder / _LOCK).open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        (folder / _LOCK).touch()


def compiled_lately(tree: Path, seconds: float) -> bool:
    """Whether a kernel of the package is being compiled, or was within the last `seconds`."""
    for path in tree.glob(f"op_impl/*/*/kernel/*/*/{FOLDER}/{_LOCK}"):
        with path.open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return True
        if 0 <= time.time() - path.stat().st_mtime < seconds:
            return True
    return False


def record_failure(folder: Path, error: OpsmathError) -> None:
    write_if_changed(folder / _FAILURE, pickle.dumps(error))


def forget_failures(folder: Path) -> None:
    for path in [folder / _FAILURE, *folder.glob("*.txt")]:
        path.unlink(missing_ok=True)


def with_late_failures(build: Build) -> Build:
    """The build as it would have been reported, had the kernels that were launched since been compiled with it."""
    late = [
        failure_of(built.folder, pickle.loads(path.read_bytes()))
        for built in build.built
        for path in build.tree.glob(f"op_impl/*/*/kernel/*/{built.operator.type}/{FOLDER}/{_FAILURE}")
    ]
    return build.with_failures(late)
