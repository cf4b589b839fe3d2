"""--run: build a program that holds kernels and host code together, and run it."""

import sys
from pathlib import Path

from opsmath.base.workspace import Workspace
from opsmath.build.result import BuildError
from opsmath.build.simulator import Simulator, build_simulator
from opsmath.calling.ending import Ending
from opsmath.options import Options
from opsmath.run.compiler import Toolchain
from opsmath.run.program import build_for_device, build_program, require_sources, run_program


def built_program(options: Options, simulator: Simulator | None, counted: bool = False) -> Path:
    """For a device if there is no `simulator`."""
    build_dir = Workspace(options.workspace).build_dir
    flags = (*(f"-D{each}" for each in options.definitions), *(f"-I{each}" for each in options.include_dirs))
    try:
        if simulator is None:
            return build_for_device(options.sources, flags, options.chip, build_dir, options.verbose)
        toolchain = Toolchain(simulator, flags, optimised=not options.debug, counted=counted, verbose=options.verbose)
        return build_program(toolchain, options.sources, build_dir, options.jobs)
    except BuildError as error:
        print(error.details.rstrip(), file=sys.stderr)
        raise


def exit_status(program: Path, ending: Ending) -> int:
    if ending.fault:
        print(f"error: {program.name}: {ending.fault}", file=sys.stderr)
    elif ending.rules:
        print(f"warning: {program.name}: the sanitizer found {', '.join(ending.rules)}", file=sys.stderr)
    return int(bool(ending.fault))


def run(options: Options) -> int:
    require_sources(options.sources)
    simulator = build_simulator(options.jobs, options.verbose) if options.backend == "sim" else None
    program = built_program(options, simulator)
    ending = run_program([program, *options.program_arguments], {"OPSMATH_SIM_CHIP": options.chip})
    if simulator and not ending.launches and not ending.fault:
        print(f"warning: {program.name} launched no kernel", file=sys.stderr)
    return exit_status(program, ending)
