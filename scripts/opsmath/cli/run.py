"""--run: build a program that holds kernels and host code together, and run it."""

import os
import sys
from pathlib import Path

from opsmath.base.errors import UsageError
from opsmath.base.workspace import Workspace
from opsmath.build.result import BuildError
from opsmath.build.simulator import Simulator, build_simulator, has_registers
from opsmath.calling.ending import Ending
from opsmath.chips import find_chip
from opsmath.debugger.session import require_debugger, run_in_gdb
from opsmath.options import Options
from opsmath.run.compiler import ENABLE_SIMT, Toolchain
from opsmath.run.program import build_for_device, build_program, require_sources, run_program


def built_program(options: Options, simulator: Simulator | None, counted: bool = False) -> Path:
    """For a device if there is no `simulator`."""
    workspace = Workspace(options.workspace)
    flags = (*(f"-D{each}" for each in options.definitions), *(f"-I{each}" for each in options.include_dirs))
    if options.simt:
        if not has_registers(find_chip(options.chip).soc):
            raise UsageError("--enable-simt needs --soc=ascend950")
        flags += (ENABLE_SIMT if simulator else "--enable-simt",)
    try:
        if simulator is None:
            return build_for_device(options.sources, flags, options.chip, workspace.build_dir, options.verbose)
        toolchain = Toolchain(simulator, flags, optimised=not options.debug, counted=counted, verbose=options.verbose)
        return build_program(toolchain, options.sources, workspace, options.jobs)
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
    if options.debug:
        require_debugger(options.backend)
    simulator = build_simulator(options.jobs, options.verbose, options.soc) if options.backend == "sim" else None
    program = built_program(options, simulator)
    command: list[str | Path] = [program, *options.program_arguments]
    variables = {"OPSMATH_SIM_CHIP": options.chip}
    if options.debug:
        return int(run_in_gdb(command, os.environ | variables) != 0)
    ending = run_program(command, variables)
    if simulator and not ending.launches and not ending.fault:
        print(f"warning: {program.name} launched no kernel", file=sys.stderr)
    status = exit_status(program, ending)
    if simulator and (ending.rules or ending.status < 0):
        print("Add --debug to stop there in gdb.", file=sys.stderr)
    return status
