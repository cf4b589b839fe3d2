"""--env: the variables with which a vendor-style project builds for the simulator."""

from opsmath.build.simulator import build_simulator
from opsmath.options import Options
from opsmath.run.home import exports, make_home


def run(options: Options) -> int:
    home = make_home(build_simulator(options.jobs, options.verbose))
    print(f"{exports(home)}export OPSMATH_SIM_CHIP={options.chip}")
    return 0
