#include <algorithm>

#include "../op_kernel/scaler_tiling_data.h"
#include "register/op_impl_registry.h"

namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    *context->GetOutputShape(0) = *context->GetInputShape(0);
    return ge::GRAPH_SUCCESS;
}

uint64_t LimitOf(Fault fault)
{
    switch (fault) {
        case Fault::RightUpTo2To29: return 1U << 29;
        case Fault::UnsignedBytesBelowLimit: return (1U << 30) + (1U << 24);  // only the last core wraps
        case Fault::SignedBytesBelowLimit: return (1U << 29) + (1U << 23);
        case Fault::RoundsUpIn32Bits: return UINT32_MAX;
        default: return UINT64_MAX;
    }
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    const Fault fault{*context->GetAttrs()->GetInt(0)};
    const uint64_t total = context->GetInputShape(0)->GetStorageShape().GetShapeSize();
    const uint64_t tile = fault == Fault::TileCountIn16Bits ? 1024 : 16384;
    const uint64_t cores = fault == Fault::WrapsLateOnOneCore ? 1 : fault == Fault::RightInTwoPasses ? 4 : 40;
    const uint64_t rounded = total + cores * 256 - 1;
    const uint64_t perCore =
        (fault == Fault::RoundsUpIn32Bits ? static_cast<uint32_t>(rounded) : rounded) / (cores * 256) * 256;
    *context->GetTilingData<ScalerTilingData>() = {total, perCore, tile, *context->GetAttrs()->GetFloat(1), fault};
    context->SetBlockDim(std::clamp<uint64_t>((total + perCore - 1) / std::max<uint64_t>(perCore, 1), 1, cores));
    context->GetWorkspaceSizes(1)[0] = 0;
    return total > LimitOf(fault) ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP(Scaler).InferShape(InferShape).Tiling(Tile);
