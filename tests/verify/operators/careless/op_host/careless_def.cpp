// z = x + y as strangers write it: its own aclnn functions, no infershape, no op.yaml, and a tiling for matrices only.
#include "register/op_def_registry.h"

namespace ops {

class Careless : public OpDef {
public:
    explicit Careless(const char* name) : OpDef(name)
    {
        const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT16, ge::DT_FLOAT16};
        const std::vector<ge::Format> formats = {ge::FORMAT_NCHW, ge::FORMAT_ND};
        Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Input("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Output("z").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Careless);

}  // namespace ops
