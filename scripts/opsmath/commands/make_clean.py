"""--make_clean: remove what builds have left."""

import shutil
from contextlib import suppress

from opsmath.files import locked
from opsmath.options import Options


def run(options: Options) -> int:
    # Emptied first, since either folder may be a link to another disk.
    with locked(options.build_dir / "sim"):
        for folder in (options.build_dir, options.output_dir):
            for entry in list(folder.iterdir()) if folder.is_dir() else ():
                if entry.is_dir() and not entry.is_symlink():
                    shutil.rmtree(entry)
                else:
                    entry.unlink()
    for folder in (options.build_dir, options.workspace / "build", options.output_dir):
        with suppress(OSError):
            folder.rmdir()
    print(f"Removed {options.build_dir} and {options.output_dir}")
    return 0
