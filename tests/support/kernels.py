"""An operator whose kernel a test writes. Its tiling takes the key from an attribute, and writes four words."""

import shutil

import numpy as np

import opsmath
from support import cli

HOST = """
#include "register/op_def_registry.h"
#include "register/op_impl_registry.h"
struct Chosen : ops::OpDef {
    explicit Chosen(const char* name) : OpDef(name)
    {
        Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_INT16, ge::DT_INT8});
        Output("y").DataTypeList({ge::DT_INT64}).Follow("x", ops::FollowType::SHAPE);
        Attr("key").Int();
        AICore().SetTiling([](gert::TilingContext* context) {
            for (int32_t word : {11, 22, 33, 44}) {
                context->GetRawTilingData()->Append(word);
            }
            context->SetTilingKey(*context->GetAttrs()->GetInt(0));
            return context->SetBlockDim(1);
        }).AddConfig("ascend910b");
    }
};
namespace ops { OP_ADD(Chosen); }
"""
# The `word` of Word<n> is the tiling data's nth, so it shows which struct was read.
PRELUDE = """#include "kernel_operator.h"
template <int n> struct Word { int32_t before[n], word; }; struct First { int32_t word; };
__aicore__ void Put(GM_ADDR y, long v) { AscendC::GlobalTensor<long> g; g.SetGlobalBuffer((long*)y); g.SetValue(0,v); }
"""
ENTRY = 'extern "C" __global__ __aicore__ void chosen(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)'


def write_kernel(workspace, text):
    """`text` begins on line 4 of the kernel's source, and ENTRY in it stands for the head of the entry."""
    kernel = workspace / "math/chosen/op_kernel/chosen.cpp"
    if not kernel.exists():
        cli.write_files(kernel.parents[1], {"op_host/chosen_def.cpp": HOST, "op_kernel/chosen.cpp": ""})
    kernel.write_text(PRELUDE + text.replace("ENTRY", ENTRY))
    return kernel


def caller(tree):
    """A function from a key and a dtype to what the kernel puts."""
    package = opsmath.load(tree)
    return lambda key, dtype="float32": int(package.chosen(np.zeros(1, dtype), key=key, out=np.zeros(1, np.int64))[0])


def built_copy(workspace, copy):
    """A copy, since a process cannot load a rebuilt library from the same path."""
    return caller(shutil.copytree(cli.build("chosen", workspace=workspace).tree, copy / "custom_math", symlinks=True))
