"""The path for npu tensors, as far as it goes without a device."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from opsmath.base.paths import ROOT
from support.cli import build


def test_with_a_double_of_torch_npu(simulator, tmp_path):
    # Without these two, Python takes the package and the libraries for those of a device.
    vendor = tmp_path / "custom_math"
    shutil.copytree(build("floor", "sleep").tree, vendor, ignore=shutil.ignore_patterns("simulator"))
    (tmp_path / "lib64").mkdir()
    for library in simulator.lib.glob("*.so"):
        if library.name != "libopsim.so":
            (tmp_path / "lib64" / library.name).symlink_to(library)
    paths = {"ASCEND_HOME_PATH": tmp_path, "LD_LIBRARY_PATH": simulator.lib, "PYTHONPATH": ROOT / "scripts"}
    command = [sys.executable, Path(__file__).with_name("npu_double.py"), vendor]
    result = subprocess.run(command, env=os.environ | paths, capture_output=True, text=True, check=False)
    assert result.stdout == "passed\n", result.stderr
