"""Which operators the gate checks."""

import dataclasses
import os
import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from opsmath.errors import UsageError
from opsmath.gate.file_list import read_file_list
from opsmath.gate.history import Base, NoHistoryError, find_base
from opsmath.lookup import OperatorFolder, find_operators, is_operator, is_searched
from opsmath.options import Options
from opsmath.staleness import source_files

# What every operator is built or checked with.
_SHARED = ("common", "sim", "cmake", "scripts", "CMakeLists.txt", ".clang-format", "pyproject.toml", "build.sh")
_NOT_OURS = {"tests", "site-packages"}  # may hold operators, but none to merge


@dataclass(frozen=True)
class Selection:
    folders: tuple[OperatorFolder, ...]
    others: tuple[OperatorFolder, ...]  # the rest of the workspace's, with which these must link
    reason: str
    base: Base | None
    no_base: str  # why there is none


def _keys(paths: Iterable[Path]) -> set[str]:
    """Lists that were written on Windows may differ in letter case."""
    return {str(path).casefold() for path in paths}


def uses(folder: OperatorFolder, names: Collection[str]) -> bool:
    """Whether it includes a file of another operator with one of these names, or lists one under DEPENDENCIES."""
    if not (choices := "|".join(re.escape(name) for name in names if name != folder.name)):
        return False
    pattern = re.compile(rf'#\s*include\s*["<](?:.*/)?(?:{choices})/|DEPENDENCIES[\w\s]*\b(?:{choices})\b')
    return any(pattern.search(Path(name).read_text(errors="replace")) for name in source_files(folder.path))


def _operators_around(paths: Iterable[Path], home: Path) -> list[OperatorFolder]:
    """Also those in other classes than math/."""

    @cache
    def owner(folder: Path) -> Path | None:
        if folder == home:
            return None
        return owner(folder.parent) or (folder if os.path.isdir(folder) and is_operator(folder) else None)

    def ours(path: Path) -> Path:
        parts = path.relative_to(home).parts
        ends = (index for index, part in enumerate(parts) if not is_searched(part) or part in _NOT_OURS)
        return home.joinpath(*parts[: next(ends, 32)])

    found = {owner(ours(path)) for path in paths if path.is_relative_to(home)}
    return [OperatorFolder(folder.name, folder.resolve()) for folder in sorted(filter(None, found))]


def _affected(
    paths: Sequence[Path], own: Sequence[OperatorFolder], options: Options
) -> tuple[list[OperatorFolder], str]:
    home = options.ops_dir or options.workspace
    candidates = list(dict.fromkeys([*own, *_operators_around(paths, home)]))
    named = _keys(paths)
    touched = named | _keys(
        {parent for folder in {path.parent for path in paths} for parent in (folder, *folder.parents)}
    )
    for root in dict.fromkeys([options.workspace, *(folder.repository for folder in own)]):
        for name in _SHARED:
            if _keys([root / name]) & touched:
                return candidates, f"{name} changed, which affects all operators"

    # git status names only the topmost folder of untracked files.
    changed = [each for each in candidates if _keys([each.path]) & touched or _keys(each.path.parents) & named]
    parts = {parent for path in paths for parent in path.parents if parent.name in ("op_host", "op_kernel")}
    gone = {part.parent for part in parts if part.is_relative_to(home) and not os.path.isdir(part)}
    removed = sorted({path.name for path in gone if not _keys([path]) & _keys(each.path for each in candidates)})
    affected = list(changed)
    while users := [
        each for each in candidates if each not in affected and uses(each, [*removed, *(one.name for one in affected)])
    ]:
        affected += users
    groups = {
        "changed": [each.name for each in changed],
        "removed": removed,
        "using those": [each.name for each in affected[len(changed) :]],
    }
    said = "; ".join(f"{title}: {', '.join(names)}" for title, names in groups.items() if names)
    return affected, said or "no operator is affected"


def _listed_paths(list_file: Path, roots: Collection[Path]) -> list[Path]:
    names = read_file_list(list_file)
    paths = list(dict.fromkeys(Path(os.path.normpath(root / name)) for name in names for root in roots))
    # Deleted files leave at least a folder behind. Without one, the list is of something else.
    tops = {root / Path(name).parts[0].lower() for name in names if Path(name).parts for root in roots}
    known = any(os.path.lexists(path) for path in paths) or any(
        top.parent != top and os.path.isdir(top) for top in tops
    )
    if names and not known:
        raise UsageError(
            f"-f: none of the paths in {list_file} is here, such as {names[0][:200]!r}; "
            "write one path a line, starting from the repository's top folder"
        )
    return paths


def select(options: Options) -> Selection:
    given = {"--ops": options.ops, "-f": options.changed_files, "--all": options.all_operators}
    if len(flags := [flag for flag, value in given.items() if value]) > 1:
        raise UsageError(f"{' and '.join(flags)} cannot be used together")
    own = find_operators(dataclasses.replace(options, ops=()))
    home = options.ops_dir or options.workspace
    base, no_base = None, ""
    try:
        base = find_base(home, options.base)
    except NoHistoryError as error:
        if options.base is not None:
            raise UsageError(f"--base: {error}") from None
        no_base = str(error)

    folders: Sequence[OperatorFolder]
    if options.ops:
        folders, reason = find_operators(options), "named by --ops"
    elif options.changed_files:
        roots = {options.workspace, Path.cwd(), *(folder.repository for folder in own), base.top if base else home}
        folders, reason = _affected(_listed_paths(options.changed_files, roots), own, options)
        reason = f"by {options.changed_files.name}, {reason}"
    elif base is None:
        folders, reason = own, "all operators" if options.all_operators else f"all operators, as {no_base}"
    elif options.all_operators:
        folders, reason = list(dict.fromkeys([*own, *_operators_around(base.changed, home)])), "all operators"
    elif not base.changed:
        folders, reason = (), f"nothing differs from {base}"
    else:
        folders, reason = _affected(base.changed, own, options)
        reason = f"against {base}, {reason}"
    names = {folder.name for folder in folders}
    others = tuple(folder for folder in own if folder.name not in names)
    return Selection(tuple(sorted(folders, key=lambda folder: folder.name)), others, reason, base, no_base)
