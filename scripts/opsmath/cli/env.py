"""--env: the variables with which a vendor-style project builds for the simulator."""

from opsmath.build.simulator import build_simulator
from opsmath.chips import DEFAULT_CHIP
from opsmath.options import Options
from opsmath.run.home import exports, make_home


def run(options: Options) -> int:
    home = make_home(build_simulator(options.jobs, options.verbose))
    print(exports(home), end="")
    if options.chip != DEFAULT_CHIP:  # otherwise a project's SOC_VERSION may choose
        print(f"export OPSMATH_SIM_CHIP={options.chip}")
    return 0
