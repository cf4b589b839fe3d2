"""An operator's own package, installed in a scratch folder, and its examples run against that."""

import dataclasses
import tempfile
from pathlib import Path

from opsmath.base.tools import run_tool
from opsmath.build.example_modes import MODES
from opsmath.build.request import BuildRequest
from opsmath.build.result import Build
from opsmath.examples.programs import Example, compile_example, find_examples, run_example
from opsmath.gate.result import Outcome
from opsmath.package.run_file import write_package

# A NUL ends whatever the installer prints, and each variable.
_INSTALL = r'bash "$0" --quiet --install-path="$1" && . "$1/vendors/$2/bin/set_env.bash" && printf "\0" && env -0'
# Through these, an example could find another package than the one installed.
_SEARCH_PATHS = ("ASCEND_CUSTOM_OPP_PATH", "ASCEND_HOME_PATH", "ASCEND_OPP_PATH", "OPSMATH_SIM_CHIP")


def _run_examples(build: Build, request: BuildRequest, timeout: float) -> Outcome:
    (built,) = build.built
    count = 0
    for mode in MODES:
        launches = []
        for source in find_examples(built.folder, mode, request.soc):
            example = Example(build, built, source, mode)
            if failure := compile_example(example, request.verbose):
                return Outcome("FAILED", f"{failure.message}; make {source.name} compile", failure.details)
            log = example.program.with_suffix(".log")
            run = run_example(example, log, timeout)
            launches.append(run.own_launches)
            if fault := run.fault or (run.rules and f"the sanitizer found {', '.join(run.rules)}"):
                command = f"--run_example {built.folder.name} {mode}{request.flags}"
                message = f"{source.name}: {fault}; mend the operator or the example, and try it with {command}"
                return Outcome("FAILED", message, log.read_text(errors="replace"))
        if launches and not any(launches):
            message = f"no {mode} example launches the kernel of {built.operator.type}; call it in one"
            return Outcome("FAILED", message)
        count += len(launches)
    if not count:
        return Outcome("FAILED", f"it has no example; add examples/test_aclnn_{built.folder.name}.cpp")
    return Outcome("passed", f"installed, and {count} example{'s' * (count > 1)} passed")


def check(build: Build, request: BuildRequest, timeout: float) -> Outcome:
    with tempfile.TemporaryDirectory(prefix="installed-", dir=request.build_dir / "check") as name:
        scratch = Path(name)
        write_package(build, scratch / "package.run")
        unset = [f"--unset={variable}" for variable in _SEARCH_PATHS]
        run = run_tool(["env", *unset, "bash", "-c", _INSTALL, scratch / "package.run", scratch, request.vendor])
        if not run.succeeded:
            return Outcome("FAILED", "its package does not install; try it after --pkg", run.output)
        variables = (entry.partition("=") for entry in run.output.split("\0")[1:-1])
        vendor = scratch / "vendors" / request.vendor
        installed = dataclasses.replace(
            build,
            tree=vendor,
            toolkit=vendor / "simulator",
            environment={variable: value for variable, _, value in variables},
        )
        return _run_examples(installed, request, timeout)
