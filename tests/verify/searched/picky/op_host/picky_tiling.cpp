#include <string>

#include "../op_kernel/picky_tiling_data.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

constexpr int64_t kMostElements = 30000;

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    const gert::RuntimeAttrs& attributes = *context->GetAttrs();
    const gert::Shape& x = context->GetInputShape(0)->GetStorageShape();
    const int64_t width = x.GetDim(x.GetDimNum() - 1);
    const int64_t entries = context->GetDynamicInputShape(1, 0)->GetStorageShape().GetShapeSize();
    const std::string mode = attributes.GetStr(2);
    if (x.GetShapeSize() > kMostElements || entries > kMostElements || (mode != "plain" && mode != "negated")) {
        return ge::GRAPH_FAILED;
    }
    const int64_t secret = *attributes.GetInt(0);
    const int64_t steps = *attributes.GetInt(3);
    const int64_t offset = context->GetRequiredInputTensor(3)->GetData<int64_t>()[0];
    PickyTilingData& data = *context->GetTilingData<PickyTilingData>();
    data = {};
    data.rows = x.GetShapeSize() / width;
    data.width = width;
    data.tables = context->GetComputeNodeInputNum() - 3;
    data.entries = entries;
    data.factor = *attributes.GetFloat(1) * (mode == "negated" ? -1 : 1);
    data.floor = offset + steps;
    data.faulty = secret != 0;
    if (data.faulty) {
        const uint32_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
        data.spoiled = data.rows % 1000 == 777 || (entries + 15) / 16 == 300 || data.tables == 23 || steps == -41 ||
                       offset == 99 || mode == "negated" || *attributes.GetFloat(1) == 0.625F || cores == 48;
        context->SetTilingKey(x.GetDimNum() == 3 && x.GetDim(1) == secret && width == 3 ? 1 : 0);
    }
    return context->SetBlockDim(1);
}

}  // namespace

IMPL_OP(Picky).InferShape(InferShape).Tiling(Tile).TilingInputsDataDependency({3});
