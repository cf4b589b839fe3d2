"""--export: folders for a merge request to ops-math."""

import dataclasses
import sys
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.files import write_if_changed
from opsmath.base.table import listed
from opsmath.build.packages import build_each
from opsmath.build.report import print_failures, print_replacements
from opsmath.build.request import build_request
from opsmath.build.result import Failure, failure_of
from opsmath.cases.reference import GOLDEN
from opsmath.chips import simulated_soc
from opsmath.export.destination import refuse_obstacles, refuse_own_sources
from opsmath.export.folder import files_of
from opsmath.export.licence import read_licence, with_licence
from opsmath.options import Options


def run(options: Options) -> int:
    assert options.export
    top = options.export / "experimental" / "math"
    licence = read_licence(options.license_header) if options.license_header else None
    # The files are the same for every back end and SoC, and asking infershape on a device would need one.
    request = dataclasses.replace(build_request(options).only_for(simulated_soc(options.soc)), backend="sim")
    folders = request.search.with_kernels(options.ops)
    refuse_own_sources(folders, top)

    exports: dict[Path, dict[str, bytes]] = {}
    failures: list[Failure] = []
    for build in build_each(request, folders):
        print_replacements(build)
        failures += build.failures + build.skipped
        for built in build.built:
            try:
                exports[top / built.folder.name] = files_of(built, build.tree, request, options.timeout)
            except OpsmathError as error:
                failures.append(failure_of(built.folder, error))
    if status := print_failures(failures):
        print("Nothing was written.", file=sys.stderr)
        return status

    refuse_obstacles([folder / name for folder, files in exports.items() for name in files], options.force)
    for folder, files in exports.items():
        for name, content in files.items():
            write_if_changed(folder / name, with_licence(name, content, licence) if licence else content)
        print(f"Exported {folder} ({len(files)} files)")
        if str(GOLDEN) not in files:
            print(f"warning: {folder.name} has no {GOLDEN}, since its op.yaml names no reference", file=sys.stderr)
        if others := {path for path in folder.rglob("*") if path.is_file()} - {folder / name for name in files}:
            print(f"warning: not part of this export, and left as they were: {listed(others)}", file=sys.stderr)
    return 0
