"""The .run installer, on small made-up trees."""

import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from opsmath.package import write_installer
from support.cli import write_files

FILES = [f"op_api/include/file{index}.h" for index in range(5)]


def make_package(folder, version="1", vendor="x_math", backend="sim"):
    tree = folder / f"tree-{vendor}-{version}" / vendor
    for name in FILES:
        (tree / name).parent.mkdir(parents=True, exist_ok=True)
        (tree / name).write_text(version)
    (tree / f"only-in-{version}").write_text(version)
    package = folder / f"{vendor}-{version}.run"
    write_installer(tree, package, backend=backend, chip="Ascend910B2")
    return package


def run(*command, **variables):
    environment = {"PATH": os.environ["PATH"]} | {key: str(value) for key, value in variables.items()}
    return subprocess.run(["bash", *map(str, command)], env=environment, capture_output=True, text=True, check=False)


def install(package, root, **variables):
    result = run(package, f"--install-path={root}", "--quiet", **variables)
    assert (result.returncode, result.stdout, result.stderr) == (0, "", "")


def whole_version(vendor):
    (version,) = {(vendor / name).read_text() for name in FILES}
    assert [path.name for path in vendor.glob("only-in-*")] == [f"only-in-{version}"]
    assert (vendor / "scripts/uninstall.sh").is_file()
    return version


def shim(folder, name, script):
    folder.mkdir(exist_ok=True)
    (folder / name).write_text(f"#!/bin/bash\n{script}\n")
    (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


@pytest.fixture
def package(tmp_path):
    return make_package(tmp_path)


@pytest.mark.parametrize(
    "name", ["plain", "a b", "$LIBS $HOME `id` 'q' \"r\"", "算子 目录", r"back\tslash*[x]", "-dash"]
)
def test_install_source_and_uninstall_in_awkward_folders(tmp_path, package, name):
    root = tmp_path / name
    vendor = root / "vendors/x_math"
    printed = run(package, f"--install-path={root}").stdout.splitlines()[-1]
    show = 'printf "%s\\n" "$ASCEND_CUSTOM_OPP_PATH" "$LD_LIBRARY_PATH" "$ASCEND_HOME_PATH" "$OPSMATH_SIM_CHIP"'
    assert run("-euc", f"{printed}; {printed}; {show}").stdout.splitlines() == [
        str(vendor),
        f"{vendor}/op_api/lib:{vendor}/simulator/lib64",
        f"{vendor}/simulator",
        "Ascend910B2",
    ]
    assert whole_version(vendor) == "1"
    assert run(vendor / "scripts/uninstall.sh").returncode == 0
    assert list((root / "vendors").iterdir()) == []


@pytest.mark.parametrize(
    ("before", "installed", "removed"),
    [
        (b"load_priority=x_math-v2,a\n", b"load_priority=x_math,x_math-v2,a\n", b"load_priority=x_math-v2,a\n"),
        (b"load_priority=a,x_math,b", b"load_priority=x_math,a,b\n", b"load_priority=a,b\n"),
        (b"# ours\nload_priority=\nk=v\n", b"# ours\nload_priority=x_math\nk=v\n", b"# ours\nk=v\n"),
        (b"\xef\xbb\xbfLoad_Priority = a , x_math\r\n", b"load_priority=x_math,a\r\n", b"load_priority=a\r\n"),
        (b"k=v", b"k=v\nload_priority=x_math\n", b"k=v\n"),
    ],
)
def test_config_keeps_other_vendors(tmp_path, package, before, installed, removed):
    config = tmp_path / "opp/vendors/config.ini"
    other = tmp_path / "opp/vendors/x_math-v2/file"
    other.parent.mkdir(parents=True)
    other.write_text("theirs")
    other.chmod(0o604)
    config.write_bytes(before)
    config.chmod(0o640)
    assert run(package, ASCEND_OPP_PATH=tmp_path / "opp").returncode == 0
    assert config.read_bytes() == installed
    assert run(config.parent / "x_math/scripts/uninstall.sh").returncode == 0
    assert (config.read_bytes(), config.stat().st_mode & 0o777) == (removed, 0o640)
    assert (other.read_text(), other.stat().st_mode & 0o777) == ("theirs", 0o604)


def test_upgrade_and_reinstall_leave_one_version(tmp_path, package):
    root = tmp_path / "root"
    newer = make_package(tmp_path, "2")
    for step, version in [(package, "1"), (newer, "2"), (newer, "2"), (newer, "2"), (package, "1")]:
        install(step, root)
        assert whole_version(root / "vendors/x_math") == version
        assert len(list(root.glob("vendors/.x_math/*"))) == 1


def drop_manifest(vendor):
    """Makes it an installation of the first release."""
    (vendor / "scripts/manifest").unlink(missing_ok=True)
    os.utime(vendor, follow_symlinks=False)
    time.sleep(0.02)  # file times are coarser than the clock


def kept_by(result):
    assert result.returncode == 0
    return Path(result.stderr.strip().partition(" are kept in ")[2])


@pytest.mark.parametrize("is_link", [False, True])
def test_what_another_installer_left_is_kept_and_named(tmp_path, package, is_link):
    vendor = tmp_path / "root/vendors/x_math"
    places = set()
    for text in ("first", "second"):
        write_files(vendor.with_name(text) if is_link else vendor, {"op_impl/theirs.o": text})
        if is_link:
            vendor.symlink_to(text)
        places.add(kept := kept_by(run(package, f"--install-path={tmp_path}/root", "--quiet")))
        assert whole_version(vendor) == "1"
        install(package, tmp_path / "root")
        assert run(vendor / "scripts/uninstall.sh").returncode == 0
        assert (kept / "op_impl/theirs.o").read_text() == text
    assert {(place / "op_impl/theirs.o").read_text() for place in places} == {"first", "second"}


@pytest.mark.parametrize("name", ["op_impl/.their kernel\n.o", FILES[0]], ids=["added", "changed"])
@pytest.mark.parametrize("step", ["upgrade", "uninstall", "upgrade without a manifest"])
def test_what_others_wrote_through_the_link_is_kept(tmp_path, package, name, step):
    install(package, tmp_path)
    vendor = tmp_path / "vendors/x_math"
    if "manifest" in step:
        drop_manifest(vendor)
    write_files(vendor, {name: "theirs"})
    command = [vendor / "scripts/uninstall.sh"] if step == "uninstall" else [package, f"--install-path={tmp_path}"]
    assert (kept_by(run(*command)) / name).read_text() == "theirs"


def test_an_older_folder_that_was_moved_into_a_version_without_a_manifest_is_kept(tmp_path, package):
    mine = write_files(tmp_path / "mine", {"precious.o": "mine"})
    install(package, tmp_path)
    drop_manifest(tmp_path / "vendors/x_math")
    mine.rename(tmp_path / "vendors/x_math/op_api/mine")
    assert (kept_by(run(package, f"--install-path={tmp_path}")) / "op_api/mine/precious.o").read_text() == "mine"


def test_an_untouched_version_without_a_manifest_is_replaced(tmp_path, package):
    install(package, tmp_path)
    drop_manifest(tmp_path / "vendors/x_math")
    install(make_package(tmp_path, "2"), tmp_path)
    assert sorted(os.listdir(tmp_path / "vendors")) == [".x_math", "config.ini", "x_math"]


def test_uninstall_leaves_a_successor_and_a_linked_config_stays_linked(tmp_path, package):
    vendors = write_files(tmp_path / "vendors", {"../shared.ini": ""})
    (vendors / "config.ini").symlink_to("../shared.ini")
    install(package, tmp_path)
    script = (vendors / "x_math/scripts/uninstall.sh").resolve()
    (vendors / "x_math").unlink()
    (vendors / "x_math").symlink_to(write_files(tmp_path / "successor", {"theirs": ""}))
    assert run(script).returncode == 0
    assert sorted(os.listdir(vendors)) == ["config.ini", "x_math"]
    assert (tmp_path / "shared.ini").read_text() == "load_priority=x_math\n"


@pytest.mark.parametrize("new_version", ["1", "2"])
def test_killed_before_any_step_leaves_a_whole_version(tmp_path, package, new_version):
    root, newer, count = tmp_path / "root", make_package(tmp_path, new_version), tmp_path / "count"
    for tool in ["mkdir", "tar", "ln", "mv", "rm", "chmod"]:
        script = f"""echo >> {count}; (( $(wc -l < {count}) < $FATAL )) || kill -9 0; exec {shutil.which(tool)} "$@" """
        path = shim(tmp_path / "bin", tool, script)
    seen = []
    for fatal in range(1, 40):
        install(package, root)
        count.write_text("")
        command = ["bash", newer, f"--install-path={root}", "--quiet"]
        ended = subprocess.run(command, env={"PATH": path, "FATAL": str(fatal)}, start_new_session=True, check=False)
        seen.append(whole_version(root / "vendors/x_math"))
        assert (root / "vendors/config.ini").read_text() == "load_priority=x_math\n"
        if ended.returncode == 0:
            break
    assert len(seen) > 5
    assert not (root / "vendors/kept").exists()
    assert (seen[0], seen[-1], ended.returncode) == ("1", new_version, 0)


def test_parallel_installs_lose_no_vendor(tmp_path):
    vendors = [f"v{index}_math" for index in range(4)]
    packages = [make_package(tmp_path, version, vendor) for vendor in vendors for version in "12"]
    running = [subprocess.Popen(["bash", each, f"--install-path={tmp_path}/root", "--quiet"]) for each in packages]
    assert [each.wait() for each in running] == [0] * len(packages)
    listed = (tmp_path / "root/vendors/config.ini").read_text().strip().removeprefix("load_priority=")
    assert sorted(listed.split(",")) == vendors
    assert {whole_version(tmp_path / "root/vendors" / vendor) for vendor in vendors} <= {"1", "2"}


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-20], lambda data: data + b"x", lambda data: data.replace(b"print only", b"print  all")],
)
@pytest.mark.parametrize("option", ["--check", "--list", "--install-path={}", "--extract={}"])
def test_damage_is_found_first(tmp_path, package, damage, option):
    package.write_bytes(damage(package.read_bytes()))
    result = run(package, option.format(tmp_path / "root"))
    assert (result.returncode, "checksum" in result.stderr) == (1, True)
    assert not (tmp_path / "root").exists()


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--uninstall", "uninstall.sh"),
        ("--force", "unknown option --force"),
        ("--install-path=", "needs a folder"),
        ("--install-path={}/a:b", "':'"),
        ("--install-path={}/$LIB/b", "has $LIB in it"),
        ("--install-path={}/a${{ORIGIN}}b", "has ${ORIGIN} in it"),
    ],
)
def test_wrong_calls_install_nothing(tmp_path, package, option, message):
    root = tmp_path / "root"
    result = run(package, option.format(root), ASCEND_OPP_PATH=root)
    assert (result.returncode, message in result.stderr, root.exists()) == (2, True, False)


def test_no_destination_is_explained(package):
    result = run(package)
    assert (result.returncode, "--install-path" in result.stderr) == (2, True)


def test_looking_installs_nothing(tmp_path, package):
    root = tmp_path / "root"
    assert "packages/vendors/x_math/bin/set_env.bash" in run(package, "--list", ASCEND_OPP_PATH=root).stdout.split()
    assert "--install-path" in run(package, "--help", ASCEND_OPP_PATH=root).stdout
    assert run(package, "--check", ASCEND_OPP_PATH=root).returncode == 0
    assert run(package, f"--extract={tmp_path}/out", ASCEND_OPP_PATH=root).returncode == 0
    assert whole_version(tmp_path / "out/packages/vendors/x_math") == "1"
    assert "exists already" in run(package, f"--extract={tmp_path}/out").stderr
    assert not root.exists()


def test_wrong_architecture_is_refused(tmp_path, package):
    result = run(package, f"--install-path={tmp_path}/root", PATH=shim(tmp_path / "bin", "uname", "echo riscv64"))
    assert (result.returncode, "riscv64" in result.stderr, (tmp_path / "root").exists()) == (1, True, False)


def test_only_a_real_package_goes_into_a_toolkit(tmp_path, package):
    opp = tmp_path / "toolkit/opp"
    (opp / "built-in").mkdir(parents=True)
    (tmp_path / "link").symlink_to(opp)
    for root in [opp, opp / "deeper", tmp_path / "link"]:
        result = run(package, ASCEND_OPP_PATH=root)
        assert (result.returncode, "real CANN toolkit" in result.stderr) == (1, True)
    assert list(opp.iterdir()) == [opp / "built-in"]
    install(make_package(tmp_path, "2", backend="cann"), opp)
    assert "ASCEND_HOME_PATH" not in (opp / "vendors/x_math/bin/set_env.bash").read_text()


def test_same_tree_gives_the_same_bytes(tmp_path):
    first = make_package(tmp_path / "a")
    tree = Path(shutil.copytree(tmp_path / "a/tree-x_math-1/x_math", tmp_path / "b/x_math"))
    os.utime(tree / FILES[0], (1, 1))
    (tree / FILES[1]).chmod(0o600)
    write_installer(tree, tmp_path / "b.run", backend="sim", chip="Ascend910B2")
    assert (tmp_path / "b.run").read_bytes() == first.read_bytes()


def test_sh_will_do_but_a_pipe_will_not(tmp_path, package):
    assert run("-c", 'sh "$0" --install-path="$1"', package, tmp_path / "root").returncode == 0
    assert whole_version(tmp_path / "root/vendors/x_math") == "1"
    piped = run("-c", 'bash -s -- --check <"$0"', package)
    assert (piped.returncode, "save it as a file" in piped.stderr) == (2, True)
