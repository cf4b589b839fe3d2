"""What --backend=cann says of an ASCEND_HOME_PATH that it cannot use."""

import platform

import pytest

from opsmath.base.toolkit import default_backend, find_toolkit
from support.cli import opsmath, write_files

VERSION = "compiler/version.info"
PACKAGE = "lib64/cmake/asc-config.cmake"
WHOLE = {VERSION: "Version=9.0.0\n", PACKAGE: "", "lib64/libopapi.so": ""}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        (None, "is not a folder"),
        ({"lib64/libopsim.so": "", "include/acl/acl.h": ""}, "no kernel compiler; looked for compiler, bin/bisheng"),
        ({"bin/bisheng": ""}, f"no version file; looked for {VERSION}"),
        (WHOLE | {VERSION: "Version=7.7.0.1.238\nversion_dir=8.1.RC1\n"}, "says 8.1.RC1"),
        (WHOLE | {VERSION: 'Version=8.5.0\nrequired_package_runtime_version="9.0"\n'}, "says 8.5.0"),
        (WHOLE | {VERSION: "timestamp=1\n"}, "has no line Version="),
        ({VERSION: WHOLE[VERSION]}, f"no CMake package ASC; looked for {PACKAGE}"),
        ({VERSION: WHOLE[VERSION], PACKAGE: ""}, "ops package); looked for lib64/libopapi_math.so"),
    ],
)
def test_an_unusable_toolkit_is_named_and_nothing_is_built(tmp_path, files, words):
    home = write_files(tmp_path / "home", files or {})
    result = opsmath(tmp_path, "--backend=cann", status=2, env={"ASCEND_HOME_PATH": str(home)})
    (line,) = result.stderr.splitlines()
    assert "CANN 9.0 or later at ASCEND_HOME_PATH" in line
    assert str(home) in line
    assert words in line
    assert not list(tmp_path.glob("build*"))


@pytest.mark.parametrize("action", ["--pkg", "--verify", "--profile", "--run_example floor eager"])
def test_no_action_falls_back_to_the_simulator(tmp_path, action):
    result = opsmath(tmp_path, *action.split(), "--backend=cann", status=2)
    assert "ASCEND_HOME_PATH, which is not set" in result.stderr
    assert result.stdout == "Back end: cann (ascend910b)\n"


@pytest.mark.parametrize(
    ("name", "text", "version"),
    [
        (VERSION, "Version=9.0.0\nversion_dir=cann\n", "9.0.0"),
        (VERSION, "Version=10.1.0-beta.1\r\n", "10.1.0-beta.1"),
        (f"{platform.machine()}-linux/ascend_toolkit_install.info", "package_name=x\nversion=9.1.0\n", "9.1.0"),
    ],
)
def test_a_toolkit_is_the_default_and_its_version_is_read(tmp_path, monkeypatch, name, text, version):
    write_files(tmp_path, {PACKAGE: "", "lib64/libopapi.so": "", "lib64/libopapi_math.so": ""})
    monkeypatch.setenv("ASCEND_HOME_PATH", str(tmp_path))
    assert default_backend() == "sim"
    write_files(tmp_path, {name: text, "bin/bisheng": ""})
    assert default_backend() == "cann"
    assert (find_toolkit().version, find_toolkit().built_in_operators.name) == (version, "libopapi_math.so")
