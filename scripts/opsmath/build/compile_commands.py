"""The workspace's compile_commands.json, from which clangd learns how to parse each file. See docs/editors.md."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

from opsmath.base.files import claimed, write_if_changed
from opsmath.base.paths import ROOT
from opsmath.base.staleness import remembered
from opsmath.base.tools import compilers_headers, find_compiler, run_tool
from opsmath.base.workspace import Workspace

AREA = "clangd"  # of the build folder
_NAME = "compile_commands.json"
_MARK = "opsmath"  # as the `output` of each entry, since clangd refuses keys that it does not know
# What decides the meaning of a source. Other options are about code generation, and many are g++'s alone.
_WITH_VALUE = ("-D", "-U", "-I", "-iquote", "-isystem", "-idirafter", "-include", "-std=")
_WARNINGS = ("-Wall", "-Wextra", "-Wno-narrowing")
_FOR_CLANG = ("-ferror-limit=0", "-Wno-unknown-attributes")  # __aicore__ stands for an attribute of g++'s
# The only language in which clang knows <<<>>>.
_AS_CUDA = ("-xcuda", "--cuda-host-only", "-nocudainc", "-nocudalib", f"--cuda-path={os.devnull}")
_VARIADIC = ("-Xclang", "-fcuda-allow-variadic-functions")  # such as printf
_LAUNCHES = f"-include{ROOT}/sim/include/opsim/editor_launches.h"

_Record = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    file: Path  # absolute
    flags: Sequence[str]  # as g++ takes them
    directory: Path  # where relative paths start, and on whose behalf the file is compiled
    launches: bool = False  # it may hold <<<>>>. The flags must then force Ascend C's qualifiers in


def add_entries(workspace: Workspace, entries: Iterable[Entry]) -> None:
    """Each replaces the earlier one for its file. Entries whose file or directory is gone are dropped."""
    area = workspace.build_dir / AREA
    with claimed(area):
        standard = _standard_headers(area)
        earlier = {each["file"]: each for each in _read(area / _NAME)}
        records = {file: each for file, each in earlier.items() if _is_current(each)}
        for entry in entries:
            file, arguments = str(entry.file), _arguments(entry, *standard)
            record = {"file": file, "directory": str(entry.directory), "arguments": arguments, "output": _MARK}
            if _is_at_home(record) or not (file in records and _is_at_home(records[file])):
                records[file] = record
        if records != earlier:
            lines = (json.dumps(records[file], ensure_ascii=False) for file in sorted(records))
            write_if_changed(area / _NAME, os.fsencode("[\n" + ",\n".join(lines) + "\n]\n"))
        if records:
            _publish((area / _NAME).read_bytes(), _published(workspace))


def remove_published(workspace: Workspace) -> None:
    if _read(_published(workspace)):
        _published(workspace).unlink(missing_ok=True)


def _published(workspace: Workspace) -> Path:
    """The copy that clangd finds by itself. Outside a checkout, another tool may have written this file."""
    return workspace.root / "build" / _NAME


def _publish(text: bytes, copy: Path) -> None:
    is_up_to_date = copy.is_file() and copy.read_bytes() == text  # far quicker than to ask whose it is
    if not is_up_to_date and (not os.path.lexists(copy) or _read(copy)):
        write_if_changed(copy, text)


def _read(database: Path) -> list[_Record]:
    """Empty unless we wrote all of it."""
    try:
        records: list[_Record] = json.loads(os.fsdecode(database.read_bytes()))
        return records if not database.is_symlink() and all(each["output"] == _MARK for each in records) else []
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _is_current(record: _Record) -> bool:
    return os.path.exists(record["file"]) and os.path.exists(record["directory"])


def _is_at_home(record: _Record) -> bool:
    """As against a header that an operator takes from elsewhere, whose owner knows better how to parse it."""
    return bool(record["file"].startswith(os.path.join(record["directory"], "")))


def _arguments(entry: Entry, library: Sequence[str], rest: Sequence[str]) -> list[str]:
    flags = [
        flag
        for previous, flag in pairwise(["", *entry.flags])
        if flag.startswith(_WITH_VALUE) or flag in _WARNINGS or previous in _WITH_VALUE
    ]
    if entry.launches:
        flags = [*_AS_CUDA, *_VARIADIC, _LAUNCHES, *flags, _LAUNCHES]
    else:
        flags.insert(0, "-xc++" if entry.file.suffix in (".c", ".cc", ".cpp") else "-xc++-header")
    return [find_compiler().path, *rest, *flags, *library, *_FOR_CLANG, str(entry.file)]


def _standard_headers(area: Path) -> tuple[list[str], list[str]]:
    """The options for g++'s C++ library, and those for the rest. clang's own guess may be another or none.

    clang's built-in headers, such as stddef.h, then come before g++'s, which serve a clangd installed without them.
    """
    compiler = find_compiler()

    def ask() -> tuple[tuple[list[str], list[str]], list[Path]]:
        report = run_tool([compiler.path, "-E", "-v", "-xc++", os.devnull]).output
        listing = report.partition("#include <...> search starts here:\n")[2].partition("End of search list.")[0]
        folders = [os.path.realpath(line.strip()) for line in listing.splitlines()]
        built_in = os.path.realpath(compilers_headers())
        at = folders.index(built_in) if built_in in folders else len(folders)
        cpp = ["-nostdinc++", *(f"-isystem{folder}" for folder in folders[:at])]
        return (cpp, [f"-idirafter{folder}" for folder in folders[at:]]), []

    return remembered(area / "standard_headers.memo", compiler, ask)
