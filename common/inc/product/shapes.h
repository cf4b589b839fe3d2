// M, N and K from the shapes of a call, for infershape and for tiling.
#pragma once

#include "product/layout.h"
#include "schedule/infershape.h"

namespace Product {

using Schedule::kUnknownDim;

struct Lengths {
    int64_t m = kUnknownDim;
    int64_t n = kUnknownDim;
    int64_t k = kUnknownDim;
    bool transposeA = false;
    bool transposeB = false;
    bool hasBias = false;
};

// False if the shape has another rank, or contradicts what is known.
inline bool Learn(const gert::Shape& shape, std::initializer_list<int64_t*> lengths)
{
    if (Schedule::HasUnknownRank(shape)) {
        return true;
    }
    bool fits = shape.GetDimNum() == lengths.size();
    for (size_t axis = 0; fits && axis < lengths.size(); ++axis) {
        int64_t& known = *lengths.begin()[axis];
        const int64_t given = shape.GetDim(axis);
        known = known == kUnknownDim ? given : known;
        fits = given == kUnknownDim || given == known;
    }
    return fits;
}

inline const gert::Shape& Plain(const gert::Shape& shape) { return shape; }
inline const gert::Shape& Plain(const gert::StorageShape& shape) { return shape.GetStorageShape(); }

// The first two attributes say which factors are transposed.
template <typename Buffers, typename Context>
ge::graphStatus ReadLengths(Context* context, Lengths& found)
{
    const auto isSet = [attributes = context->GetAttrs()](size_t index) {
        const bool* value = attributes != nullptr ? attributes->GetBool(index) : nullptr;
        return value != nullptr && *value;
    };
    found.transposeA = isSet(0);
    found.transposeB = isSet(1);
    const auto* a = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, a);
    const auto* b = context->GetInputShape(1);
    OP_CHECK_NULL_WITH_CONTEXT(context, b);
    int64_t *m = &found.m, *n = &found.n, *k = &found.k;
    OP_CHECK_IF(!Learn(Plain(*a), {found.transposeA ? k : m, found.transposeA ? m : k}),
                OP_LOGE(context, "the first factor must have rank 2, not %zu", Plain(*a).GetDimNum()),
                return ge::GRAPH_FAILED);
    OP_CHECK_IF(!Learn(Plain(*b), {found.transposeB ? n : k, found.transposeB ? k : n}),
                OP_LOGE(context, "the second factor must have the shape %s, where the first gives K = %ld",
                        found.transposeB ? "[N, K]" : "[K, N]", found.k),
                return ge::GRAPH_FAILED);
    const auto* bias = Buffers::kHasBias ? context->GetOptionalInputShape(2) : nullptr;
    found.hasBias = bias != nullptr;
    OP_CHECK_IF(found.hasBias && !Learn(Plain(*bias), {n}),
                OP_LOGE(context, "the bias must have the shape [N], where N = %ld", found.n), return ge::GRAPH_FAILED);
    for (uint32_t index = Buffers::kFirstMatrix; index != Buffers::kFirstMatrix + Buffers::kMatrices; ++index) {
        const auto* matrix = context->GetRequiredInputShape(index);
        OP_CHECK_NULL_WITH_CONTEXT(context, matrix);
        OP_CHECK_IF(!Learn(Plain(*matrix), {m, n}),
                    OP_LOGE(context, "input %u must have the result's shape, [%ld, %ld]", index, found.m, found.n),
                    return ge::GRAPH_FAILED);
    }
    return ge::GRAPH_SUCCESS;
}

}  // namespace Product
