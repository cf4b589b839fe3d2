"""How a repository in CANN's layout is put together around an operator's folder."""

from functools import cached_property
from pathlib import Path

API_FOLDERS = ("op_api", "op_host/op_api")
_EXPERIMENTAL = "experimental"  # repeats the categories, for operators that are not released yet
_SHARED_HEADERS = ("inc", "include", "inc/op_api", "inc/op_host", "inc/external", "inc/common", "stub/op_api")


def root_above(folder: Path) -> Path:
    """Where includes such as "math/abs/op_api/abs.h" start."""

    def could_be(parent: Path) -> bool:
        common = parent / "common"
        return (common / "inc").is_dir() or (common.is_dir() and (parent / "cmake").is_dir())

    nearest = next(filter(could_be, folder.parents), folder.parent.parent)
    # A category may have a common/ of its own.
    return nearest.parent if nearest == folder.parent and could_be(nearest.parent) else nearest


class Repository:
    """As seen from one operator's folder."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.root = root_above(folder)

    @cached_property
    def include_roots(self) -> list[Path]:
        """Where every operator's includes may start."""
        shared = (self.root / "common" / part for part in _SHARED_HEADERS)
        return [*filter(Path.is_dir, shared), self.root]

    @cached_property
    def categories(self) -> list[Path]:
        """The operator's own first; then those of its tree, experimental or not; then the rest."""
        main, experimental = sorted(self.root.glob("[!.]*/")), sorted(self.root.glob(f"{_EXPERIMENTAL}/[!.]*/"))
        trees = experimental + main if self._folder.is_relative_to(self.root / _EXPERIMENTAL) else main + experimental
        return [path for path in dict.fromkeys([self._folder.parent, *trees]) if path.is_dir()]

    def namesakes(self, name: str) -> list[Path]:
        """The folders of this name in the categories, the nearest first."""
        return [path for category in self.categories if (path := category / name).is_dir()]

    def parts(self, *names: str) -> list[Path]:
        """The other operators' subfolders of these names, the nearest first."""
        found = (path for category in self.categories for name in names for path in sorted(category.glob(f"*/{name}")))
        return [path for path in found if not path.is_relative_to(self._folder)]
