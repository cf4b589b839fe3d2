"""What --compare names: another operator, or the same operators in another revision."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.files import claimed
from opsmath.base.history import Base, NoHistoryError, find_revision
from opsmath.build.packages import build_each
from opsmath.build.project import short_digest
from opsmath.build.reads import reads_of_sources
from opsmath.build.request import BuildRequest
from opsmath.build.result import Build
from opsmath.build.revision import restore
from opsmath.cases.spec import Spec
from opsmath.cases.subject import Subject, subject_of
from opsmath.operator.lookup import OperatorFolder, Search, is_operator


@dataclass(frozen=True)
class Rival:
    title: str
    build: Build
    is_revision: bool

    @property
    def subject(self) -> Subject:
        (built,) = self.build.built
        if self.is_revision:  # it gets today's calls, so its own test keys do not matter
            return Subject(built.operator, Spec(), built.folder.path, self.build.tree)
        return subject_of(built, self.build.tree)


def build_rivals(name: str, folders: Sequence[OperatorFolder], request: BuildRequest) -> dict[OperatorFolder, Rival]:
    """Operators that the revision does not have are left out."""
    operator = _operator_named(name, request.search)
    try:
        revision = find_revision(folders[0].path, name)
    except NoHistoryError as reason:
        if operator is None:
            raise UsageError(
                f"--compare={name} names no operator and no operator's folder, and no revision since {reason}"
            ) from None
        (build,) = build_each(request, [operator])
        title = os.path.relpath(operator.path) if any(each.name == operator.name for each in folders) else operator.name
        return dict.fromkeys(folders, Rival(title, build, is_revision=False))
    if operator is not None:
        raise UsageError(
            f"--compare={name} names both an operator and a revision; write "
            f"--compare=./{os.path.relpath(operator.path)} or --compare={name}^0"
        )
    return _in_revision(revision, folders, request)


def _operator_named(name: str, search: Search) -> OperatorFolder | None:
    if name in search.known():
        return search.with_kernels([name])[0]
    path = Path(os.path.expanduser(name)).resolve()
    return OperatorFolder(path.name, path) if is_operator(path) else None


def _in_revision(
    revision: Base, folders: Sequence[OperatorFolder], request: BuildRequest
) -> dict[OperatorFolder, Rival]:
    formers = {folder: former for folder in folders if (former := revision.former_folder(folder.path))}
    if not formers:
        raise UsageError(f"--compare: {revision} does not have {', '.join(folder.name for folder in folders)}")
    read = {path for folder in formers for path in reads_of_sources(folder, request.chip).code}
    with claimed(area := request.build_dir / "sim"):
        restored = restore(revision, formers, read, area / "revisions" / short_digest(revision.commit, formers))
    builds = build_each(request, list(restored.values()))
    return {
        folder: Rival(str(revision), build, is_revision=True) for folder, build in zip(restored, builds, strict=True)
    }
