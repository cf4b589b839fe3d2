from pathlib import Path

import pytest

from support.cli import edit
from support.tiny import tiny_operator

HOST = """#include "log/log.h"
static int64_t FaultOf(gert::TilingContext* context)
{
    const int fault = *context->GetAttrs()->GetInt(0);
    const int32_t big = fault == 20 ? INT32_MAX : 0;
    if (fault == 21) {
        OP_LOGE(context, "no tile fits");  // logged
    }
    return (big + fault) % 100;  // overflow
}
"""


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """With the operator of twice.cpp, in a folder whose name needs quoting."""
    folder = tmp_path_factory.mktemp("debugged") / "my 仓库"
    files = {
        "op_kernel/twice.cpp": Path(__file__).with_name("twice.cpp").read_text(),
        "op_host/fault.h": HOST,
        "op.yaml": "reference: reference.twice\nderive_shapes: false\nexamples: [{shapes: {x: [384]}}]\n",
        "reference.py": "def twice(x):\n    return 2 * x\n",
    }
    operator = tiny_operator(folder / "math", "twice", "FaultOf(context)", '#include "fault.h"', files=files)
    definition = operator / "op_host" / "twice_def.cpp"
    edit(definition, "SetBlockDim(1)", "SetBlockDim(4)")
    edit(definition, "SetInferShape(", 'Attr("fault").AttrType(OPTIONAL).Int(0);\nSetInferShape(')
    return folder
