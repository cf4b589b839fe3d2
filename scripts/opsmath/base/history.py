"""What git knows: another revision, what differs from it, and its files."""

import io
import os
import shutil
import subprocess
import tarfile
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from opsmath.base.errors import UsageError

_MAIN_BRANCHES = (
    *(f"refs/heads/{name}" for name in ("main", "master")),
    *(f"refs/remotes/{remote}/{name}" for remote in ("origin", "upstream") for name in ("main", "master")),
)


class NoHistoryError(Exception):
    """There is nothing to compare with; the message says why."""


def _git(folder: Path, *arguments: str) -> subprocess.CompletedProcess[bytes]:
    # In a hook these name the repository relative to another folder than ours.
    environment = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_INDEX_FILE")}
    return subprocess.run(["git", *arguments], cwd=folder, env=environment, capture_output=True, check=False)


def _answer(folder: Path, *arguments: str) -> str:
    """Empty if git has none."""
    return os.fsdecode(_git(folder, *arguments).stdout).removesuffix("\n")


@dataclass(frozen=True)
class Base:
    top: Path  # of the working tree
    commit: str
    name: str

    def __str__(self) -> str:
        return f"{self.name} ({self.commit[:10]})"

    def _output(self, *arguments: str) -> bytes:
        run = _git(self.top, "--literal-pathspecs", *arguments)
        if run.returncode != 0:
            raise UsageError(f"git {arguments[0]} failed: {os.fsdecode(run.stderr).strip()}")
        return run.stdout

    def _words(self, command: str, *arguments: str) -> list[str]:
        return os.fsdecode(self._output(command, "-z", *arguments)).split("\0")[:-1]

    @cached_property
    def changed(self) -> list[Path]:
        """Committed, staged, unstaged and untracked. A renamed file is here under both of its names."""
        names = self._words("diff", "--name-only", "--no-renames", self.commit, "--")
        return [self.top / name for name in names + self._words("ls-files", "--others", "--exclude-standard")]

    @cached_property
    def _folders(self) -> set[Path]:
        names = self._words("ls-tree", "-r", "-d", "--name-only", self.commit)
        return {self.top, *(self.top / name for name in names)}

    def former_folder(self, folder: Path) -> Path | None:
        """Where the operator in `folder` was, if it existed: there, under its name elsewhere, or renamed."""
        operators = {path.parent for path in self._folders if path.name == "op_kernel"}
        if folder in operators:
            return folder
        gone = sorted(path for path in operators if not (path / "op_kernel").is_dir())
        words = self._words("diff", "--name-status", "--find-renames=30%", "--diff-filter=R", self.commit, "--")
        sources = Counter(
            former
            for old, new in zip(words[1::3], words[2::3], strict=True)
            for former in gone
            if (self.top / old).is_relative_to(former) and (self.top / new).is_relative_to(folder)
        )
        return next(iter([path for path in gone if path.name == folder.name] + [*dict(sources.most_common(1))]), None)

    def files(self, folders: Iterable[Path]) -> dict[str, bytes]:
        """All that was in these folders, by path from the top."""
        names = [str(folder.relative_to(self.top)) for folder in folders if folder in self._folders]
        with tarfile.open(fileobj=io.BytesIO(self._output("archive", self.commit, "--", *names))) as archive:
            streams = ((entry.name, archive.extractfile(entry)) for entry in archive if entry.isfile())
            return {name: stream.read() for name, stream in streams if stream}


def _top_of(folder: Path) -> Path:
    if shutil.which("git") is None:
        raise NoHistoryError("git is not installed")
    found = _git(folder, "rev-parse", "--show-toplevel")
    if found.returncode != 0:
        said = os.fsdecode(found.stderr).partition("\n")[0]
        in_one = any((place / ".git").exists() for place in (folder, *folder.parents))
        raise NoHistoryError(f"git says '{said}'" if in_one else "this is no git repository")
    top = Path(os.fsdecode(found.stdout).removesuffix("\n"))
    if folder != top and _answer(folder, "check-ignore", str(folder)):
        raise NoHistoryError("git ignores this folder")
    if not _answer(top, "rev-parse", "--verify", "--quiet", "HEAD"):
        raise NoHistoryError("the repository has no commits")
    return top


def find_revision(folder: Path, revision: str) -> Base:
    """That very revision, of the repository that holds `folder`."""
    top = _top_of(folder)
    if not (commit := _answer(top, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")):
        raise NoHistoryError("git knows none of that name")
    if "^" in commit:  # as git prints what a range leaves out
        raise NoHistoryError("it is a range; name one commit")
    return Base(top, commit, revision)


def find_base(folder: Path, revision: str | None) -> Base:
    """Where HEAD left `revision`, or by default the main branch."""
    top = _top_of(folder)
    if revision is not None:
        if not (commit := _answer(top, "merge-base", "--end-of-options", "HEAD", revision)):
            raise NoHistoryError(f"git knows no revision '{revision}' that shares history with HEAD")
        return Base(top, commit, revision)

    branches = _answer(top, "for-each-ref", "--format=%(refname)", *_MAIN_BRANCHES).split()
    current = _answer(top, "symbolic-ref", "--quiet", "HEAD")
    # On the main branch itself, what has not been pushed is the change.
    branches = [branch for branch in branches if branch != current] or branches
    if not branches:
        raise NoHistoryError("the repository has no branch main or master; name the base with --base")
    if not (commit := _answer(top, "merge-base", "HEAD", *branches)):
        raise NoHistoryError("HEAD shares no history with the main branch; if the clone is shallow, fetch the rest")
    name = next(branch for branch in branches if _answer(top, "merge-base", "HEAD", branch) == commit)
    return Base(top, commit, name.split("/", 2)[2])
