"""Compiling one variant of a kernel when a launch first asks for it. The simulator runs this module through SCRIPT.

For a dtype row and a key, the folder then has row<row>_key<key> with the suffix .so, or else .txt, which says why not.
"""

import hashlib
import os
import pickle
import shlex
import shutil
import signal
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from opsmath.base.errors import OpsmathError
from opsmath.base.files import link_folder, write_if_changed
from opsmath.base.paths import python_path
from opsmath.base.staleness import files_are_unchanged, remembered
from opsmath.base.tools import find_compiler, run_tool
from opsmath.build.counting import compile_counted
from opsmath.build.device_subset import require_device_subset
from opsmath.build.diagnose import explain
from opsmath.build.dispatch import CUBE_PREFIX, NEEDS_CUBE, Dispatcher, NoVariantError
from opsmath.build.kernel_flags import CUBE_SIDE
from opsmath.build.late import compiling, forget_failures, record_failure
from opsmath.build.simulator import CUBE_LIBRARY, prepare_cube

SCRIPT = "compile.sh"
_PLAN, _PLAN_MEMO = "plan.pickle", "plan.memo"


@dataclass(frozen=True)
class Plan:
    name: str
    dispatcher: Dispatcher
    flags: tuple[str, ...]  # to compile and link a library
    counted: bool  # see counting.py


def prepare(work: Path, key: object, plan: Callable[[], tuple[Plan, Iterable[str]]]) -> Path:
    """The folder into which launches compile. `plan` also returns the files on which all variants depend.

    After any change it is a new folder, so that the host code of an older build never meets a newer kernel.
    """

    def start_afresh() -> tuple[Path, list[str | Path]]:
        shutil.rmtree(work, ignore_errors=True)
        planned, files = plan()
        work.mkdir(exist_ok=True)
        folder = Path(tempfile.mkdtemp(dir=work))
        folder.chmod(work.stat().st_mode)
        (folder / _PLAN).write_bytes(pickle.dumps(planned))
        (folder / SCRIPT).write_bytes(_script(folder))
        return folder, [*files, folder / _PLAN]

    if not all(map(files_are_unchanged, work.glob("*/*.memo"))):  # a variant may include more than the others
        shutil.rmtree(work)
    folder = remembered(work / _PLAN_MEMO, (key, sys.executable), start_afresh)
    forget_failures(folder)
    return folder


def _script(folder: Path) -> bytes:
    environment = [f"PYTHONPATH={python_path(os.environ.get('PYTHONPATH'))}", f"CXX={find_compiler().path}"]
    command = shlex.join(["env", *environment, sys.executable, "-m", __name__, str(folder)])
    return os.fsencode(f'cd {shlex.quote(str(folder))} && exec {command} "$@"\n')


def _compile(plan: Plan, folder: Path, row: int, key: int) -> Path:
    """Variants with the same text share a library."""
    prober, sources = plan.dispatcher.prober, plan.dispatcher.one_variant(row, key)

    def run_compiler(*arguments: str | Path) -> None:
        run = run_tool([find_compiler().path, *arguments], prober.verbose)
        if not run.succeeded:
            raise explain(run.output, prober.simulator.home, soc=prober.simulator.soc)

    name = hashlib.sha256(repr(sources).encode()).hexdigest()[:16]
    library = folder / name / "kernel.so"
    if not library.is_file():
        print(f"Compiling the kernel of {plan.name} for dtype row {row} and tiling key {key}", file=sys.stderr)
        for path, text in sources.items():
            write_if_changed(folder / name / path, text)
        units = [folder / name / path for path in sources if path.endswith(".cpp")]
        partial = library.with_suffix(".partial")
        ours = (prober.simulator.home.parent, folder)
        # The rpath is for its SoC's library.
        flags: tuple[str, ...] = (*plan.flags, "-Xlinker", "-rpath", "-Xlinker", str(prober.simulator.lib))

        def build(units: Sequence[Path], flags: Sequence[str], output: Path) -> None:
            if plan.counted:
                compile_counted(units, flags, output, ours, run_compiler)
            else:
                run_compiler(*units, *flags, "-o", output)

        links: list[str] = []
        if NEEDS_CUBE in sources:
            prepare_cube(prober.simulator)
            header = f"-include{prober.simulator.precompiled}/"
            cube_flags = [f"{header}cube_kernel.h" if flag == f"{header}kernel.h" else flag for flag in plan.flags]
            cube_flags += CUBE_SIDE, "-c"
            cube_units = [unit for unit in units if unit.name.startswith(CUBE_PREFIX)]
            for unit in cube_units:
                build([unit], cube_flags, unit.with_suffix(".o"))
                links += "-Xlinker", str(unit.with_suffix(".o"))
                units.remove(unit)
            flags += (f"-l{CUBE_LIBRARY}",)
        build(units, [*links, *flags], partial)
        require_device_subset(library.parent.glob("*.ssa"), ours)
        partial.replace(library)
    return library


def _provide(folder: Path, row: int, key: int, link: Path) -> None:
    plan: Plan = pickle.loads((folder / _PLAN).read_bytes())

    def require_same_sources() -> None:
        if not all(map(files_are_unchanged, [folder.parent / _PLAN_MEMO, *folder.glob("*.memo")])):
            raise NoVariantError(f"the sources of {plan.name} have changed since this build; build it again")

    require_same_sources()
    library = remembered(
        link.with_suffix(".memo"), None, lambda: (_compile(plan, folder, row, key), plan.dispatcher.prober.files_read)
    )
    require_same_sources()
    link_folder(link, library)


def main(folder: Path, row: int, key: int) -> None:
    link = folder / f"row{row}_key{key}.so"
    with compiling(folder):
        try:
            _provide(folder, row, key, link)
        except OpsmathError as error:
            refused = isinstance(error, NoVariantError)
            if not refused:
                record_failure(folder, error)
            write_if_changed(
                link.with_suffix(".txt"), str(error) if refused else f"its kernel does not compile: {error}"
            )


if __name__ == "__main__":
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if the program ignores it, every compilation would seem to pass
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
