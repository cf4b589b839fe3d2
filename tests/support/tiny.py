"""The smallest operator with tensors: y is x reversed, plus a number that host code computes."""

from support.cli import write_files

_HOST = """#include <vector>
#include "register/op_def_registry.h"
#include "../op_kernel/tiling.h"
{host}
namespace ops {{
struct {type} : OpDef {{
    explicit {type}(const char* name) : OpDef(name)
    {{
        Input("x").DataType({{ge::DT_FLOAT}}).Format({{ge::FORMAT_ND}});
        Output("y").DataType({{ge::DT_FLOAT}}).Format({{ge::FORMAT_ND}});
        SetInferShape([](gert::InferShapeContext* context) {{
            {infershape}
            *context->GetOutputShape(0) = *context->GetInputShape(0);
            return ge::GRAPH_SUCCESS;
        }});
        AICore().SetTiling([](gert::TilingContext* context) {{
            const int64_t count = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
            *context->GetTilingData<Tiling>() = {{count, static_cast<float>({offset})}};
            return context->SetBlockDim(1);
        }}).AddConfig("ascend910b");
    }}
}};
OP_ADD({type});
}}
"""
_KERNEL = """#include "kernel_operator.h"
#include "tiling.h"
extern "C" __global__ __aicore__ void {name}(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{{
    REGISTER_TILING_DEFAULT(Tiling);
    GET_TILING_DATA(data, tiling);
    AscendC::GlobalTensor<float> from, to;
    from.SetGlobalBuffer((__gm__ float*)x, data.count);
    to.SetGlobalBuffer((__gm__ float*)y, data.count);
    for (int64_t i = 0; i < data.count; ++i) {{
        to.SetValue(i, from.GetValue(data.count - 1 - i) + data.offset);
    }}
}}
"""
# Prints y for x = 0, 1, 2, 3, or for as many elements as its argument says.
CALLER = """#include <cstdio>
#include <cstdlib>
#include "acl/acl.h"
#include "aclnn_{name}.h"
int main(int count, char** arguments)
{{
    float values[4] = {{0, 1, 2, 3}};
    const int64_t shape = count > 1 ? atoi(arguments[1]) : 4, stride = 1;
    aclrtStream stream;
    void *memory[2], *workspace = nullptr;
    aclTensor* tensors[2];
    aclInit(nullptr), aclrtSetDevice(0), aclrtCreateStream(&stream);
    for (int i = 0; i < 2; ++i) {{
        aclrtMalloc(&memory[i], 16, ACL_MEM_MALLOC_HUGE_FIRST);
        aclrtMemcpy(memory[i], 16, values, 16, ACL_MEMCPY_HOST_TO_DEVICE);
        tensors[i] = aclCreateTensor(&shape, 1, ACL_FLOAT, &stride, 0, ACL_FORMAT_ND, &shape, 1, memory[i]);
    }}
    for (int call = 0; call < 2; ++call) {{
        uint64_t size;
        aclOpExecutor* executor;
        if (aclnn{type}GetWorkspaceSize(tensors[0], tensors[1], &size, &executor) != 0) {{
            return fputs(aclGetRecentErrMsg(), stderr), 1;
        }}
        aclrtMalloc(&workspace, size + 1, ACL_MEM_MALLOC_HUGE_FIRST);
        aclnn{type}(workspace, size, executor, stream), aclrtSynchronizeStream(stream);
    }}
    aclrtMemcpy(values, 16, memory[1], 16, ACL_MEMCPY_DEVICE_TO_HOST);
    printf("%g %g %g %g", values[0], values[1], values[2], values[3]);
}}
"""


def tiny_operator(parent, name, offset="0", host="", infershape="", files=None):
    """`offset` is an expression of the tiling function, which knows `count`; `host` precedes that function."""
    values = {"name": name, "type": name.title(), "offset": offset, "host": host, "infershape": infershape}
    sources = {
        f"op_host/{name}_def.cpp": _HOST.format(**values),
        "op_kernel/tiling.h": "#pragma once\n#include <cstdint>\nstruct Tiling { int64_t count; float offset; };\n",
        f"op_kernel/{name}.cpp": _KERNEL.format(**values),
        "CMakeLists.txt": f"add_all_modules_sources(OPTYPE {name} ACLNNTYPE aclnn)\n",
    }
    return write_files(parent / name, sources | (files or {}))
