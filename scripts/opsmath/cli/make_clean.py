"""--make_clean: remove what our builds wrote, and nothing else."""

import shutil
from pathlib import Path

from opsmath.base import outputs
from opsmath.base.files import is_claimed, locked, remove_if_empty
from opsmath.base.table import listed
from opsmath.base.workspace import Workspace
from opsmath.build import compile_commands
from opsmath.options import Options

_AREAS = ("check", "run", "sim", "simulator", "simulator-sanitized", outputs.AREA, compile_commands.AREA)


def _remove_area(area: Path) -> None:
    with locked(area):
        # The lock goes last, since it marks the folder as ours if this is cut short.
        for entry in sorted(area.iterdir(), key=lambda entry: entry.name == ".lock"):
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    remove_if_empty(area)


def run(options: Options) -> int:
    workspace = Workspace(options.workspace)
    build, output = workspace.build_dir, workspace.output_dir
    outputs.remove_written(workspace, output)
    compile_commands.remove_published(workspace)
    for area in filter(is_claimed, [*build.glob("cann/*"), *(build / name for name in _AREAS)]):
        _remove_area(area)
    if (last := workspace.last_build).is_symlink() and not last.exists():
        last.unlink()
    for folder in (build / "cann", build, options.workspace / "build", output):
        remove_if_empty(folder)

    print(f"Removed what builds wrote to {build} and {output}")
    if kept := [entry for folder in (build, output) if folder.is_dir() for entry in folder.iterdir()]:
        print(f"Kept, since no build is known to have written them: {listed(kept)}")
    return 0
