// z = x + y as strangers write it: its own aclnn functions, no infershape, no op.yaml, and a tiling for matrices only.
#include "register/op_def_registry.h"

namespace ops {

class Careless : public OpDef {
public:
    explicit Careless(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Input("y").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        Output("z").ParamType(REQUIRED).DataType({ge::DT_FLOAT16}).Format({ge::FORMAT_ND});
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Careless);

}  // namespace ops
