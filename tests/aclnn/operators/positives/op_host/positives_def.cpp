// Keeps the positive elements, so only its kernel knows the output's length.
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus TilePositives(gert::TilingContext* context)
{
    *context->GetTilingData<int64_t>() = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    return context->SetBlockDim(1);
}

class Positives : public OpDef {
public:
    explicit Positives(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND}).OutputShapeDependOnCompute();
        AICore().SetTiling(TilePositives).AddConfig("ascend910b");
    }
};

OP_ADD(Positives);

}  // namespace ops
