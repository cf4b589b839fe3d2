// A sigmoid as slow as a first attempt can be, for the profiler to be measured on.
#include "register/op_def_registry.h"

namespace ops {

class Naive : public OpDef {
public:
    explicit Naive(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Attr("tile").AttrType(OPTIONAL).Int(16);
        Attr("peek").AttrType(OPTIONAL).Bool(false);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Naive);

}  // namespace ops
