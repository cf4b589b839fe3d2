#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "../op_kernel/triple_tiling_data.h"
#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

constexpr uint64_t kCores = 6;
constexpr uint64_t kGranule = 32;
constexpr uint64_t kUnluckySize = 65;

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    const gert::Shape& shape = *context->GetInputShape(0);
    *context->GetOutputShape(0) = shape;
    const bool refuses = Fault{*context->GetAttrs()->GetInt(0)} == Fault::RefusesEmpty && shape.GetShapeSize() == 0;
    return refuses ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context)
{
    const Fault fault{*context->GetAttrs()->GetInt(0)};
    const int64_t axis = *context->GetAttrs()->GetInt(1);
    const gert::Shape& shape = context->GetInputShape(0)->GetStorageShape();
    uint64_t total = shape.GetShapeSize();
    if (fault == Fault::NegativeAxis && axis < 0) {
        total /= shape.GetDim(shape.GetDimNum() - 1);
    }
    if (fault == Fault::Count32) {
        total = static_cast<uint32_t>(total);
    }
    if (fault == Fault::RefusesRank0 && shape.GetDimNum() == 0) {
        return ge::GRAPH_FAILED;
    }
    if (fault == Fault::TilingCrashes && total == kUnluckySize) {
        std::raise(SIGFPE);
    }
    if (fault == Fault::TilingHangs && total == kUnluckySize) {
        pause();
    }
    if (static uint64_t calls = 0; fault == Fault::KeepsState && ++calls > 1) {
        total /= 2;
    }

    const uint64_t cores = std::clamp<uint64_t>(total / 1000, 1, kCores);
    const uint64_t perCore = std::max(((total + cores - 1) / cores + kGranule - 1) / kGranule * kGranule, kGranule);
    const bool searchFails = fault == Fault::IgnoredTileSearch && perCore / kTripleTile > UINT16_MAX;
    *context->GetTilingData<TripleTilingData>() = {total, perCore, searchFails ? 0 : kTripleTile, fault};
    context->SetBlockDim(cores);
    const platform_ascendc::PlatformAscendC platform(context->GetPlatformInfo());
    context->GetWorkspaceSizes(1)[0] = platform.GetLibApiWorkSpaceSize() + shape.GetDimNum() * 512;
    return ge::GRAPH_SUCCESS;
}

}  // namespace

IMPL_OP(Triple).InferShape(InferShape).Tiling(Tile);
