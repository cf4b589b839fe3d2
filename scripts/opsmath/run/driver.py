"""The command `bisheng` that --env provides: it takes the device compiler's arguments, and builds for the simulator."""

import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from opsmath.base.errors import OpsmathError, UsageError
from opsmath.base.tools import find_tool, run_tool
from opsmath.base.version import VERSION
from opsmath.build.result import BuildError
from opsmath.build.simulator import Simulator, build_simulator, has_registers
from opsmath.chips import DEFAULT_CHIP, DEFAULT_CHIPS, Chip, find_chip
from opsmath.run.compiler import ENABLE_SIMT, HOST_SUFFIXES, Toolchain
from opsmath.run.rewrite import LaunchStyle

_ABOUT = f"opsmath {VERSION} in place of bisheng: it builds programs for the simulator, and none for a device"
_WITH_VALUE = {
    *("-o", "-x", "-I", "-D", "-U", "-L", "-l", "-isystem", "-iquote", "-idirafter", "-include", "-Xlinker"),
    *("-MF", "-MT", "-MQ", "--npu-arch", "--npu-soc", "-mllvm", "-Xclang", "-z"),
}
_FOR_LINKER = ("-l", "-L", "-Wl,", "-Xlinker", "-z", "-rdynamic", "-static-lib", "-pie", "-no-pie")
# They steer the device's code generation or the vendor's own checkers, or would blind ours.
_WITHOUT_EFFECT = (
    *("--cce-", "--sanitizer", "--run-mode", "-mllvm", "-Xclang", "-forward-options-to-host-compiler"),
    *("-O", "-g", "-flto", "-fomit-frame-pointer", "-Werror"),
)


@dataclass
class _Request:
    """What the arguments ask for."""

    stage: str = "program"  # or objects, static, launchers
    output: Path | None = None
    inputs: list[str | Path] = field(default_factory=list)  # sources as paths, in their order among the linker's
    with_kernels: set[Path] = field(default_factory=set)
    flags: list[str] = field(default_factory=list)
    dependency_flags: list[str] = field(default_factory=list)
    chips: list[Chip] = field(default_factory=list)  # that were named
    simt: bool = False
    auto_sync: bool = True
    optimised: bool = True
    in_library: bool = False  # of ascendc_library
    headers: Path = Path()
    verbose: bool = False

    @property
    def sources(self) -> list[Path]:
        return [each for each in self.inputs if isinstance(each, Path)]

    @property
    def style(self) -> LaunchStyle:
        defined = {flag[2:].partition("=")[0] for flag in self.flags if flag.startswith("-D")}
        has_workspace = self.in_library and "HAVE_WORKSPACE" in defined
        return LaunchStyle(self.auto_sync, has_workspace * (1 + ("HAVE_TILING" in defined)), self.in_library)


def _chip_named(option: str, value: str) -> Chip:
    """--npu-soc names a chip, or a SoC and with it the default one."""
    defaults = list(map(find_chip, DEFAULT_CHIPS.values()))
    for chip in defaults:
        if value == chip.npu_arch if option == "--npu-arch" else value.lower() == chip.soc:
            return chip
        if option == "--npu-soc" and value.lower().startswith(chip.soc):
            return find_chip(value)
    known = " and ".join(f"the {chip.family}, which is {chip.npu_arch}" for chip in defaults)
    raise UsageError(f"{option}={value}: the simulator models only {known}")


def _read(arguments: Sequence[str]) -> _Request:
    request, language, rest = _Request(), "none", iter(arguments)
    for argument in rest:
        option, _, value = argument.partition("=")
        if argument in _WITH_VALUE:
            if not (value := next(rest, "")):
                raise UsageError(f"{argument} needs a value")
        elif argument[:2] in ("-o", "-x", "-D"):
            option, value = argument[:2], argument[2:]
        words = [argument, value] if argument in _WITH_VALUE else [argument]

        if option == "-o":
            request.output = Path(value)
        elif option == "-x":
            language = value
        elif option == "-D":
            request.flags.append(f"-D{value}")
        elif option in ("--npu-arch", "--npu-soc"):
            request.chips.insert(0 if option == "--npu-soc" else len(request.chips), _chip_named(option, value))
        elif option == "--enable-simt":
            request.simt = True
        elif option in ("-c", "-dc"):
            request.stage = "objects"
        elif option in ("-lib", "--cce-build-static-lib"):
            request.stage = "static"
        elif option == "--launchers":
            request.stage, request.headers = "launchers", Path(value)
        elif option == "--in-ascendc-library":
            request.in_library = True
        elif option == "--cce-auto-sync":
            request.auto_sync = value != "off"
        elif option == "-v":
            request.verbose = True
        elif option.startswith("-M"):
            request.dependency_flags += words
        elif option in ("-shared", "--shared") or option.startswith(_FOR_LINKER):
            request.inputs += words
        elif option.startswith(_WITHOUT_EFFECT):
            request.optimised = option != "-O0" if option.startswith("-O") else request.optimised
        elif option.startswith("-"):
            request.flags += words
        elif language == "asc" or (language == "none" and argument.endswith(".asc")):
            request.inputs.append(Path(argument))
            request.with_kernels.add(Path(argument))
        else:
            request.inputs.append(Path(argument) if argument.endswith(HOST_SUFFIXES) else argument)
    return request


def _toolchain(request: _Request, home: Path, default_soc: str) -> Toolchain:
    """A program is built for one chip: of several that are named, the one of --env's SoC."""
    chip = min(request.chips or [find_chip(DEFAULT_CHIPS[default_soc])], key=lambda chip: chip.soc != default_soc)
    flags = request.flags + [f'-DOPSIM_PROGRAMS_CHIP="{chip.name}"'] * (chip.name != DEFAULT_CHIP)
    if request.simt:
        if not has_registers(chip.soc) and request.with_kernels:
            raise UsageError(f"--enable-simt: the {chip.family} has no SIMT; add --npu-arch=dav-3510")
        flags.append(ENABLE_SIMT)
    simulator = Simulator(home, soc=chip.soc)
    if not {*simulator.kernel_libraries[1:]} <= {*simulator.optional_libraries}:
        build_simulator(soc=chip.soc)
    return Toolchain(simulator, tuple(flags), request.style, request.optimised, verbose=request.verbose)


def _build(request: _Request, toolchain: Toolchain, folder: Path) -> None:
    if all(str(each).startswith("-") for each in request.inputs):
        raise UsageError("no input files")
    if request.output and request.output.resolve() in [source.resolve() for source in request.sources]:
        raise UsageError(f"the output {request.output} is also a source")
    if request.stage == "launchers":
        from opsmath.run.launchers import write_launchers  # Jinja2 is slow to import

        unit = request.output or Path("a.asc")
        toolchain.list_dependencies(request.sources[0], request.dependency_flags)
        write_launchers(toolchain, request.sources[0], unit, request.headers)
        return
    if request.stage == "objects" and request.output and len(request.sources) > 1:
        raise UsageError("-o names one object, but there are several sources")
    objects = {}
    for number, source in enumerate(request.sources):
        named = request.output or Path(f"{source.stem}.o")
        objects[source] = named if request.stage == "objects" else folder / f"{number}-{source.stem}.o"
        compile_it = toolchain.compile if source in request.with_kernels else toolchain.compile_host_code
        compile_it(source, objects[source], request.dependency_flags)
    inputs = [objects[each] if isinstance(each, Path) else each for each in request.inputs]
    if request.stage == "static":
        archive = request.output or Path("a.a")
        archive.unlink(missing_ok=True)
        run = run_tool([find_tool("ar"), "qcs", archive, *(each for each in inputs if str(each).endswith(".o"))])
        if not run.succeeded:
            raise OpsmathError(run.output.strip())
    elif request.stage == "program":
        toolchain.link([*request.flags, *inputs], request.output or Path("a.out"))


def main(arguments: Sequence[str]) -> int:
    """The first arguments are the simulator's folder, and the SoC for when none is named."""
    if {"--version", "-help", "--help"} & {*arguments}:
        print(_ABOUT)
        return 0
    try:
        with tempfile.TemporaryDirectory() as folder:
            request = _read(arguments[2:])
            _build(request, _toolchain(request, Path(arguments[0]), arguments[1]), Path(folder))
    except (OpsmathError, OSError) as error:
        details = error.details.rstrip() + "\n" if isinstance(error, BuildError) else ""
        print(f"{details}bisheng (opsmath): error: {error}", file=sys.stderr)
        return 1
    return 0
