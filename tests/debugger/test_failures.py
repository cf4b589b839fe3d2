"""From a failing case to its cause: in the report, and in the real gdb."""

import json
import linecache
import os
import re
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from opsmath.base.paths import ROOT
from support.cli import opsmath, write_files
from support.gdb import needs_gdb, stops_in
from support.planted import OPERATORS
from support.programs import line_with

KERNEL = Path(__file__).with_name("twice.cpp")
NONE, WRONG_TILE, DROPPED_TILE, SET_VALUE, RAW_POINTER, ATOMIC, SHORT_COMPUTE, CRASH, CHATTER, HANG = range(10)
HOST_OVERFLOW = 20
PRINTED = "".join(f"core {core} of 384 elements\n" for core in range(4))


def at(mark):
    return f"twice/op_kernel/twice.cpp:{line_with(KERNEL, f'// {mark}')}"


def verify_case(fault, **more):
    case = {"dtypes": ["float32"] * 2, "shapes": {"x": [384]}, "attributes": {"fault": fault}} | more
    return "--verify", "--ops=twice", f"--case={json.dumps(case)}"


def unindented(text):
    return re.sub(r"(?m)^ +", "", text)


def debugged(workspace, arguments, *commands, status=1):
    typed = "".join(f"{command}\n" for command in ("set width 0", *commands))
    result = opsmath(workspace, *arguments, "--debug", status=status, typed=typed)
    assert "Python Exception" not in result.stdout + result.stderr
    return result.stdout.partition("Starting program")[2]


@pytest.mark.parametrize(
    ("fault", "more", "expected"),
    [
        (
            DROPPED_TILE,
            {"layout": "transposed", "shapes": {"x": [4, 96]}},
            "Nothing stored the first wrong element, y[2, 64] (element 256). The nearest store is by core 2, with "
            f"DataCopy at {at('copy')}\nThat is store 2 of 2 from this line on this core, for the elements 224 to 255",
        ),
        (
            SET_VALUE,
            {"layout": "strided"},
            f"Core 2 stored the first wrong element, y[244], with SetValue at {at('set')}\nThat is store 21 of 32 from "
            "this line on this core, for element 244\nIt is the last of 2 stores to that element",
        ),
        (
            ATOMIC,
            {},
            f"Core 2 stored the first wrong element, y[228], with an atomic DataCopyPad at {at('atomic')}\n"
            "That is store 1 of 1 from this line on this core, for the elements 228 to 237, in 2 pieces",
        ),
        (NONE, {"shapes": {"x": [8]}}, "Nothing stored the first wrong element, y[0], or any other of 'y'"),
    ],
    ids=["dropped", "SetValue", "atomic", "none"],
)
def test_a_wrong_result_names_its_store(workspace, fault, more, expected):
    assert expected in unindented(opsmath(workspace, *verify_case(fault, **more), status=1).stdout)


def spoiled(tmp_path, name, signature, result, case, *more):
    """The report on a sound operator, against a reference that is wrong from element 7000 on."""
    reference = f"import numpy\ndef {name}({signature}):\n    return {result} + (numpy.arange(8000) >= 7000)\n"
    write_files(tmp_path, {"op.yaml": f"reference: other.{name}\n", "other.py": reference})
    arguments = "--verify", f"--ops={name}", f"--settings={tmp_path / 'op.yaml'}", f"--case={json.dumps(case)}"
    return opsmath(ROOT, *arguments, *more, status=1).stdout


def test_a_hand_written_function_is_followed_only_as_far_as_is_certain(tmp_path):
    case = {"dtypes": ["float32"] * 2, "shapes": {"x": [8000]}, "entry": "aclnnScaler"}
    for layout, words in (("contiguous", "y[7000], with DataCopyPad at scaler/"), ("strided", "cannot be told")):
        assert words in spoiled(tmp_path, "scaler", "x", "2 * x", case | {"layout": layout}, f"--ops-dir={OPERATORS}")


def test_behind_a_schedule_and_a_cast_the_formula_is_named_too(tmp_path):
    case = {"dtypes": ["float16", "float32", "float16"], "shapes": {"x1": [8000], "x2": [8000]}}
    report = spoiled(tmp_path, "maximum", "x1, x2", "numpy.maximum(x1, x2)", case)
    store, formula = re.search(r"y\[7000\], with DataCopyPad at (\S+)\n.*\n.* own line .* is (\S+)", report).groups()
    for folder, place, words in ((ROOT, store, "DataCopyPad("), (ROOT / "math", formula, "Max")):
        file, line = place.split(":")
        assert words in linecache.getline(str(folder / file), int(line))
    first, last = map(int, re.search(r"the elements (\d+) to (\d+)", report).groups())
    assert 0 < first <= 7000 <= last < 8000


@needs_gdb
def test_the_printed_command_stops_gdb_at_the_first_wrong_element(workspace):
    rows = [f'n{fault},"((384,),)",float32,"{{\'fault\': {fault}}}"\n' for fault in (NONE, WRONG_TILE)]
    write_files(workspace, {"cases.csv": "testcase_name,input_shapes,input_dtypes,attributes\n" + "".join(rows)})
    report = opsmath(workspace, "--verify", "--ops=twice", "--cases=cases.csv", status=1).stdout
    assert "--debug" in report
    assert unindented(report).count("The kernel printed:\ncore 0 of ") == 1

    _, *repeat = shlex.split(re.search(r"repeat: (.*)", report)[1])
    commands = "p $core()", "p tile", "p in", "p out", "p to[start]", "next", "p to.GetValue(start + 8)"
    session = debugged(workspace, repeat, *commands)
    (stop,) = stops_in(session)
    # The worst element lies in a later tile.
    assert f"Core 2 stored the first wrong element, y[232], with DataCopy at {at('copy')}" in stop
    assert "That is store 2 of 3 from this line on this core, for the elements 224 to 255" in stop
    assert "DataCopy(to[start], out, kTile);  // copy\n(gdb) " in stop
    core, tile, given, computed, target, stored = re.findall(r"\$\d+ = (.*)", stop)
    assert (core, tile) == ("2", "1")
    assert computed.startswith("LocalTensor<float> of 32 elements in VECOUT")
    x, y = (json.loads(f"[{text.partition('{')[2][:-1]}]") for text in (given, computed))
    assert y == pytest.approx([2 * value + 224 * (8 <= index < 16) for index, value in enumerate(x)], rel=1e-6)
    assert re.fullmatch(r"GlobalTensor<float> .* from element 224 of 'y' = \{<unwritten> <repeats \d+ times>\}", target)
    assert "// after\n" in stop
    assert float(stored) == y[8]


@needs_gdb
@pytest.mark.parametrize(
    ("fault", "words", "mark"),
    [(RAW_POINTER, "y[229], with a raw access", "raw"), (CRASH, "SIGILL", "crash")],
    ids=["raw", "crash"],
)
def test_gdb_stops_in_the_tile_of_the_fault(workspace, fault, words, mark):
    session = debugged(workspace, verify_case(fault), "frame", "p $core() * 10 + tile")
    assert words in session
    assert re.search(rf"// {mark}\n\(gdb\) \$1 = 21\n", session)


@needs_gdb
def test_gdb_shows_the_core_that_hangs(workspace):
    session = debugged(workspace, (*verify_case(HANG), "--timeout=5"), "frame", "p $core() * 10 + tile")
    assert re.search(r"// hang\n\(gdb\) \$1 = 21\n", session)


@needs_gdb
def test_gdb_stops_at_a_finding_in_host_code(workspace):
    (stop,) = stops_in(debugged(workspace, verify_case(HOST_OVERFLOW), "p big"))
    assert stop.startswith("[host-overflow]")
    assert re.search(r"// overflow\n.*\$1 = 2147483647\n", stop)


@needs_gdb
def test_a_case_that_passes_stops_as_its_kernel_begins(workspace):
    (stop,) = stops_in(debugged(workspace, verify_case(NONE), status=0))
    assert stop.startswith("The case passes")
    assert "// first\n" in stop


def test_without_gdb_it_says_so_before_it_builds(tmp_path):
    (tmp_path / "g++").symlink_to(shutil.which("g++"))
    environment = {"PATH": os.pathsep.join([str(tmp_path), str(Path(sys.executable).parent)])}
    result = opsmath(tmp_path, "--verify", "--ops=floor", "--debug", status=2, env=environment)
    assert "--debug needs gdb, which was not found" in result.stderr
    assert not (tmp_path / "build").exists()


@pytest.mark.parametrize(("fault", "status"), [(NONE, 0), (DROPPED_TILE, 1), (CRASH, 1)])
def test_what_the_kernel_prints_is_shown_once_for_a_given_case(workspace, fault, status):
    report = unindented(opsmath(workspace, *verify_case(fault), status=status).stdout)
    assert f"The kernel printed:\n{PRINTED}" in report
    assert report.count("core 0 of") == 1


def test_a_profile_shows_what_its_own_call_printed_and_not_too_much(workspace):
    profile = "--profile", "--ops=twice", "--dtype=float32", "--shape=4096"
    report = opsmath(workspace, *profile).stdout
    assert re.findall(r"core (\d) of (\d+) elements", report) == [(str(core), "4096") for core in range(4)]
    report = opsmath(workspace, *profile, f"--attr=fault={CHATTER}").stdout
    assert report.count("core 0 of 4096 elements") == 100
    assert "[the rest is left out]" in report
