#include "register/op_def_registry.h"

namespace ops {

class Mixer : public OpDef {
public:
    explicit Mixer(const char* name) : OpDef(name)
    {
        Input("parts").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("weight").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND}).Scalar();
        Input("steps").ParamType(REQUIRED).DataType({ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
        Output("total").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("positive").ParamType(REQUIRED).DataType({ge::DT_BOOL}).Format({ge::FORMAT_ND});
        Attr("gain").AttrType(REQUIRED).Float();
        Attr("mode").AttrType(OPTIONAL).String("add");
        Attr("shifts").AttrType(OPTIONAL).ListInt({});
        Attr("negate").AttrType(OPTIONAL).Bool(false);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Mixer);

}  // namespace ops
