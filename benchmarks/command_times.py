"""What rebuilds, --run, --verify and --profile cost, in a scratch copy of the checkout, without setting up .venv."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 5
BARE_CALL = "import numpy, opsmath; opsmath.load().floor(numpy.ones((4096, 4096), numpy.float16))"
# As every command does, it first sees that the build is up to date.
PLAIN_RUN = f"""
from opsmath.build import build_operators
from opsmath.options import Options
build_operators(Options(ops=("floor",), backend="sim"))
{BARE_CALL}"""


def python(checkout: Path, *arguments: str) -> float:
    environment = os.environ | {"PYTHONPATH": str(checkout / "scripts"), "PYTHONDONTWRITEBYTECODE": ""}
    start = time.perf_counter()
    result = subprocess.run(
        [sys.executable, *arguments], cwd=checkout, env=environment, capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        sys.exit(result.stdout + result.stderr)
    return time.perf_counter() - start


def build(checkout: Path) -> float:
    return python(checkout, "-m", "opsmath", "--pkg", "--backend=sim")


def build_after_kernel_edit(checkout: Path) -> float:
    kernel = checkout / "math" / "floor" / "op_kernel" / "floor.h"
    kernel.write_text("\n" + kernel.read_text())  # moves every line, so the binaries change
    return build(checkout)


def run_new_program(checkout: Path) -> float:
    source = Path(tempfile.mkdtemp(dir=checkout), "twice.asc")
    source.write_text((ROOT / "README.md").read_text().partition("```cpp\n")[2].partition("```")[0])
    return python(checkout, "-m", "opsmath", "--backend=sim", "--run", str(source))


def on_floor(*arguments: str) -> Callable[[Path], float]:
    return lambda checkout: python(checkout, "-m", "opsmath", "--backend=sim", "--ops=floor", *arguments)


def median_time(command: Callable[[Path], float], checkout: Path) -> float:
    return statistics.median(command(checkout) for _ in range(REPEATS))


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Path(scratch)
        for name in ("cmake", "common", "math", "scripts", "sim"):
            shutil.copytree(ROOT / name, checkout / name)
        shutil.copy(ROOT / "CMakeLists.txt", checkout)
        cold = build(checkout)
        plain = median_time(lambda checkout: python(checkout, "-c", PLAIN_RUN), checkout)
        bare = median_time(lambda checkout: python(checkout, "-c", BARE_CALL), checkout)
        print("| Command | Seconds | Ratio | Limit |\n|---|---|---|---|")
        print(f"| cold build, {len(os.sched_getaffinity(0))} processors | {cold:.1f} | | |")
        print(f"| plain run of Floor on 2^24 elements | {plain:.2f} | | |")
        print(f"| the same without checking the build | {bare:.2f} | | |")
        profile = on_floor("--profile", "--dtype=float16", "--shape=4096,4096")
        met = True
        for title, command, unit, unit_name, limit in (
            ("rebuild with no change", build, cold, "cold build", 0.05),
            ("rebuild after a kernel edit", build_after_kernel_edit, cold, "cold build", 0.25),
            ("first `--run` of the README's program", run_new_program, cold, "cold build", 0.04),
            ("`--verify` of Floor", on_floor("--verify"), cold, "cold build", 1),
            ("`--profile` of that run", profile, plain, "plain run", 5),
        ):
            seconds = median_time(command, checkout)
            print(f"| {title} | {seconds:.2f} | {seconds / unit:.3g} of the {unit_name} | {limit} |", flush=True)
            met &= seconds <= limit * unit
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
