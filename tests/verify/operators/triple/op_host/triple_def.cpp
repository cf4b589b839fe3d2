#include "register/op_def_registry.h"

namespace ops {

class Triple : public OpDef {
public:
    explicit Triple(const char* name) : OpDef(name)
    {
        const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_BF16, ge::DT_INT32};
        const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
        Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats).AutoContiguous();
        Output("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Attr("fault").AttrType(OPTIONAL).Int(0);
        Attr("axis").AttrType(OPTIONAL).Int(0);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Triple);

}  // namespace ops
