"""The wheel, installed in a new environment outside the checkout, and the tutorial followed with it."""

import os
import re
import subprocess
import sys
import sysconfig
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from opsmath.base.files import read_tree
from opsmath.base.paths import ROOT
from opsmath.build import simulator as simulator_module
from opsmath.build.simulator import build_simulator, precompile
from support.cli import edit, write_files
from support.programs import readme_program


def run(command, folder, environment=None):
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    assert result.returncode == 0, f"{command}\n{result.stdout}\n{result.stderr}"
    return result.stdout


class Installation:
    """The dependencies are borrowed from this environment, so nothing is downloaded."""

    def __init__(self, scratch):
        build = [sys.executable, "-m", "hatchling", "build", "--directory", scratch, "--target"]
        run([*build, "sdist"], ROOT)
        run(["tar", "xf", *scratch.glob("*.tar.gz"), "--one-top-level=sdist", "--strip-components=1"], scratch)
        run([*build, "wheel"], scratch / "sdist")

        venv = scratch / "new env"
        run([sys.executable, "-m", "venv", "--without-pip", venv], scratch)
        (self.site,) = venv.glob("lib/*/site-packages")
        (self.site / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
        self.environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {
            "PATH": os.pathsep.join([str(venv / "bin"), sysconfig.get_path("scripts"), os.environ["PATH"]]),
            "XDG_CACHE_HOME": str(scratch / "cache"),
            "GIT_CEILING_DIRECTORIES": str(scratch.parent),
            "ASCEND_HOME_PATH": "",
        }
        self.shell("python -m pip install --no-index --no-deps --ignore-installed *.whl", scratch)
        self.shell('chmod -R a-w "$0"', scratch, self.site)
        self.files = read_tree(self.site)

    def shell(self, script, folder, *arguments):
        return run(["bash", "-ec", script, *arguments], folder, self.environment)

    def share_simulator(self, simulator):
        """Spares a second compilation of the same sources, by putting the checkout's in the cache."""
        for name in ("sim", "cmake"):
            assert read_tree(self.site / "opsmath/share" / name) == read_tree(ROOT / name)
        precompile(simulator, 1, False)
        ask = "from opsmath.build.simulator import _folder; import os; "
        ask += "print(_folder(os.getenv('OPSMATH_SIM_SANITIZE', '')))"
        entry = Path(self.shell('python -c "$0"', "/", ask).strip())
        assert entry.is_relative_to(self.environment["XDG_CACHE_HOME"])
        entry.parent.mkdir(parents=True)
        entry.symlink_to(simulator.home.parent)


@pytest.fixture(scope="module")
def installed(tmp_path_factory, simulator):
    scratch = tmp_path_factory.mktemp("wheel")
    installation = Installation(scratch)
    installation.share_simulator(simulator)
    yield installation
    installation.shell('chmod -R u+w "$0"', scratch, installation.site)
    assert read_tree(installation.site) == installation.files


@pytest.fixture
def empty(tmp_path):
    (tmp_path / "an empty 文件夹").mkdir()
    return tmp_path / "an empty 文件夹"


def test_our_operators_are_packaged_from_an_empty_folder(installed, empty):
    assert "Packaged floor, sleep" in installed.shell("opsmath --pkg --ops=floor,sleep", empty)
    assert len(list(empty.glob("build_out/*-sim.run"))) == 1


def test_the_readmes_program_runs_in_an_empty_folder_and_builds_by_hand(installed, empty):
    write_files(empty, {"twice.asc": readme_program()})
    assert installed.shell("opsmath --run twice.asc", empty).endswith("\n2046\n")
    assert installed.shell('eval "$(opsmath --env)"; bisheng twice.asc -o twice; ./twice', empty) == "2046\n"


def test_the_tutorial_from_genop_to_export(installed, empty):
    """Its bash blocks are run, its diff blocks applied, and the lines of its text blocks expected in the output."""
    commands, output = "", ""
    for kind, body in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (ROOT / "docs/tutorial.md").read_text()):
        lines = body.splitlines()
        if kind == "bash":
            commands += body
            output = installed.shell(body, empty)
        elif kind == "diff":
            old, new = ("\n".join(line[1:] for line in lines[1:] if line[0] != other) for other in "+-")
            edit(empty / lines[0].removeprefix("--- "), old, new)
        elif kind == "text":
            assert [line for line in lines if line not in output] == []
    for flag in ("--genop", "--run_example", "--verify", "--profile", "--check", "--pkg", "--export"):
        assert f"opsmath {flag}" in commands
    assert list(empty.glob("build_out/upstream/**/softplus/op_kernel/softplus.h"))


def test_parallel_builds_compile_into_the_cache_once_for_each_set_of_sources(tmp_path, monkeypatch):
    """With a tiny project in the simulator's place, which logs each time that it is built."""
    project = f"""cmake_minimum_required(VERSION 3.25)
project(tiny NONE)
add_custom_target(log ALL COMMAND sh -c "sleep 0.2; echo built >> '{tmp_path}/log'" VERBATIM)
"""
    sources = write_files(tmp_path / "sim", {"CMakeLists.txt": project, "builtins/level0.txt": ""})
    monkeypatch.setattr(simulator_module, "SOURCES", sources)
    monkeypatch.setattr(simulator_module, "IN_CHECKOUT", False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    with ThreadPoolExecutor(3) as pool:
        (first,) = set(pool.map(build_simulator, [1] * 3))
    assert first.home.is_relative_to(tmp_path / "cache/opsmath")
    assert (tmp_path / "log").read_text() == "built\n"
    write_files(tmp_path / "sim", {"include/new.h": ""})
    assert build_simulator(1) != first
    assert (tmp_path / "log").read_text() == "built\n" * 2
