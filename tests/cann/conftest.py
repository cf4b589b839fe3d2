"""A folder that passes for a CANN toolkit: the simulator's headers and libraries, and a double of its CMake."""

import re
import shutil
from pathlib import Path

import pytest

from opsmath.generate.aclnn import aclnn_sources
from opsmath.operator.model import Attribute, Operator
from support.cli import opsmath, write_files

INNER_SLEEP = Operator("sleep", "Sleep", (), (), (Attribute("cycles", "int", True),), (), inner_api=True)
KERNEL_HEADERS = (
    "kernel_operator.h",
    "ascendc/host_api/tiling/template_argument.h",
    "cstdint",
    "type_traits",
    "lib/matmul_intf.h",
    "kernel_tiling/kernel_tiling.h",
)


class Double:
    def __init__(self, home, simulator):
        self.home = home
        files = {"compiler/version.info": "Version=9.0.0\nversion_dir=cann\n", "calls.txt": ""}
        files |= {f"inner/{name}": text for name, text in aclnn_sources(INNER_SLEEP, "sim").items()}
        write_files(home, files | {f"kernel_include/{name}": "" for name in KERNEL_HEADERS})
        (home / "include").symlink_to(simulator.include)
        (home / "lib64/cmake").mkdir(parents=True)
        shutil.copy(Path(__file__).with_name("asc-config.cmake"), home / "lib64/cmake")
        for library in simulator.lib.glob("*.so"):
            if library.name != "libopsim.so":  # by which Python would know it for the simulator
                (home / "lib64" / library.name).symlink_to(library)
        self.environment = {"ASCEND_HOME_PATH": str(home), "LD_LIBRARY_PATH": str(simulator.lib)}

    def run(self, folder, *arguments, status=0, **environment):
        return opsmath(folder, *arguments, "-j1", status=status, env=self.environment | environment)

    def take_calls(self):
        """Since the last time. Paths in the temporary build folder start from there."""
        text = (self.home / "calls.txt").read_text()
        (self.home / "calls.txt").write_text("")
        return [re.sub(r"[^;]*/opsmath-cann-\w+/", "", line).split(";") for line in text.splitlines()]


@pytest.fixture(scope="module")
def toolkit(tmp_path_factory, simulator):
    return Double(tmp_path_factory.mktemp("toolkit"), simulator)
