"""The record of what we wrote to build_out/, where users keep files of their own too."""

import hashlib
import itertools
import json
import os
from collections.abc import Iterable
from pathlib import Path

from opsmath.base.files import claimed, remove_if_empty, write_if_changed
from opsmath.base.workspace import Workspace

AREA = "outputs"  # of the build folder


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.is_file() and not path.is_symlink() else ""


def _read(build_dir: Path) -> dict[str, str]:
    ledger = build_dir / AREA / "written.json"
    digests: dict[str, str] = json.loads(ledger.read_bytes()) if ledger.is_file() else {}
    return digests


def note_written(paths: Iterable[Path], workspace: Workspace) -> None:
    output_dir, build_dir = workspace.output_dir, workspace.build_dir
    with claimed(build_dir / AREA):
        digests = _read(build_dir) | {str(path.relative_to(output_dir)): _digest(path) for path in paths}
        write_if_changed(build_dir / AREA / "written.json", json.dumps(digests))


def set_aside(path: Path) -> Path:
    """Another's file that is in the way. Returns its new name."""
    names = (path.with_name(f"{path.name}.kept-{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def written_files(workspace: Workspace) -> list[Path]:
    """Those that are still as we left them."""
    output_dir, digests = workspace.output_dir, _read(workspace.build_dir).items()
    return [output_dir / name for name, digest in digests if digest and _digest(output_dir / name) == digest]


def remove_written(workspace: Workspace, below: Path) -> None:
    """And the folders that this leaves empty."""
    for path in written_files(workspace):
        if path.is_relative_to(below):
            path.unlink()
            for parent in path.relative_to(workspace.output_dir).parents:
                remove_if_empty(workspace.output_dir / parent)
