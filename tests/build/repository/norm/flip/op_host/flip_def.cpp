#include "register/op_def_registry.h"

struct Flip : ops::OpDef {
    explicit Flip(const char* name) : OpDef(name)
    {
        Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
        Output("y").Follow("x");
        AICore().AddConfig("ascend910b");
    }
};
OP_ADD(Flip);

optiling::OpCheckFuncHelper check(FUNC_CHECK_SUPPORTED, "Flip", Flip("Flip").AICore().GetCheckSupport());
