"""Finding operator folders."""

import difflib
import os
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from opsmath.errors import UsageError
from opsmath.options import Options
from opsmath.paths import ROOT

SHIPPED = ROOT / "math"
_NEVER_SEARCHED = {"build", "build_out", "third_party", "node_modules", "__pycache__"}


@dataclass(frozen=True)
class OperatorFolder:
    name: str
    path: Path

    @property
    def shipped(self) -> bool:
        return self.path.parent == SHIPPED

    @property
    def repository(self) -> Path:
        """The folder from which the operator's includes such as "math/abs/op_api/abs.h" start."""
        roots = (parent for parent in self.path.parents if (parent / "common" / "inc").is_dir())
        return next(roots, self.path.parent.parent)


def _is_operator(folder: Path) -> bool:
    return any(any((folder / part).rglob("*.cpp")) for part in ("op_host", "op_kernel"))


def _walk(top: Path) -> Iterator[OperatorFolder]:
    seen = set()
    for name, children, _ in os.walk(top, followlinks=True):
        folder, real = Path(name), os.path.realpath(name)
        if real in seen:
            children.clear()
        elif {"op_host", "op_kernel"} & set(children) and _is_operator(folder):
            children.clear()
            yield OperatorFolder(folder.name, Path(real))
        seen.add(real)
        children[:] = sorted(child for child in children if child[0] != "." and child not in _NEVER_SEARCHED)


def operators_under(top: Path) -> dict[str, OperatorFolder]:
    """At any depth, `top` itself included. Of two with one name, the first in alphabetical order of paths."""
    found: dict[str, OperatorFolder] = {}
    for folder in _walk(top):
        found.setdefault(folder.name, folder)
    return found


def _places(options: Options) -> list[dict[str, OperatorFolder]]:
    places = [operators_under(top) for top in dict.fromkeys((options.workspace / "math", SHIPPED))]
    if options.ops_dir is None:
        return places
    if not options.ops_dir.is_dir():
        raise UsageError(f"--ops-dir: {options.ops_dir} is not a folder")
    if not (given := operators_under(options.ops_dir)):
        raise UsageError(f"--ops-dir: {options.ops_dir} holds no operator (a folder with op_host/ and op_kernel/)")
    return [given, *places]


def known_operators(options: Options) -> dict[str, OperatorFolder]:
    """Under --ops-dir, in ./math, and shipped with this package; the first of a name wins."""
    return {name: folder for place in reversed(_places(options)) for name, folder in place.items()}


def find_operators(options: Options) -> tuple[OperatorFolder, ...]:
    """Those that --ops names, or else all in the first place that has any; sorted by name."""
    if not options.ops:
        place: dict[str, OperatorFolder] = next(filter(None, _places(options)), {})
        return tuple(place[name] for name in sorted(place))
    known = known_operators(options)
    for name in options.ops:
        if name not in known:
            close = difflib.get_close_matches(name.lower(), known, n=3)
            listed = ", ".join(sorted(known)[:12]) + (", ..." if len(known) > 12 else "")
            hint = f"did you mean {' or '.join(close)}?" if close else f"there are {listed}"
            raise UsageError(f"unknown operator {name!r}; {hint}")
    return tuple(known[name] for name in sorted(options.ops))
