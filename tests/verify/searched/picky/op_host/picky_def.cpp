#include "register/op_def_registry.h"

namespace ops {

class Picky : public OpDef {
public:
    explicit Picky(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("tables").ParamType(DYNAMIC).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Input("picks").ParamType(REQUIRED).DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Input("offset").ParamType(REQUIRED).DataType({ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("secret").AttrType(OPTIONAL).Int(0);
        Attr("factor").AttrType(OPTIONAL).Float(1);
        Attr("mode").AttrType(OPTIONAL).String("plain");
        Attr("steps").AttrType(OPTIONAL).Int(-6);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Picky);

}  // namespace ops
