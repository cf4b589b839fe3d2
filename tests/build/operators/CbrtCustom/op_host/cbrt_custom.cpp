// The msopgen layout: no CMakeLists.txt, and all host code in one file.
#include "cbrt_custom_tiling.h"
#include "register/op_def_registry.h"

namespace optiling {

template <typename Data>
static ge::graphStatus Save(gert::TilingContext* context, int64_t length, uint64_t key)
{
    Data data;
    data.set_length(length);
    data.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(data.GetDataSize());
    context->SetBlockDim(1);
    return context->SetTilingKey(key);
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const int64_t length = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    if (length == 99) {
        return Save<CbrtTiling>(context, length, 7);
    }
    return length < 10 ? Save<CbrtTiling>(context, length, 1001) : Save<CbrtLongTiling>(context, length, 1002);
}

}  // namespace optiling

namespace ops {

static ge::graphStatus FourFacts(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = gert::Shape({4});
    return ge::GRAPH_SUCCESS;
}

class CbrtCustom : public OpDef {
public:
    explicit CbrtCustom(const char* name) : OpDef(name)
    {
        Input("x").ParamType(REQUIRED).DataType({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_INT8});
        Input("x").FormatList({ge::FORMAT_ND});
        Output("y").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_INT32, ge::DT_UINT32, ge::DT_INT32});
        Output("y").FormatList({ge::FORMAT_ND});
        SetInferShape(FourFacts);
        AICore()
            .SetTiling(optiling::Tile)
            .AddConfig("ascend910b", OpAICoreConfig().ExtendCfgInfo("opInterface.value", "cbrt"));
    }
};

OP_ADD(CbrtCustom);

}  // namespace ops
