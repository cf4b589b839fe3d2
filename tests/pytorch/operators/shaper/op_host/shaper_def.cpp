// Gives ones, in a shape that `rule` derives from those of a and b, and in the dtype that `as-float` chooses.
#include <algorithm>
#include <map>
#include <string>

#include "register/op_def_registry.h"

namespace ops {
namespace {

ge::graphStatus InferShapes(gert::InferShapeContext* context)
{
    const int64_t a = context->GetInputShape(0)->GetDim(0), b = context->GetInputShape(1)->GetDim(0);
    const std::map<std::string, gert::Shape> shapes = {
        {"linear", {a + b, 2 * b - 1}},       {"product", {a * b}},
        {"larger", {std::max(a, b)}},         {"capped", {std::min<int64_t>(a, 100), b}},
        {"padded", {(a + 7) / 8 * 8}},        {"squeezed", a == 1 ? gert::Shape({b}) : gert::Shape({a, b})},
        {"exception", {a == 77 ? a + 1 : a}}, {"open", {-1}},
    };
    *context->GetOutputShape(0) = shapes.at(context->GetAttrs()->GetStr(0));
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferDataTypes(gert::InferDataTypeContext* context)
{
    return context->SetOutputDataType(0, *context->GetAttrs()->GetBool(1) ? ge::DT_FLOAT : ge::DT_INT32);
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    *context->GetTilingData<int64_t>() = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
    return context->SetBlockDim(1);
}

}  // namespace

class Shaper : public OpDef {
public:
    explicit Shaper(const char* name) : OpDef(name)
    {
        Input("a").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Input("lambda").DataType({ge::DT_FLOAT, ge::DT_FLOAT}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Output("y").DataType({ge::DT_FLOAT, ge::DT_INT32}).Format({ge::FORMAT_ND, ge::FORMAT_ND});
        Attr("rule").AttrType(OPTIONAL).String("linear");
        Attr("as-float").AttrType(OPTIONAL).Bool(true);
        SetInferShape(InferShapes).SetInferDataType(InferDataTypes);
        AICore().SetTiling(Tile).AddConfig("ascend910b");
    }
};

OP_ADD(Shaper);

}  // namespace ops
