"""--pkg: the .run package."""

import sys

from opsmath.base.outputs import note_written, set_aside
from opsmath.base.table import Row, print_table
from opsmath.base.workspace import Workspace
from opsmath.build import build_operators
from opsmath.build.report import print_failures, print_replacements, unbuilt_rows
from opsmath.options import Options
from opsmath.package import is_installer
from opsmath.package.run_file import package_name, write_package


def run(options: Options) -> int:
    build = build_operators(options)
    print_replacements(build)
    status = print_failures(build.failures)
    workspace = Workspace(options.workspace)
    run_file = workspace.output_dir / package_name(options.vendor_name, options.backend)
    if build.built:
        if run_file.exists() and not is_installer(run_file):
            print(f"warning: {run_file} was not ours, and is kept as {set_aside(run_file)}", file=sys.stderr)
        write_package(build, run_file)
        note_written([run_file], workspace)
        print(f"Packaged {', '.join(operator.name for operator in build.operators)}: {run_file}")
    elif is_installer(run_file):
        run_file.unlink()  # an earlier package must not pass for this build's
    rows = unbuilt_rows(build)
    if build.skipped or (rows and len(rows) + len(build.built) > 1):
        print_table(rows + [Row(operator.name, "packaged") for operator in build.operators])
    return status or int(not build.built)
