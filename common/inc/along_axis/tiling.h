// The tiling function of an operator along an axis.
#pragma once

#include "along_axis/arguments.h"
#include "along_axis/tiler.h"
#include "schedule/tiling.h"

namespace AlongAxis {

// A launch whose cores wait for each other must get them all at once.
constexpr uint32_t kAllCoresAtOnce = 1;

inline Extents ExtentsOf(const gert::Shape& shape, size_t axis)
{
    Extents extents{1, 1, 1};
    for (size_t index = 0; index < shape.GetDimNum(); ++index) {
        (index < axis ? extents.outer : index == axis ? extents.length : extents.inner) *= shape[index];
    }
    return extents;
}

template <typename Buffers>
ge::graphStatus PlanAndFinish(gert::TilingContext* context, Extents extents, uint64_t tilingKey)
{
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetPlatformInfo());
    const Schedule::Platform platform = Schedule::PlatformOf(context);
    const uint32_t bytes = ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
    const uint32_t words = Schedule::CeilDiv(bytes, kComputedBytes);
    const auto split = words > 1 ? &Split<InWords<Buffers>> : &Split<Buffers>;
    const Plan plan = split({extents.outer, extents.length, extents.inner * words}, bytes / words, platform);
    OP_CHECK_IF(plan.cores == 0,
                OP_LOGE(context, "the declared buffers do not fit in %lu bytes of UB", platform.ubBytes),
                return ge::GRAPH_FAILED);
    context->SetScheduleMode(plan.data.parts > 1 ? kAllCoresAtOnce : 0);
    return Schedule::Finish(context, plan.data, plan.cores, tilingKey, plan.workspaceBytes);
}

template <typename Buffers>
ge::graphStatus FillTiling(gert::TilingContext* context, uint64_t tilingKey)
{
    const gert::Shape* shapes[Buffers::kInputs + Buffers::kWeights];
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputDesc(0));
    for (uint32_t index = 0; index < Buffers::kInputs + Buffers::kWeights; ++index) {
        OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(index));
        OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputDesc(index));
        shapes[index] = &context->GetInputShape(index)->GetStorageShape();
        OP_CHECK_IF(shapes[index]->GetShapeSize() < 0 ||
                        context->GetInputDesc(index)->GetDataType() != context->GetOutputDesc(0)->GetDataType(),
                    OP_LOGE(context, "input %u must have a known shape, and the dtype of the output", index),
                    return ge::GRAPH_FAILED);
    }
    const int64_t axis = CheckedAxis<Buffers>(context, shapes);
    return axis == kRefused ? ge::GRAPH_FAILED
                            : PlanAndFinish<Buffers>(context, ExtentsOf(*shapes[0], axis), tilingKey);
}

}  // namespace AlongAxis
