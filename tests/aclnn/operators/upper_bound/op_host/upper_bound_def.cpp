// Written for another chip, and without a kernel.
#include "register/op_def_registry.h"

namespace ops {

class UpperBound : public OpDef {
public:
    explicit UpperBound(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        Output("y").DataType({ge::DT_INT32}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend950");
    }
};

OP_ADD(UpperBound);

}  // namespace ops
