"""A folder with what a vendor-style project looks for at ASCEND_HOME_PATH: a compiler, CMake files and libraries."""

import os
import shlex
import sys
from pathlib import Path

from opsmath.base.files import link_folder, locked, read_tree, write_if_changed
from opsmath.base.paths import PACKAGE, ROOT
from opsmath.base.tools import find_compiler, find_tool
from opsmath.build.project import short_digest
from opsmath.build.simulator import Simulator

# Libraries of the toolkit that projects name. What we have of their functions is in libregister and those it needs.
_MERGED_LIBRARIES = (
    *("tiling_api", "platform", "unified_dlog", "ascendalog", "runtime", "acl_rt", "ascendc_runtime"),
    *("c_sec", "error_manager", "profapi", "mmpa", "ascend_dump", "acl_op_compiler"),
)
_START = "import sys; sys.path[0] = sys.argv.pop(1); from opsmath.run.driver import main; sys.exit(main(sys.argv[1:]))"
_FORWARD = 'include("${{CMAKE_CURRENT_LIST_DIR}}/../../../lib64/cmake/asc/{}")\n'


def make_home(simulator: Simulator) -> Path:
    """One for each installation of opsmath, since several may share a simulator."""
    driver = [sys.executable, "-c", _START, str(PACKAGE.parent), str(simulator.home), simulator.soc]
    home = simulator.home.with_name(f"home-{short_digest(driver)}")
    command = shlex.join(["env", f"CXX={find_compiler().path}", *driver, f"-L{home / 'lib64'}"])
    files = {"bin/bisheng": os.fsencode(f'#!/bin/sh\nexec {command} "$@"\n')}
    files |= dict.fromkeys(("set_env.sh", "bin/setenv.bash"), os.fsencode(exports(home)))
    files |= {f"lib64/cmake/asc/{name}": text for name, text in read_tree(ROOT / "cmake" / "asc").items()}
    for top in ("compiler", "tools"):
        files[f"{top}/tikcpp/ascendc_kernel_cmake/ascendc.cmake"] = _FORWARD.format("ascendc.cmake").encode()
    links = {"include": simulator.include} | {f"lib64/{each.name}": each for each in simulator.lib.glob("*.so")}
    links |= {f"lib64/lib{name}.so": simulator.lib / "libregister.so" for name in _MERGED_LIBRARIES}
    with locked(home):
        for name, content in files.items():
            write_if_changed(home / name, content)
        (home / "bin" / "bisheng").chmod(0o755)
        for name, target in links.items():
            link_folder(home / name, target)
    return home


def exports(home: Path) -> str:
    """For a POSIX shell. The user's own CMake and Ninja come before ours."""
    lines = [f"export {name}={shlex.quote(str(home))}" for name in ("ASCEND_HOME_PATH", "ASCEND_INSTALL_PATH")]
    firsts = {"PATH": "bin", "CMAKE_PREFIX_PATH": "lib64/cmake", "LD_LIBRARY_PATH": "lib64"}
    for name, folder in firsts.items():
        lines.append(f'export {name}={shlex.quote(str(home / folder))}"${{{name}:+:${name}}}"')
    tools = dict.fromkeys(os.path.dirname(find_tool(name)) for name in ("cmake", "ninja"))
    return "\n".join([*lines, f'export PATH="$PATH":{shlex.quote(os.pathsep.join(tools))}', ""])
