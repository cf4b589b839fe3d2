"""--export: folders for a merge request to ops-math."""

import dataclasses
import os
import sys
from collections.abc import Collection, Iterable
from pathlib import Path

from opsmath.build import Build, Built, Failure, build_each
from opsmath.build.report import print_failures
from opsmath.build.result import failure_of
from opsmath.build.sim import describe_folders
from opsmath.errors import OpsmathError, UsageError
from opsmath.export.cases import kit_files
from opsmath.export.folder import exported_files
from opsmath.export.licence import read_licence, with_licence
from opsmath.files import write_if_changed
from opsmath.lookup import OperatorFolder, find_operators
from opsmath.options import SOCS, Options
from opsmath.verify.reference import GOLDEN
from opsmath.verify.run import subject_of
from opsmath.verify.worker import Worker, WorkerDiedError

_LISTED = 5


def _listed(paths: Collection[Path]) -> str:
    more = f" and {len(paths) - _LISTED} more" if len(paths) > _LISTED else ""
    return ", ".join(map(str, sorted(paths)[:_LISTED])) + more


def _files_of(built: Built, build: Build, options: Options) -> dict[str, bytes]:
    described = describe_folders(options, [built.folder])[built.folder]
    if isinstance(described, OpsmathError):
        raise described
    worker = Worker(options.timeout)
    try:
        return exported_files(described, worker.run(kit_files, subject_of(built, build, options)))
    except WorkerDiedError as death:
        raise OpsmathError(f"it crashed: {death}\n{worker.output()}") from None
    finally:
        worker.stop()


def _refuse_own_sources(folders: Iterable[OperatorFolder], top: Path) -> None:
    for folder in folders:
        target = (top / folder.name).resolve()
        if target.is_relative_to(folder.path) or folder.path.is_relative_to(target):
            raise UsageError(f"{target} overlaps the sources of {folder.name}; export to another folder")


def _refuse_obstacles(paths: Collection[Path], force: bool) -> None:
    parents = {parent for path in paths for parent in path.parents}
    if no_folders := [parent for parent in parents if os.path.lexists(parent) and not parent.is_dir()]:
        raise UsageError(f"nothing was written: a folder is needed at {_listed(no_folders)}")
    if folders := [path for path in paths if path.is_dir()]:
        raise UsageError(f"nothing was written: a folder is in the way of {_listed(folders)}")
    if not force and (present := [path for path in paths if os.path.lexists(path)]):
        raise UsageError(f"nothing was written: pass --force to overwrite {_listed(present)}")


def run(options: Options) -> int:
    assert options.export
    top = options.export / "experimental" / "math"
    licence = read_licence(options.license_header) if options.license_header else None
    # The files are the same for every back end and SoC, and asking infershape on a device would need one.
    options = dataclasses.replace(options, backend="sim", soc=SOCS[0])
    folders = find_operators(options)
    _refuse_own_sources(folders, top)

    exports: dict[Path, dict[str, bytes]] = {}
    failures: list[Failure] = []
    for build in build_each(options, folders):
        failures += build.failures + build.skipped
        for built in build.built:
            try:
                exports[top / built.folder.name] = _files_of(built, build, options)
            except OpsmathError as error:
                failures.append(failure_of(built.folder, error))
    if status := print_failures(failures):
        print("Nothing was written.", file=sys.stderr)
        return status

    _refuse_obstacles([folder / name for folder, files in exports.items() for name in files], options.force)
    for folder, files in exports.items():
        for name, content in files.items():
            write_if_changed(folder / name, with_licence(name, content, licence) if licence else content)
        print(f"Exported {folder} ({len(files)} files)")
        if str(GOLDEN) not in files:
            print(f"warning: {folder.name} has no {GOLDEN}, since its op.yaml names no reference", file=sys.stderr)
        if others := {path for path in folder.rglob("*") if path.is_file()} - {folder / name for name in files}:
            print(f"warning: not part of this export, and left as they were: {_listed(others)}", file=sys.stderr)
    return 0
