"""--profile FILE."""

import json

import pytest

from support.cli import edit, opsmath, write_files
from support.programs import line_with, readme_program

LAUNCH = "twice<128><<<8, nullptr, stream>>>(device);"


def test_each_launch_gets_its_profile(tmp_path):
    source = write_files(tmp_path, {"twice.asc": readme_program()}) / "twice.asc"
    edit(source, LAUNCH, f"{LAUNCH} twice<64><<<2, nullptr, stream>>>(device); {LAUNCH}")
    edit(source, "    Muls(", '    printf("a core\\n");\n    Muls(')
    text = opsmath(tmp_path, "--profile", "twice.asc", "--json=times.json").stdout
    assert text.count("a core\n") == 8 + 2 + 8
    assert "\n4092\n" in text
    assert "Launch 2: twice<64>(device: 4,096 bytes) on a modelled Ascend910B3" in text
    assert "as launch 1" in text

    fields = json.loads((tmp_path / "times.json").read_text())
    launches = fields["launches"]
    moved = [(each["block_dim"], each["bytes_read"], each["bytes_written"]) for each in launches]
    assert moved == [(8, 4096, 4096), (2, 512, 512), (8, 4096, 4096)]
    assert fields["task_duration_us"] == pytest.approx(sum(each["task_duration_us"] for each in launches))
    assert ("twice.asc", line_with(source, "Muls(")) in [(each["file"], each["line"]) for each in launches[0]["lines"]]
    assert "Muls(tile, tile" in (tmp_path / "build_out/profile/twice.asc/launch-2/profile.html").read_text()


def test_plain_code_takes_time_and_a_fault_is_told_beside_it(tmp_path):
    source = write_files(tmp_path, {"twice.asc": readme_program()}) / "twice.asc"
    busy = "int64_t v = GetBlockIdx(); for (int i = 0; i < 20000; ++i) { v = v * 3 % 1001; } tile.SetValue(0, v);"
    edit(source, "    Muls(", f"{busy}\n    Muls(")
    edit(source, "PipeBarrier<PIPE_ALL>();\n    DataCopy(mine", "DataCopy(mine")
    text = opsmath(tmp_path, "--profile", "twice.asc", "--json=times.json", status=1).stdout
    assert "[pipe-race]" in text
    # Four operations in each turn, at 1,800 MHz.
    assert json.loads((tmp_path / "times.json").read_text())["task_duration_us"] == pytest.approx(47, rel=0.25)


def test_a_program_without_a_launch_has_no_time(tmp_path):
    write_files(tmp_path, {"idle.asc": "int main() {}"})
    assert "launched no kernel; nothing was timed" in opsmath(tmp_path, "--profile", "idle.asc", status=1).stderr
