"""What an editor puts before a kernel's files, in place of the dispatch. It outlasts builds that fail early."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.files import write_if_changed

_HEADER, _RECORD = "kernel/prelude.h", "prelude.json"


@dataclass(frozen=True)
class Prelude:
    text: str = ""
    source: str = ""  # the kernel's
    headers: Sequence[str] = ()  # that the source includes after this text, by their real paths
    launches: bool = False  # the source has <<<>>>

    @staticmethod
    def read(folder: Path) -> "Prelude":
        return Prelude(**json.loads((folder / _RECORD).read_bytes())) if (folder / _RECORD).is_file() else Prelude()

    def write(self, folder: Path, tiling_header: str) -> None:
        write_if_changed(folder / "tiling_data.h", tiling_header)
        write_if_changed(folder / _HEADER, self.text)
        write_if_changed(folder / _RECORD, json.dumps(vars(self)))

    def flags(self, folder: Path, file: Path) -> list[str]:
        """Many headers rely on what their includer has declared, so the source goes before them.

        clangd leaves the open header itself out of it, and reports no error from a forced include.
        """
        flags = [f"-include{folder / _HEADER}"] if self.text else []
        return [*flags, f"-include{self.source}"] if os.path.realpath(file) in self.headers else flags
