"""--profile FILE."""

import json
import re

import pytest

from support.cli import build, edit, opsmath, write_files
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

    source.write_text(readme_program().replace("return aclFinalize();", "__builtin_trap();"))
    assert "Launch 1: twice<128>" in opsmath(tmp_path, "--profile", "twice.asc", status=1).stdout
    assert [path.name for path in (tmp_path / "build_out/profile/twice.asc").iterdir()] == ["launch-1"]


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
    assert "ran no kernel to its end; nothing was timed" in opsmath(tmp_path, "--profile", "idle.asc", status=1).stderr


def test_a_program_may_call_an_operator_and_use_its_result(tmp_path):
    tree = build("floor").tree
    call = """
        const int64_t length = 1024, stride = 1;
        float* floored;
        aclrtMalloc((void**)&floored, bytes, ACL_MEM_MALLOC_HUGE_FIRST);
        const auto tensor = [&](float* data) {
            return aclCreateTensor(&length, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &length, 1, data);
        };
        uint64_t workspace;
        aclOpExecutor* executor;
        aclnnFloorGetWorkspaceSize(tensor(device), tensor(floored), &workspace, &executor);
        aclnnFloor(nullptr, workspace, executor, stream);
        device = floored;"""
    text = '#include "aclnn_floor.h"\n' + readme_program().replace("1023.0f", "7.5f").replace(LAUNCH, call + LAUNCH)
    write_files(tmp_path, {"both.asc": text})
    package = tree / "op_api/lib/libcust_opapi.so", "-I", tree / "op_api/include"
    printed = opsmath(tmp_path, "--profile", "both.asc", *package, env={"ASCEND_CUSTOM_OPP_PATH": str(tree)}).stdout
    assert "\n14\n" in printed
    assert re.findall(r"Launch \d: (\w+)", printed) == ["Floor", "twice"]
