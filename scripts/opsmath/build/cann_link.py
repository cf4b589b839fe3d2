"""Runs in place of each link command of the toolkit's build, to keep the operators' symbols apart.

The arguments are the staging area, with a folder for each operator, and then the command.
"""

import subprocess
import sys
import tempfile
from pathlib import Path

from opsmath.build.isolate import Part, isolate
from opsmath.build.result import BuildError

DEPENDENCIES = "dependencies.txt"  # in each folder: their types, in lower case


def link(staged: Path, command: list[str]) -> int:
    folders = sorted(path for path in staged.iterdir() if path.is_dir())
    with tempfile.TemporaryDirectory(dir=staged.parent) as work:
        parts = []
        for folder in folders:
            # CMake names an object after the path of its source.
            if files := tuple(
                word for word in command if word.endswith(".o") and f"/{staged.name}/{folder.name}/" in word
            ):
                needed = (folder / DEPENDENCIES).read_text().split()
                parts.append(Part(folder.name.lower(), files, Path(work, folder.name), tuple(needed)))
        try:
            isolated = isolate(parts)
        except BuildError as error:
            sys.stderr.write(error.details)
            return 1
        replaced: dict[str, tuple[str, ...]] = {path: () for part in parts for path in part.files}
        replaced |= {part.files[0]: isolated[part.name] for part in parts}
        return subprocess.call([new for word in command for new in replaced.get(word, [word])])


if __name__ == "__main__":
    sys.exit(link(Path(sys.argv[1]), sys.argv[2:]))
