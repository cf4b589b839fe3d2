#include "../op_kernel/row_facts_tiling_data.h"
#include "register/op_def_registry.h"

namespace ops {
static ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    *context->GetTilingData<RowFactsTilingData>() = {shape.GetDim(0), shape.GetDim(1), *context->GetAttrs()->GetInt(0)};
    return context->SetBlockDim(1);
}

struct RowFacts : OpDef {
    explicit RowFacts(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("top").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("place").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("variance").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("way").AttrType(OPTIONAL).Int(kRight);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};
OP_ADD(RowFacts);
}  // namespace ops
