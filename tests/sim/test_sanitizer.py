"""Each rule of the sanitizer blames the right line of a faulty kernel, and is silent on its correct twin."""

import re
from pathlib import Path

import numpy as np
import pytest

from opsmath.base.paths import ROOT
from opsmath.direct import Tensor, compile_kernels
from opsmath.trace import Role
from support.twins import check_twins, documented_rules, launch_case, read_cases

SOURCE = Path(__file__).with_name("sanitizer_cases.cpp")
# With OPSMATH_SIM_SANITIZE, UBSan would end the process at the faults of raw.h.
PLANTED = "-fno-sanitize=alignment,bounds,object-size"


CASES = {case.name: case for path in sorted(SOURCE.with_suffix("").glob("*.h")) for case in read_cases(path)}


@pytest.fixture(scope="module")
def kernels():
    return compile_kernels(SOURCE, PLANTED)


@pytest.fixture(scope="module")
def launch(kernels):
    def launch(name, faulty=True, kernels=kernels):
        return launch_case(kernels, CASES[name], faulty)

    return launch


@pytest.fixture(scope="module")
def optimised():
    return compile_kernels(SOURCE, PLANTED, "-Og", "-DONLY_RAW")


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_a_fault_is_blamed_on_its_line_and_its_twin_is_silent(kernels, case):
    check_twins(kernels, case)


@pytest.mark.parametrize("name", [case.name for case in CASES.values() if case.file.endswith("raw.h")])
def test_raw_accesses_are_found_as_operators_are_optimised(optimised, name):
    """There g++ inlines small functions, and reports fewer accesses."""
    check_twins(optimised, CASES[name])


@pytest.mark.parametrize(
    ("name", "core", "holder", "span", "words"),
    [
        ("ReadPastInput", 0, "x", [800, 1056], "56 bytes past the end of its 1000 bytes"),
        ("ReadBeforeInput", 0, "x", [-4, 0], "4 bytes before the start"),
        ("NegativeUbIndex", 0, "VECCALC", [-4, 0], "4 bytes before the start"),
        ("BytesTakenForElements", 0, "VECCALC", [0, 2048], "1024 bytes past the end"),
        ("TooManyBursts", 0, "", [], "is 4096, but must be from 0 to 4095"),
        ("TailNeverComputed", 0, "y", [252, 256], "a part of VECCALC"),
        ("PaddingOfCopyStored", 0, "y", [20, 24], "DataCopyPad leaves arbitrary"),
        ("WorkspaceNeverWritten", 0, "workspace", [32, 36], "a part of the workspace"),
        ("NextTileOverwritesStore", 0, "VECCALC", [0, 256], "no MTE3_V event"),
        ("LoadsOverlap", 0, "VECCALC", [32, 64], "no PipeBarrier<PIPE_MTE2>"),
        ("RawOnePastIntoExposedBuffer", 0, "VECCALC", [1024, 1028], "4 bytes past the end of its 1024 bytes"),
        ("RawIndexWraps", 0, "VECCALC", [2**34 - 4, 2**34], "past the end"),
        ("RawReadPastTable", 0, "kTable", [32, 36], "4 bytes past the end of its 32 bytes"),
        ("RawReadBeforeTable", 0, "kOtherTable", [-4, 0], "4 bytes before the start"),
        ("RoundedIntoNextCoresPart", 1, "y", [20, 32], "on core 0"),
    ],
)
def test_a_finding_names_the_core_the_bytes_and_the_cause(launch, name, core, holder, span, words):
    (finding,) = launch(name).findings
    assert (finding.core, finding.bytes) == (core, tuple(span))
    assert finding.object.startswith(holder)
    assert words in finding.what


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_going_on_after_a_fault_harms_no_memory(launch, monkeypatch, case):
    monkeypatch.setenv("OPSMATH_SIM_ON_ERROR", "continue")
    run = launch(case.name)
    assert case.rule in run.rules
    assert run.failed == case.settings.get("fatal", False)


def text_of(folder):
    return "".join(path.read_text() for path in folder.rglob("*") if path.suffix in (".h", ".cpp", ".py"))


def rules_in(folder):
    return set(re.findall(r'\bRule k\w+\s*=?\s*(?:\{|GoingOn\()\s*"([a-z-]+)"', text_of(folder)))


def test_every_rule_is_documented_and_has_a_faulty_kernel():
    rules = rules_in(ROOT / "sim")
    assert rules == set(documented_rules())
    # Those of sim/core have theirs in core/faults.cpp.
    blamed = set(re.findall(r"// blamed: ([a-z-]+)", text_of(SOURCE.parent)))
    of_a_whole_launch = {"too-many-blocks"}  # blames no line; cube/test_starting_cores.py has its twins
    assert rules - rules_in(ROOT / "sim/core") - of_a_whole_launch <= blamed <= rules


def test_a_word_that_reaches_into_padding_still_moves_the_bytes_inside(kernels):
    x, y = np.uint8([1, 2, 3, 4]), np.full(4, 9, np.uint8)
    run = kernels.launch("WordInAndOut", Tensor(x[:3], Role.INPUT, "x"), Tensor(y[:3], Role.OUTPUT, "y"))
    assert (set(run.rules), y.tolist()) == ({"global-read-in-padding", "global-write-in-padding"}, [1, 2, 3, 9])


def test_a_stray_read_does_not_hide_the_stray_write_after_it(kernels):
    x, y = np.zeros((2, 8), np.float32)
    run = kernels.launch("WholeTileInAndOut", Tensor(x, Role.INPUT, "x"), Tensor(y, Role.OUTPUT, "y"))
    assert run.failed
    assert set(run.rules) == {"global-read-out-of-bounds", "global-write-out-of-bounds"}


@pytest.mark.parametrize(
    ("first", "harm"),
    [(0, "uninitialized-store"), (24, "uninitialized-store"), (32, None), (-32, None)],
)
def test_select_spoils_only_the_start_of_the_reserved_ub(kernels, first, harm):
    y = np.zeros(8, np.float32)
    run = kernels.launch("SelectBesideKeptData", first, Tensor(y, Role.OUTPUT, "y"))
    assert (set(run.rules), run.failed) == ({"reserved-ub-in-use", harm} - {None}, harm is not None)
    assert np.isnan(y).all() if harm else (y == 2).all()


@pytest.mark.parametrize(("first", "harm"), [(0, "pipe-race"), (32, None)])
def test_select_races_with_a_copy_into_the_reserved_ub(kernels, first, harm):
    run = kernels.launch("SelectDuringCopy", first, Tensor(np.ones(8, np.float32), Role.INPUT, "x"))
    assert set(run.rules) == {"reserved-ub-in-use", harm} - {None}
