"""Operators as they were in another revision, written out so that today's tools can build them."""

from collections.abc import Iterable
from pathlib import Path

from opsmath.base.files import write_tree
from opsmath.base.history import Base
from opsmath.base.paths import ROOT
from opsmath.operator.lookup import OperatorFolder


def restore(
    base: Base, formers: dict[OperatorFolder, Path], read: Iterable[Path], top: Path
) -> dict[OperatorFolder, OperatorFolder]:
    """Writes the base's operators, their neighbours, common/ and the folders of the files `read` below `top`."""
    commons = {ROOT / "common", *(folder.repository / "common" for folder in formers), *(path.parent for path in read)}
    files = base.files({*commons, *(path if path == base.top else path.parent for path in formers.values())})
    # A build takes today's common/inc, but looks in the operator's own folder first.
    inc = ROOT / "common" / "inc"
    shared = {
        path.relative_to(inc): data for name, data in files.items() if (path := base.top / name).is_relative_to(inc)
    }
    places = {folder: path.relative_to(base.top) for folder, path in formers.items()}
    beside = {str(place / name): data for place in places.values() for name, data in shared.items()}
    write_tree(top, beside | files)
    return {folder: OperatorFolder(formers[folder].name, top / place) for folder, place in places.items()}
