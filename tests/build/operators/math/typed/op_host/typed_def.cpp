// An operator in upstream's more elaborate layout, with a type among its template arguments.
#include "register/op_def_registry.h"

namespace ops {

class Typed : public OpDef {
public:
    explicit Typed(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_INT8}).FormatList({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
        SetInferShape([](gert::InferShapeContext* context) {
            *context->GetOutputShape(0) = gert::Shape({4});
            return ge::GRAPH_SUCCESS;
        });
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Typed);

}  // namespace ops
