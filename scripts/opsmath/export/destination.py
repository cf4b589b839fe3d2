"""Making sure that an export loses nothing where it is written."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.table import listed
from opsmath.operator.lookup import OperatorFolder


def refuse_own_sources(folders: Iterable[OperatorFolder], top: Path) -> None:
    for folder in folders:
        target = (top / folder.name).resolve()
        if target.is_relative_to(folder.path) or folder.path.is_relative_to(target):
            raise UsageError(f"{target} overlaps the sources of {folder.name}; export to another folder")


def refuse_obstacles(paths: Collection[Path], force: bool) -> None:
    parents = {parent for path in paths for parent in path.parents}
    if no_folders := [parent for parent in parents if os.path.lexists(parent) and not parent.is_dir()]:
        raise UsageError(f"nothing was written: a folder is needed at {listed(no_folders)}")
    if folders := [path for path in paths if path.is_dir()]:
        raise UsageError(f"nothing was written: a folder is in the way of {listed(folders)}")
    if not force and (present := [path for path in paths if os.path.lexists(path)]):
        raise UsageError(f"nothing was written: pass --force to overwrite {listed(present)}")
