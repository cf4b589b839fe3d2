// y = x * factor, with its own aclnn functions and with InferDataType in op_graph/.
#include "register/op_def_registry.h"

namespace ops {

class Scaler : public OpDef {
public:
    explicit Scaler(const char* name) : OpDef(name)
    {
        const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_FLOAT16};
        const std::vector<ge::Format> formats = {ge::FORMAT_ND, ge::FORMAT_ND};
        Input("x").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Output("y").ParamType(REQUIRED).DataType(dtypes).Format(formats);
        Attr("fault").AttrType(OPTIONAL).Int(0);
        Attr("factor").AttrType(OPTIONAL).Float(2);
        Attr("result").AttrType(OPTIONAL).Int(ge::DT_FLOAT);  // names the output's dtype, for InferDataType alone
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Scaler);

}  // namespace ops
