#include "../op_kernel/unstack_tiling_data.h"
#include "register/op_def_registry.h"

namespace ops {
static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const gert::Shape& shape = *context->GetInputShape(0);
    if (shape.GetDimNum() != 2 || static_cast<int64_t>(context->GetComputeNodeOutputNum()) != shape.GetDim(0)) {
        return ge::GRAPH_FAILED;
    }
    for (int64_t row = 0; row < shape.GetDim(0); ++row) {
        *context->GetOutputShape(row) = gert::Shape({shape.GetDim(1)});
    }
    return ge::GRAPH_SUCCESS;
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    *context->GetTilingData<UnstackTilingData>() = {shape.GetDim(0), shape.GetDim(1)};
    return context->SetBlockDim(1);
}

struct Unstack : OpDef {
    explicit Unstack(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        SetInferShape(InferShape);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(Unstack);
}  // namespace ops
