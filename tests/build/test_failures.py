"""One run over many operators, most of them broken, each in its own way."""

import re

import pytest

from opsmath.operator.record import read_operators
from support.cli import opsmath, write_files

DEFINITION = """
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
{host}
namespace ops {{
struct {type} : OpDef {{
    explicit {type}(const char* name) : OpDef(name)
    {{
        Attr("n").Int();
        AICore().SetTiling([](gert::TilingContext* context) {{
            return *context->GetAttrs()->GetInt(0) == 0 ? ge::GRAPH_FAILED : context->SetBlockDim(1);
        }}).AddConfig("{soc}");
    }}
}};
OP_ADD({type});
}}
"""
KERNEL = """#include "kernel_operator.h"
extern "C" __global__ __aicore__ void {name}(GM_ADDR workspace, GM_ADDR tiling) {{ {kernel} }}
"""
CALLING_EXAMPLE = """
#include "acl/acl.h"
#include "aclnnop/aclnn_leaky.h"
int main()
{
    aclrtStream stream;
    uint64_t size;
    aclOpExecutor* executor;
    void* workspace = nullptr;
    aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream);
    aclnnLeakyGetWorkspaceSize(0, &size, &executor);
    aclnnLeakyGetWorkspaceSize(1, &size, &executor);
    aclnnLeaky(workspace, size, executor, stream);
    aclrtSynchronizeStream(stream);
}
"""

SHARED = "int SharedHelper() { return 1; }"
OPERATORS = {
    "fine": {
        "host": SHARED,
        "cmake": "add_all_modules_sources(OPTYPE fine ACLNNTYPE aclnn_exclude)\n",
        "example": '#include "aclnn_built_in.h"\nint main() { return aclnnBuiltIn() - 7; }',
    },
    "leaky": {"kernel": "AscendC::WaitFlag<AscendC::HardEvent::V_MTE3>(0);", "example": CALLING_EXAMPLE},
    "twin": {"host": SHARED, "example": "int main() { return 3; }"},
    "api": {"kernel": "AscendC::Qwxzyq(tiling);"},
    "header": {"host": '#include "op_host/unheard_of.h"'},
    "cmake": {"cmake": "add_all_modules_sources(OPTYPE cmake ACLNNTYPE aclnn)\nunheard_of()\n"},
    "lax": {"host": "int* Typed(void* any) { return any; }"},
    "link": {"host": "int Missing(int); int UsesIt() { return Missing(1); }"},
    "typo": {"host": "int Helper(); int value = Helpr();"},
    "later": {"soc": "ascend950"},
}
BUILT_IN_API = {
    "aclnn_built_in.h": 'extern "C" int aclnnBuiltIn();',
    "aclnn_built_in.cpp": 'extern "C" int aclnnBuiltIn() { return 7; }',
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("failures")
    for name, parts in OPERATORS.items():
        values = {"name": name, "type": name.title(), "host": "", "kernel": "", "soc": "ascend910b"} | parts
        files = {
            f"op_host/{name}_def.cpp": DEFINITION.format(**values),
            f"op_kernel/{name}.cpp": KERNEL.format(**values),
            "CMakeLists.txt": parts.get("cmake"),
            f"examples/test_aclnn_{name}.cpp": parts.get("example"),
        }
        write_files(folder / "math" / name, {path: text for path, text in files.items() if text})
    write_files(folder / "built_in/fine/op_api", BUILT_IN_API)
    return folder


def table(result):
    rows = result.stdout[result.stdout.index("\nOperator ") :].strip().splitlines()[1:-1]
    return {name: " | ".join(rest) for name, *rest in (re.split(" {2,}", row) for row in rows)}


def test_each_failure_is_named_in_one_line_and_the_rest_is_packaged(folder):
    result = opsmath(folder, status=1)
    assert table(result) == {
        "api": "not built | api.cpp:2: the simulator has no AscendC::Qwxzyq",
        "cmake": "not built | CMakeLists.txt:2: "
        "the CMake function unheard_of is not upstream's, and the repository's cmake/ does not define it",
        "fine": "packaged",
        "header": "not built | header_def.cpp:4: "
        "the header op_host/unheard_of.h would be the operator's or its repository's, but there is no such file",
        "later": "skipped | its OpDef declares ascend950, not ascend910b",
        "lax": "not built | lax_def.cpp:4: invalid conversion from 'void*' to 'int*' [-fpermissive]",
        "leaky": "packaged",
        "link": "not built | Missing(int) is not CANN's, and no definition was found in the operator or its repository",
        "twin": "packaged",
        "typo": "not built | typo_def.cpp:4: Helpr is declared neither by the simulator nor by the operator; "
        "the nearest name is Helper",
    }
    assert "AscendC::Qwxzyq(tiling);" in result.stderr  # the compiler's own message
    (tree,) = folder.glob("build/opsmath/sim/packages/*/vendors/custom_math")
    assert [operator.name for operator in read_operators(tree)] == ["fine", "leaky", "twin"]


def test_an_operator_for_another_soc_fails_when_asked_for_and_leaves_no_older_package(folder):
    opsmath(folder, "--ops=fine")
    assert "error: later: its OpDef declares ascend950" in opsmath(folder, "--ops=later", status=1).stderr
    assert not list(folder.glob("build_out/*"))


def test_an_example_passes_only_if_its_kernel_ran_cleanly(folder):
    result = opsmath(folder, "--run_example", "all", "eager", status=1)
    assert re.search(r"\[ERROR\] Leaky: .*refused the call", result.stdout)
    rows = table(result)
    assert rows["fine"].startswith("failed | its kernel was never launched")
    assert rows["leaky"].startswith("failed | test_aclnn_leaky.cpp: the sanitizer failed a launch")
    assert rows["twin"] == "failed | test_aclnn_twin.cpp: exit status 3"
    assert rows["api"] == "skipped | it has no examples/test_aclnn_*.cpp"


def test_a_mistake_in_op_yaml_is_a_wrong_call(folder):
    write_files(folder, {"math/twin/op.yaml": "\nin_place: true\n"})
    assert "op.yaml:2: " in opsmath(folder, "--ops=twin", status=2).stderr
    (folder / "math/twin/op.yaml").unlink()
