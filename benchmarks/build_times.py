"""Rebuilds as shares of a cold build, in a scratch copy of the checkout. Setting up .venv is not counted."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
REPEATS = 3


def build(checkout: Path) -> float:
    environment = os.environ | {"PYTHONPATH": str(checkout / "scripts"), "CMAKE_CXX_COMPILER_LAUNCHER": ""}
    command = [sys.executable, "-m", "opsmath", "--pkg", "--backend=sim", "--ops=floor,sleep"]
    start = time.perf_counter()
    result = subprocess.run(command, cwd=checkout, env=environment, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)
    return time.perf_counter() - start


def build_after_kernel_edit(checkout: Path) -> float:
    kernel = checkout / "math" / "floor" / "op_kernel" / "floor.h"
    kernel.write_text("\n" + kernel.read_text())  # moves every line, so the binaries change
    return build(checkout)


def main() -> int:
    with tempfile.TemporaryDirectory() as scratch:
        checkout = Path(scratch)
        for name in ("cmake", "common", "math", "scripts", "sim"):
            shutil.copytree(ROOT / name, checkout / name)
        shutil.copy(ROOT / "CMakeLists.txt", checkout)
        cold = build(checkout)
        print(f"cold build   {cold:6.2f} s on {len(os.sched_getaffinity(0))} processors")
        met = True
        for title, rebuild, limit in (("no change", build, 0.05), ("kernel edit", build_after_kernel_edit, 0.25)):
            seconds = statistics.median(rebuild(checkout) for _ in range(REPEATS))
            print(f"{title:12} {seconds:6.2f} s, {seconds / cold:5.1%} of cold (limit {limit:.0%})")
            met &= seconds <= limit * cold
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
