"""--pkg: the .run package."""

import os
import platform
import shutil
import tempfile
from pathlib import Path

from opsmath.build import Build, build_operators
from opsmath.build.report import Row, print_failures, print_table, unbuilt_rows
from opsmath.options import Options
from opsmath.outputs import note_written
from opsmath.package import is_installer, write_installer
from opsmath.staleness import remembered


def package_path(options: Options) -> Path:
    suffix = "-sim" if options.backend == "sim" else ""
    return options.output_dir / f"cann-ops-math-{options.vendor_name}_linux-{platform.machine()}{suffix}.run"


def write_package(build: Build, run_file: Path, options: Options) -> None:
    files = sorted(os.path.join(top, name) for top, _, names in os.walk(build.tree, followlinks=True) for name in names)

    def write() -> tuple[None, list[str]]:
        with tempfile.TemporaryDirectory(dir=build.tree.parent) as staging:
            # The simulator is only linked into the tree, and the package needs a copy.
            tree = shutil.copytree(build.tree, Path(staging, build.tree.name), symlinks=options.backend != "sim")
            write_installer(tree, run_file, backend=options.backend, chip=options.chip)
        return None, [*files, str(run_file)]

    remembered(build.tree.parent / "installer.memo", (files, run_file, options.chip), write, run_file)


def run(options: Options) -> int:
    build = build_operators(options)
    status = print_failures(build.failures)
    run_file = package_path(options)
    if build.built:
        write_package(build, run_file, options)
        note_written([run_file], options.output_dir, options.build_dir)
        print(f"Packaged {', '.join(operator.name for operator in build.operators)}: {run_file}")
    elif is_installer(run_file):
        run_file.unlink()  # an earlier package must not pass for this build's
    rows = unbuilt_rows(build)
    if build.skipped or (rows and len(rows) + len(build.built) > 1):
        print_table(rows + [Row(operator.name, "packaged") for operator in build.operators])
    return status or int(not build.built)
