#include <cstring>

#include "../op_kernel/mixer_tiling_data.h"
#include "register/op_impl_registry.h"

namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetOutputShape(1) = *context->GetDynamicInputShape(0, 0);
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    MixerTilingData& data = *context->GetTilingData<MixerTilingData>();
    data = {};
    data.size = context->GetDynamicInputShape(0, 0)->GetStorageShape().GetShapeSize();
    while (context->GetDynamicInputShape(0, data.partCount) != nullptr) {
        ++data.partCount;
    }
    const gert::RuntimeAttrs& attributes = *context->GetAttrs();
    data.gain = *attributes.GetFloat(0);
    if (context->GetOptionalInputShape(1) != nullptr) {
        data.biasSign = std::strcmp(attributes.GetStr(1), "add") == 0 ? 1 : -1;
    }
    for (size_t index = 0; index < attributes.GetListInt(2)->GetSize(); ++index) {
        data.shift += attributes.GetListInt(2)->GetData()[index];
    }
    const gert::Tensor& steps = *context->GetRequiredInputTensor(3);
    for (int64_t index = 0; index < steps.GetShapeSize(); ++index) {
        data.shift += steps.GetData<int64_t>()[index];
    }
    data.sign = *attributes.GetBool(3) ? -1 : 1;
    context->SetBlockDim(1);
    return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP(Mixer).InferShape(InferShape).Tiling(Tile).TilingInputsDataDependency({3});
