"""What a newcomer is told about a mistake, and while waiting."""

import threading

import pytest

from opsmath.base import files
from opsmath.build.diagnose import explain
from opsmath.build.request import build_request
from opsmath.options import Options
from support.cli import write_files

TILE = "Elementwise::Tile<int, Elementwise::Buffers<2, 0> >"


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (
            f"cannot convert '{TILE}' to 'const Elementwise::Tile<float, Elementwise::Buffers<2, 0> >&'",
            "Tile<int, ...>",
        ),
        (f"no matching function for call to 'NsHypot::Formula::Compute({TILE}&)'", "add that overload"),
        ("'Sqr' is not a member of 'AscendC'; did you mean 'Sqrt'?", "no AscendC::Sqr; the nearest name is Sqrt"),
        ("'INFINITY' was not declared in this scope", "add #include <math.h>"),
    ],
)
def test_a_compiler_error_says_what_to_do(tmp_path, error, words):
    assert words in str(explain(f"hypot.h:9:1: error: {error}\n", tmp_path))


def test_a_suggested_command_builds_as_the_gate_did(tmp_path):
    write_files(tmp_path, {"atvoss/elewise/elewise_sch.h": ""})
    request = build_request(Options(workspace=tmp_path, backend="sim", soc="ascend950", atvoss=tmp_path))
    assert request.flags == f" --atvoss={tmp_path / 'atvoss'} --soc=ascend950"
    assert build_request(Options(workspace=tmp_path, backend="sim")).flags == ""


def test_only_a_build_that_waits_for_another_says_so(tmp_path, monkeypatch):
    said, heard = [], threading.Event()
    monkeypatch.setattr(files.sys.stderr, "write", lambda text: (said.append(text), heard.set()))

    def second():
        with files.locked(tmp_path):
            said.append("second")

    waiter = threading.Thread(target=second)
    with files.locked(tmp_path):
        monkeypatch.setattr(files, "_SILENT_WAIT_SECONDS", 0)
        waiter.start()
        heard.wait(30)
    waiter.join()
    assert said == [f"Waiting for another build in {tmp_path}\n", "second"]


@pytest.mark.parametrize(("symbol", "hinted"), [("Kernel<float>::kTile", True), ("Kernel::Run(ns::Tiling)", False)])
def test_a_constant_that_is_passed_by_reference_needs_a_definition(tmp_path, symbol, hinted):
    assert ("static constexpr" in str(explain(f"a.o: undefined reference to `{symbol}'\n", tmp_path))) == hinted
