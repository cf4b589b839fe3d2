"""The list of changed files that -f names."""

import ast
import os
import re
from collections.abc import Iterator
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.files import users_text

MAX_BYTES = 16 << 20
MAX_LINE = 1 << 16
# What `git status --short` and `git diff --name-status` put before a path.
_STATUS = re.compile(r"^(?:[ MADRCUT?!]{1,2}|[RC]\d{3})[ \t]+")
_GIT_QUOTED = re.compile(r'"(?:[ !#-\[\]-~]|\\[0-3][0-7]{2}|\\["\\])*"')
_SEPARATORS = re.compile(r"[\s,;\N{FULLWIDTH COMMA}]+")


def _unquoted(text: str) -> str:
    if _GIT_QUOTED.fullmatch(text):
        return os.fsdecode(ast.literal_eval(f"b{text}"))
    return text.strip("\"'").replace("\\", "/")


def _paths(line: str) -> Iterator[str]:
    for part in re.split(r"\t| -> ", _STATUS.sub("", line)):
        # A space or a comma may be inside a path or between two. Taking it both ways can only select more.
        for text in dict.fromkeys([part.strip(), *_SEPARATORS.split(part)]):
            if path := _unquoted(text):
                yield path


def read_file_list(path: Path) -> list[str]:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"-f: {path} is larger than the limit of {MAX_BYTES >> 20} MiB")
    except OSError as error:
        raise UsageError(f"-f: cannot read the list of changed files: {error}") from None
    text = users_text(data)
    if text.count("\0") > len(text) // 4 + 1:  # far more than `git diff -z` puts between paths
        raise UsageError(f"-f: {path} seems to be UTF-16 without a BOM; save it as UTF-8")
    lines = [line for line in text.replace("\0", "\n").splitlines() if not line.lstrip().startswith("#")]
    if any(len(line) > MAX_LINE for line in lines):
        raise UsageError(f"-f: {path} has a line of more than {MAX_LINE} characters; write one path a line")
    return list(dict.fromkeys(name for line in lines for name in _paths(line)))
