// Keyed has template keys and two tiling classes, written as in the sibling repositories.
#include "../op_kernel/keyed_key.h"
#include "op_host/tiling_templates_registry.h"
#include "op_host/tiling_util.h"
#include "register/op_def_registry.h"

namespace optiling {

using namespace Ops::NN::Optiling;

template <int64_t kNumber, int64_t kMinElements>
class KeyedTiling : public TilingBaseClass {
    using TilingBaseClass::TilingBaseClass;

    ge::graphStatus GetShapeAttrsInfo() override
    {
        elements_ = Ops::NN::OpTiling::EnsureNotScalar(context_->GetInputShape(0)->GetStorageShape()).GetShapeSize();
        return ge::GRAPH_SUCCESS;
    }
    ge::graphStatus DoOpTiling() override { return context_->GetRawTilingData()->Append(kNumber); }
    ge::graphStatus DoLibApiTiling() override { return context_->SetNeedAtomic(true); }
    ge::graphStatus GetPlatformInfo() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus GetWorkspaceSize() override { return ge::GRAPH_SUCCESS; }
    ge::graphStatus PostTiling() override { return context_->SetBlockDim(1); }
    bool IsCapable() override { return elements_ >= kMinElements; }
    uint64_t GetTilingKey() const override
    {
        const uint64_t dtype = context_->GetInputDesc(0)->GetDataType();
        return GET_TPL_TILING_KEY(dtype, static_cast<uint64_t>(*context_->GetAttrs()->GetInt(0)), elements_ >= 16);
    }

    int64_t elements_ = 0;
};

using Small = KeyedTiling<1, 5>;
using Large = KeyedTiling<2, 16>;
using OtherChip = KeyedTiling<3, 0>;
REGISTER_TILING_TEMPLATE("Keyed", Small, 20);
REGISTER_OPS_TILING_TEMPLATE(Keyed, Large, 10);
REGISTER_TILING_TEMPLATE_NEW(Keyed, OtherChip, static_cast<int32_t>(platform_ascendc::SocVersion::ASCEND310P), 0);

IMPL_OP_OPTILING(Keyed).Tiling([](gert::TilingContext* context) {
    return TilingRegistry::GetInstance().DoTilingImpl(context);
});

}  // namespace optiling

namespace ops {

class Keyed : public OpDef {
public:
    explicit Keyed(const char* name) : OpDef(name)
    {
        Input("x").DataTypeList({ge::DT_FLOAT, ge::DT_INT16});
        Output("y").DataTypeList({ge::DT_INT64}).Follow("x", FollowType::SHAPE).InitValue({ScalarType::INT64, -7});
        Attr("mode").Int();
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Keyed);

}  // namespace ops
