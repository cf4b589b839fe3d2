// Every kind of parameter and attribute. Tiling reports the attributes that reached it.
#include <cstring>

#include "../op_kernel/mixed_tiling_data.h"
#include "register/op_def_registry.h"

namespace ops {
namespace {

template <typename T>
float Sum(const gert::ContinuousVector* list)
{
    float sum = 0;
    for (size_t index = 0; index < list->GetSize(); ++index) {
        sum += static_cast<const T*>(list->GetData())[index];
    }
    return sum;
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::RuntimeAttrs* attrs = context->GetAttrs();
    const gert::Tensor* shifts = context->GetRequiredInputTensor(5);
    *context->GetTilingData<MixedTiling>() = {
        context->GetInputShape(0)->GetStorageShape().GetShapeSize(),
        context->GetRequiredInputShape(4)->GetStorageShape().GetShapeSize(),
        context->GetOptionalInputShape(1) != nullptr,
        {static_cast<float>(*attrs->GetInt(0)), *attrs->GetFloat(1), static_cast<float>(*attrs->GetBool(2)),
         static_cast<float>(std::strlen(attrs->GetStr(3))), static_cast<float>(attrs->GetStr(3)[1]),
         Sum<int64_t>(attrs->GetAttrPointer<gert::ContinuousVector>(4)),
         Sum<float>(attrs->GetAttrPointer<gert::ContinuousVector>(5)),
         Sum<bool>(attrs->GetAttrPointer<gert::ContinuousVector>(6)),
         static_cast<float>(shifts->GetData<int64_t>()[shifts->GetShapeSize() - 1])}};
    return context->SetBlockDim(1);
}

ge::graphStatus InferShapes(gert::InferShapeContext* context)
{
    const gert::Shape shape = *context->GetInputShape(0);
    const gert::Shape* bias = context->GetOptionalInputShape(1);
    for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
        *context->GetOutputShape(index) = index == 1 ? gert::Shape({MixedTiling::kFactCount}) : shape;
    }
    return bias == nullptr || *bias == shape ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED;
}

OpParamDef& With(OpParamDef& parameter, ge::DataType first, ge::DataType second)
{
    return parameter.DataType({first, second, first}).Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_ND});
}

OpParamDef& Numeric(OpParamDef& parameter) { return With(parameter, ge::DT_FLOAT, ge::DT_INT32); }

}  // namespace

class Mixed : public OpDef {
public:
    explicit Mixed(const char* name) : OpDef(name)
    {
        Numeric(Input("x")).Format({ge::FORMAT_ND, ge::FORMAT_ND, ge::FORMAT_NC1HWC0});
        Numeric(Input("bias")).ParamType(OPTIONAL);
        Numeric(Input("more_inputs")).ParamType(DYNAMIC);
        Numeric(Input("scale")).Scalar();
        Numeric(Input("terms")).ScalarList();
        With(Input("shifts"), ge::DT_INT64, ge::DT_INT64).ValueDepend(REQUIRED);
        Numeric(Input("total"));
        Numeric(Output("y"));
        With(Output("facts"), ge::DT_FLOAT, ge::DT_FLOAT);
        Numeric(Output("total"));
        Numeric(Output("copies")).ParamType(DYNAMIC);
        Attr("default").AttrType(REQUIRED).Int();
        Attr("ratio").AttrType(OPTIONAL).Float(1);
        Attr("keep_dims").AttrType(OPTIONAL).Bool(false);
        Attr("mode").AttrType(OPTIONAL).String("a\"); */\n#error ?\?/ \xe4\xb8\xad");
        Attr("axes").AttrType(OPTIONAL).ListInt({3, 4});
        Attr("weights").AttrType(OPTIONAL).ListFloat({0.25F, 1e3F});
        Attr("flags").AttrType(OPTIONAL).ListBool({true, false, true});
        SetInferShape(InferShapes);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Mixed);

}  // namespace ops
