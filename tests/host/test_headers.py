"""What is read from, and rewritten in, an operator's own headers."""

from opsmath.calling.call import bare_type
from opsmath.generate.standalone import with_common
from opsmath.verify.misuse import handwritten_entries
from support.cli import write_files

API = """
#include "aclnn/aclnn_base.h"
#include "not_here.h"
#define RESULTS uint64_t* size, aclOpExecutor** executor
extern "C" {
ACLNN_API aclnnStatus aclnnOwnGetWorkspaceSize(aclTensor const* self /* (x, y) */, int64_t axis, RESULTS);
ACLNN_API aclnnStatus aclnnOddGetWorkspaceSize(const UnheardOf* self, RESULTS);
#if 0
ACLNN_API aclnnStatus aclnnOldGetWorkspaceSize(const aclTensor* self, uint64_t* size, aclOpExecutor** executor);
#endif
}
"""


def test_prototypes_are_those_that_a_compiler_sees(tmp_path):
    entries = handwritten_entries(write_files(tmp_path, {"op_api/aclnn_own.h": API}))
    assert {
        entry: [(name, bare_type(c_type)) for name, c_type in types.items()] for entry, types in entries.items()
    } == {"aclnnOwn": [("self", "aclTensor"), ("axis", "int64_t"), ("size", "uint64_t"), ("executor", "aclOpExecutor")]}


def test_a_standalone_copy_changes_code_and_leaves_strings():
    def source(header, namespace):
        return (
            f'/*\n#include "elementwise/loop.h"\n*/\r\n#include {header}\r\n'
            f'char quote = \'"\'; {namespace}::TilingData data; auto text = R"(" Elementwise 算子)";  // {namespace}\n'
        ).encode("gbk")

    files = with_common({"op_kernel/op.cpp": source("<elementwise/tiling.h>", "Elementwise")}, namespace_prefix="Op")
    assert files["op_kernel/op.cpp"] == source('"elementwise/tiling.h"', "OpElementwise")
    assert "op_kernel/elementwise/loop.h" not in files
    assert b"namespace OpElementwise {" in files["op_kernel/elementwise/tiling.h"]
