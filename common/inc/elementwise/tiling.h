// The tiling function of an elementwise operator.
#pragma once

#include "elementwise/tiler.h"
#include "schedule/tiling.h"

namespace Elementwise {

using Schedule::CompileInfo;
using Schedule::ParseNothing;

template <typename Buffers>
ge::graphStatus FillTiling(gert::TilingContext* context, uint64_t tilingKey)
{
    const gert::StorageShape* output = context->GetOutputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, output);
    const int64_t elements = output->GetStorageShape().GetShapeSize();
    for (uint32_t index = 0; index < Buffers::kInputs; ++index) {
        const gert::StorageShape* input = context->GetInputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, input);
        const int64_t inputElements = input->GetStorageShape().GetShapeSize();
        OP_CHECK_IF(inputElements != elements || elements < 0,
                    OP_LOGE(context, "input %u has %ld elements and the output %ld; they must be equal and known",
                            index, inputElements, elements),
                    return ge::GRAPH_FAILED);
    }

    const auto* description = context->GetInputDesc(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, description);
    const ge::DataType dtype = description->GetDataType();
    const Element element{static_cast<uint32_t>(ge::GetSizeByDataType(dtype)),
                          dtype == ge::DT_FLOAT16 || dtype == ge::DT_BF16};

    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetPlatformInfo());
    const Platform platform = Schedule::PlatformOf(context);
    const Plan plan = Split<Buffers>(static_cast<uint64_t>(elements), element, platform);
    OP_CHECK_IF(plan.data.tileElements == 0,
                OP_LOGE(context, "the declared buffers do not fit in %lu bytes of UB", platform.ubBytes),
                return ge::GRAPH_FAILED);
    return Schedule::Finish(context, plan.data, plan.cores, tilingKey);
}

}  // namespace Elementwise
