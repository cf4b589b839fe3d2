"""Which operators the gate checks."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.history import Base, NoHistoryError, find_base
from opsmath.build.operator import OtherSocError
from opsmath.build.reads import reads_of
from opsmath.build.request import BuildRequest
from opsmath.build.sim import describe_folders
from opsmath.chips import DEFAULT_SOC
from opsmath.gate.changes import NOT_OURS, Changes, keys, with_parents
from opsmath.gate.file_list import read_file_list
from opsmath.operator.lookup import OperatorFolder, is_operator, is_searched, walk_operators

# What every operator is built or checked with.
_SHARED = ("common", "sim", "cmake", "scripts", "CMakeLists.txt", ".clang-format", "pyproject.toml", "build.sh")


@dataclass(frozen=True)
class Scope:
    """Which operators were asked for. With none of these, those that differ from the main branch."""

    ops: tuple[str, ...] = ()
    changed_files: Path | None = None
    all_operators: bool = False
    base: str | None = None


@dataclass(frozen=True)
class Selection:
    folders: tuple[OperatorFolder, ...]
    others: tuple[OperatorFolder, ...]  # the rest of the workspace's, with which these must link
    reason: str
    base: Base | None
    no_base: str  # why there is none


def _operators_around(paths: Iterable[Path], home: Path) -> list[OperatorFolder]:
    """Also those in other classes than math/."""

    @cache
    def owner(folder: Path) -> Path | None:
        if folder == home:
            return None
        return owner(folder.parent) or (folder if os.path.isdir(folder) and is_operator(folder) else None)

    def ours(path: Path) -> Path:
        parts = path.relative_to(home).parts
        ends = (index for index, part in enumerate(parts) if not is_searched(part) or part in NOT_OURS)
        return home.joinpath(*parts[: next(ends, 32)])

    found = {owner(ours(path)) for path in paths if path.is_relative_to(home)}
    return [OperatorFolder(folder.name, folder.resolve()) for folder in sorted(filter(None, found))]


def by_soc(folders: Sequence[OperatorFolder], request: BuildRequest) -> dict[str, list[OperatorFolder]]:
    """Those that declare each of the request's SoCs. One that declares none is the first SoC's, and fails there."""
    if len(request.socs) == 1 or not folders:
        return {request.soc: list(folders)}
    outcomes = {soc: describe_folders(request.only_for(soc), folders) for soc in request.socs}
    declared = {
        soc: [folder for folder, outcome in described.items() if not isinstance(outcome, OtherSocError)]
        for soc, described in outcomes.items()
    }
    declared[request.soc] += [folder for folder in folders if not any(folder in each for each in declared.values())]
    return declared


def _left_to_the_default(folders: Sequence[OperatorFolder], request: BuildRequest) -> list[OperatorFolder]:
    """Those that declare none of the request's SoCs, but the one that a plain --check tries."""
    if DEFAULT_SOC in request.socs or not folders:
        return []
    declared = by_soc(folders, replace(request, socs=(DEFAULT_SOC, *request.socs)))
    return [each for each in declared.pop(DEFAULT_SOC) if not any(each in group for group in declared.values())]


def _users(
    changes: Changes,
    unchanged: Sequence[OperatorFolder],
    names: Collection[str],
    request: BuildRequest,
) -> tuple[list[OperatorFolder], list[OperatorFolder]]:
    """Those that use the changed files or the operators with these `names`, and those of which that is unknown."""
    if not changes.paths:
        return [], []
    on_socs = [reads_of(folders, request.only_for(soc)) for soc, folders in by_soc(unchanged, request).items()]
    reads = {each: [found[each] for found in on_socs if each in found] for each in unchanged}
    users = [each for each in unchanged if any(changes.are_used_by(each, read) for read in reads[each])]
    while more := [
        each
        for each in unchanged
        if each not in users
        and any({*names, *(one.name for one in users)} & read.operators_named for read in reads[each])
    ]:
        users += more
    rest = (each for each in unchanged if each not in users)
    return users, [each for each in rest if any(changes.may_be_used_by(each, read) for read in reads[each])]


def _affected(
    paths: Sequence[Path], own: Sequence[OperatorFolder], request: BuildRequest
) -> tuple[list[OperatorFolder], str]:
    home = request.search.ops_dir or request.search.workspace
    candidates = list(dict.fromkeys([*own, *_operators_around(paths, home)]))
    named, touched = keys(paths), keys(with_parents(paths))
    for root in dict.fromkeys([request.search.workspace, *(folder.repository for folder in own)]):
        for name in _SHARED:
            if keys([root / name]) & touched:
                return candidates, f"{name} changed, which affects all operators"

    everywhere = _operators_around((folder.path for folder in walk_operators(home)), home)
    candidates = list(dict.fromkeys([*candidates, *everywhere]))
    # git status names only the topmost folder of untracked files.
    changed = [each for each in candidates if keys([each.path]) & touched or keys(each.path.parents) & named]
    parts = {parent for path in paths for parent in path.parents if parent.name in ("op_host", "op_kernel")}
    gone = {part.parent for part in parts if part.is_relative_to(home) and not os.path.isdir(part)}
    removed = sorted({path.name for path in gone if not keys([path]) & keys(each.path for each in candidates)})
    unchanged = [each for each in candidates if each not in changed]
    names = [*removed, *(each.name for each in changed)]
    users, unknown = _users(Changes(paths, candidates, home), unchanged, names, request)
    groups = {
        "changed": [each.name for each in changed],
        "removed": removed,
        "using those" if names else "using the changed files": [each.name for each in users],
        "perhaps affected": [each.name for each in unknown],
    }
    said = "; ".join(f"{title}: {', '.join(names)}" for title, names in groups.items() if names)
    return changed + users + unknown, said or "no operator is affected"


def _listed_paths(list_file: Path, roots: Collection[Path]) -> list[Path]:
    names = read_file_list(list_file)
    meanings = ([Path(os.path.normpath(root / name)) for root in roots] for name in names)
    paths = list(dict.fromkeys(path for each in meanings for path in list(filter(os.path.lexists, each)) or each))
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


def select(scope: Scope, request: BuildRequest) -> Selection:
    given = {"--ops": scope.ops, "-f": scope.changed_files, "--all": scope.all_operators}
    if len(flags := [flag for flag, value in given.items() if value]) > 1:
        raise UsageError(f"{' and '.join(flags)} cannot be used together")
    own = request.search.with_kernels()
    home = request.search.ops_dir or request.search.workspace
    base, no_base = None, ""
    try:
        base = find_base(home, scope.base)
    except NoHistoryError as error:
        if scope.base is not None:
            raise UsageError(f"--base: {error}") from None
        no_base = str(error)

    folders: Sequence[OperatorFolder]
    if scope.ops:
        folders, reason = request.search.with_kernels(scope.ops), "named by --ops"
    elif scope.changed_files:
        roots = {
            request.search.workspace,
            Path.cwd(),
            *(folder.repository for folder in own),
            base.top if base else home,
        }
        folders, reason = _affected(_listed_paths(scope.changed_files, roots), own, request)
        reason = f"by {scope.changed_files.name}, {reason}"
    elif base is None:
        folders, reason = own, "all operators" if scope.all_operators else f"all operators, as {no_base}"
    elif scope.all_operators:
        folders, reason = list(dict.fromkeys([*own, *_operators_around(base.changed, home)])), "all operators"
    elif not base.changed:
        folders, reason = (), f"nothing differs from {base}"
    else:
        folders, reason = _affected(base.changed, own, request)
        reason = f"against {base}, {reason}"
    if not scope.ops and (left := _left_to_the_default(folders, request)):
        folders = [folder for folder in folders if folder not in left]
        reason += f"; left out, as they are for {DEFAULT_SOC}: {', '.join(folder.name for folder in left)}"
    names = {folder.name for folder in folders}
    others = tuple(folder for folder in own if folder.name not in names)
    return Selection(tuple(sorted(folders, key=lambda folder: folder.name)), others, reason, base, no_base)
