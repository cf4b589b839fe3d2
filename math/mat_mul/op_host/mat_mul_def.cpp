#include "register/op_def_registry.h"

namespace ops {

class MatMul : public OpDef {
public:
    explicit MatMul(const char* name) : OpDef(name)
    {
        const std::vector<ge::DataType> dtypes = {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16};
        const std::vector<ge::Format> formats(dtypes.size(), ge::FORMAT_ND);
        Input("x1").ParamType(REQUIRED).DataType(dtypes).Format(formats).UnknownShapeFormat(formats).AutoContiguous();
        Input("x2").ParamType(REQUIRED).DataType(dtypes).Format(formats).UnknownShapeFormat(formats).AutoContiguous();
        Input("bias").ParamType(OPTIONAL).DataType(dtypes).Format(formats).UnknownShapeFormat(formats).AutoContiguous();
        Output("y").ParamType(REQUIRED).DataType(dtypes).Format(formats).UnknownShapeFormat(formats);
        Attr("transpose_x1").AttrType(OPTIONAL).Bool(false);
        Attr("transpose_x2").AttrType(OPTIONAL).Bool(false);
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(MatMul);

}  // namespace ops
