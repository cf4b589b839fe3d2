"""Reading users' files, writing so that builds see only real changes, and sharing folders between processes."""

import fcntl
import io
import os
import sys
import threading
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from opsmath.base.errors import UsageError

if TYPE_CHECKING:
    from bs4 import UnicodeDammit

_SILENT_WAIT_SECONDS = 2.0


def decoded(data: bytes) -> "UnicodeDammit":
    """Any Unicode encoding with a BOM; without one, the first that fits of UTF-8, GBK and Windows-1252."""
    from bs4 import UnicodeDammit  # slow to import, and many commands read no such file

    return UnicodeDammit(data or b"\n", user_encodings=("utf-8", "gb18030", "windows-1252"))  # it misreads b""


def users_text(data: bytes) -> str:
    """With one kind of line end."""
    text = data.decode() if data and data.isascii() else decoded(data).unicode_markup
    return io.StringIO(text, newline=None).read()


def write_if_changed(path: Path, content: str | bytes) -> None:
    data = content.encode() if isinstance(content, str) else content
    if not path.is_file() or path.read_bytes() != data:
        path.parent.mkdir(parents=True, exist_ok=True)
        # Replaced, not overwritten: a running program may have the old library mapped.
        partial = _beside(path)
        partial.write_bytes(data)
        partial.replace(path)


def read_tree(folder: Path) -> dict[str, bytes]:
    """Every file below `folder`, by its relative path."""
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


def write_tree(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Make `folder` hold these files and no others, leaving unchanged ones and links to folders untouched."""
    for parent, _, names in os.walk(folder, topdown=False):
        for name in names:
            if os.path.relpath(os.path.join(parent, name), folder) not in files:
                os.unlink(os.path.join(parent, name))
        if parent != str(folder) and not os.listdir(parent):
            os.rmdir(parent)
    for name, content in files.items():
        write_if_changed(folder / name, content)


def remove_if_empty(folder: Path) -> None:
    with suppress(OSError):  # or if it is a link, which the user made
        folder.rmdir()


def link_folder(link: Path, target: Path) -> None:
    if not link.is_symlink() or link.readlink() != target:
        if link.exists() and not link.is_symlink():
            raise UsageError(f"{link} is in the way of a link that the build makes; move it elsewhere")
        link.parent.mkdir(parents=True, exist_ok=True)
        partial = _beside(link)
        partial.symlink_to(target)
        partial.replace(link)


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{threading.get_native_id()}")


def is_claimed(folder: Path) -> bool:
    """Whether `claimed` took it, so that all in it is ours."""
    return (folder / ".lock").is_file()


def claimed(folder: Path) -> AbstractContextManager[None]:
    """As `locked`, for a work folder in build/, which builds and --make_clean may empty."""
    if folder.is_dir() and any(folder.iterdir()) and not is_claimed(folder):
        raise UsageError(f"{folder} holds files that no build of ours wrote, and is needed for one; move it elsewhere")
    return locked(folder)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Create `folder` and keep other processes that lock it waiting. A long wait is announced."""
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / ".lock").open("w") as lock:
        notice = threading.Timer(_SILENT_WAIT_SECONDS, sys.stderr.write, [f"Waiting for another build in {folder}\n"])
        notice.start()
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
        finally:
            notice.cancel()
            notice.join()
        yield
