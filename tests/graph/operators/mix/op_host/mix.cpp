// Mix has a list, an optional input, an input whose values are its outputs' shape, and no dtype inference of its own.
#include "../op_kernel/mix_tiling.h"
#include "register/op_def_registry.h"
#include "util/const_util.h"

namespace ops {

static ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const size_t shapeInput = context->GetIrInputInstanceInfo(2)->GetInstanceStart();
    const bool known = Ops::Base::GetConstIntToShape(context, shapeInput, *context->GetOutputShape(0));
    *context->GetOutputShape(1) = *context->GetOutputShape(0);
    return known ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

// It does not check that the inputs are as long as the outputs, so its kernel can be made to fail.
static ge::graphStatus Tile(gert::TilingContext* context)
{
    const auto elements = static_cast<uint32_t>(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
    *context->GetTilingData<MixTiling>() = {elements, *context->GetAttrs()->GetFloat(0)};
    return context->SetBlockDim(1);
}

class Mix : public OpDef {
public:
    explicit Mix(const char* name) : OpDef(name)
    {
        Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
        Input("shape").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("total").DataType({ge::DT_FLOAT});
        Output("negated").DataType({ge::DT_FLOAT});
        Attr("scale").Float();
        Attr("note").AttrType(OPTIONAL).String("unused");
        Attr("grid").AttrType(OPTIONAL).ListInt({1, 2});
        SetInferShape(ops::InferShape);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Mix);

}  // namespace ops
