// The tiling function of a matrix product.
#pragma once

#include "product/shapes.h"
#include "product/tiler.h"
#include "schedule/tiling.h"

namespace Product {

// The copies out count the bytes from one row of the result to the next in 32 bits.
constexpr int64_t kMostColumns = (int64_t{1} << 30) - 1;

enum class Kernel { kCubeOnly, kWithEpilogue };

template <typename Buffers, Kernel kKernel>
ge::graphStatus FillTiling(gert::TilingContext* context, uint64_t tilingKey)
{
    Lengths lengths;
    if (ReadLengths<Buffers>(context, lengths) != ge::GRAPH_SUCCESS) {
        return ge::GRAPH_FAILED;
    }
    OP_CHECK_IF(std::min({lengths.m, lengths.n, lengths.k}) < 0 || lengths.n > kMostColumns,
                OP_LOGE(context, "M, N and K are %ld, %ld and %ld; they must be known, and N below 2^30", lengths.m,
                        lengths.n, lengths.k),
                return ge::GRAPH_FAILED);
    TilingData problem{};
    problem.m = lengths.m;
    problem.n = lengths.n;
    problem.k = lengths.k;
    problem.transposeA = lengths.transposeA;
    problem.transposeB = lengths.transposeB;
    problem.hasBias = lengths.hasBias;

    const auto* description = context->GetInputDesc(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, description);
    const uint32_t elementBytes = ge::GetSizeByDataType(description->GetDataType());
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetPlatformInfo());
    const uint32_t cubeCores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
    OP_CHECK_IF(cubeCores == 0, OP_LOGE(context, "the chip has no cube cores"), return ge::GRAPH_FAILED);
    Plan plan = Split(problem, elementBytes, cubeCores);

    uint64_t workspaceBytes = 0;
    if constexpr (kKernel == Kernel::kWithEpilogue) {
        const Schedule::Platform platform = Schedule::PlatformOf(context);
        plan.data.bufferElements = BufferElements<Buffers>(elementBytes, Schedule::UsableUbBytes(platform));
        OP_CHECK_IF(plan.data.bufferElements == 0,
                    OP_LOGE(context, "the declared buffers do not fit in %lu bytes of UB", platform.ubBytes),
                    return ge::GRAPH_FAILED);
        workspaceBytes = sizeof(float) * plan.cores * kSlots * plan.data.tileRows * plan.data.tileColumns;
    }
    return Schedule::Finish(context, plan.data, plan.cores, tilingKey, workspaceBytes);
}

}  // namespace Product
