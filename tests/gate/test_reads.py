"""A change selects the operators whose builds read the changed file."""

import pytest

from opsmath.build.request import build_request
from opsmath.gate import timing
from opsmath.gate.selection import Scope, select
from opsmath.options import Options
from support.cli import edit, write_files
from support.git import git, start_repository
from support.tiny import tiny_operator

SHARED = {
    "math/shared/unit.h": '#include "deep.h"\n',
    "math/shared/deep.h": "constexpr int kUnit = 1;\n",
    "math/shared/unused.h": "",
    "math/shared/options.cmake": "",
    "math/shared/example.h": "",
    "math/shared/target.inc": "",
    "math/shared/helper.py": "",
    "tests/references.py": "",
}


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    folder = write_files(tmp_path_factory.mktemp("reads"), SHARED | {".gitignore": "build*\n"})
    host = '#define HEADER "../../shared/unit.h"\n#include HEADER\n#if 0\n#include "../../shared/unused.h"\n#endif'
    tiny_operator(folder / "math", "one", "kUnit", host)
    cmake = "include(${CMAKE_CURRENT_LIST_DIR}/../shared/options.cmake)\n"
    cmake += "add_all_modules_sources(OPTYPE two ACLNNTYPE aclnn)"
    files = {"CMakeLists.txt": cmake, "examples/test_aclnn_two.cpp": '#include "../../shared/example.h"\n'}
    two = tiny_operator(folder / "math", "two", host='#include "link.h"', files=files)
    (two / "op_host/link.h").symlink_to("../../shared/target.inc")
    three = tiny_operator(folder / "experimental/math", "three", files={"reference.py": ""})
    guarded = '#if __CCE_AICORE__ == 220\n#include "../../../../math/shared/deep.h"\n#endif\n#include "tiling.h"'
    edit(three / "op_kernel/three.cpp", '#include "tiling.h"', guarded)
    start_repository(folder)
    return folder


@pytest.fixture
def options(repository):
    git(repository, "checkout", ".")
    return Options(workspace=repository, backend="sim")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("unit.h", ["one"]),
        ("deep.h", ["one", "three"]),
        ("unused.h", []),
        ("options.cmake", ["two"]),
        ("example.h", ["two"]),
        ("target.inc", ["two"]),
        ("helper.py", ["one", "three", "two"]),
        ("../../tests/references.py", ["three"]),
    ],
)
def test_a_shared_file_selects_its_readers(options, name, expected):
    with (options.workspace / "math/shared" / name).open("a") as file:
        file.write("\n")
    assert [folder.name for folder in select(Scope(), build_request(options)).folders] == expected


def test_a_file_that_only_the_second_soc_reads_selects_its_reader(tmp_path):
    write_files(tmp_path, {"math/shared/later.h": "", ".gitignore": "build*\n"})
    tiny_operator(tmp_path / "math", "first")
    both = tiny_operator(tmp_path / "math", "both")
    (definition,) = both.glob("op_host/*.cpp")
    edit(definition, '.AddConfig("ascend910b");', '.AddConfig("ascend910b"); AICore().AddConfig("ascend950");')
    guarded = '#if __NPU_ARCH__ == 3510\n#include "../../shared/later.h"\n#endif\n#include "tiling.h"'
    edit(both / "op_kernel/both.cpp", '#include "tiling.h"', guarded)
    start_repository(tmp_path)
    write_files(tmp_path, {"math/shared/later.h": "\n"})
    options = Options(workspace=tmp_path, backend="sim", soc="ascend910b", other_socs=("ascend950",))
    assert [folder.name for folder in select(Scope(), build_request(options)).folders] == ["both"]


def test_a_deleted_shared_header_selects_all(options):
    (options.workspace / "math/shared/unit.h").unlink()
    assert [folder.name for folder in select(Scope(), build_request(options)).folders] == ["one", "three", "two"]


def test_the_base_is_timed_with_its_own_shared_header(options):
    write_files(options.workspace, {"math/shared/unit.h": "constexpr int kUnit = 2;\n"})
    selection = select(Scope(), build_request(options))
    (baseline,) = timing.build_baselines(selection, selection.folders, build_request(options)).values()
    assert [operator.name for operator in baseline.operators] == ["one"]
