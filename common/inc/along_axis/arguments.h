// The rules for the axis and the inputs' shapes, which infershape and tiling both apply.
#pragma once

#include "along_axis/layout.h"
#include "schedule/infershape.h"

namespace AlongAxis {

constexpr int64_t kRefused = -1;

// Whether they are equal, as far as they are known.
inline bool MayBeEqual(const gert::Shape& a, const gert::Shape& b)
{
    bool equal = a.GetDimNum() == b.GetDimNum();
    for (size_t axis = 0; equal && axis < a.GetDimNum(); ++axis) {
        equal = a[axis] == b[axis] || a[axis] == Schedule::kUnknownDim || b[axis] == Schedule::kUnknownDim;
    }
    return equal || Schedule::HasUnknownRank(a) || Schedule::HasUnknownRank(b);
}

// As in PyTorch, a tensor of rank 0 is one line of one element.
inline int64_t LengthOf(const gert::Shape& shape, int64_t axis) { return shape.GetDimNum() == 0 ? 1 : shape[axis]; }

// The axis that the operator's first attribute names, from the front; kRefused after logging why not.
// The first of the `shapes` has a known rank.
template <typename Buffers, typename Context>
int64_t CheckedAxis(Context* context, const gert::Shape* const* shapes)
{
    const gert::Shape& first = *shapes[0];
    const int64_t* dim = context->GetAttrs() == nullptr ? nullptr : context->GetAttrs()->GetInt(0);
    OP_CHECK_IF(dim == nullptr, OP_LOGE(context, "the first attribute must be the axis"), return kRefused);
    const auto rank = static_cast<int64_t>(Schedule::Max(first.GetDimNum(), 1));
    OP_CHECK_IF(*dim < -rank || *dim >= rank,
                OP_LOGE(context, "dim is %ld, but a tensor of rank %zu takes only %ld to %ld", *dim, first.GetDimNum(),
                        -rank, rank - 1),
                return kRefused);
    const int64_t axis = *dim < 0 ? *dim + rank : *dim;
    if constexpr (Buffers::kInputs + Buffers::kWeights > 1) {
        const gert::Shape line({LengthOf(first, axis)});
        for (uint32_t index = 1; index < Buffers::kInputs + Buffers::kWeights; ++index) {
            const bool full = index < Buffers::kInputs;
            OP_CHECK_IF(
                !MayBeEqual(*shapes[index], full ? first : line),
                OP_LOGE(context, "input %u has shape %s, but needs %s: a value for each %s of input 0", index,
                        Ops::Base::ToString(*shapes[index]).c_str(), Ops::Base::ToString(full ? first : line).c_str(),
                        full ? "element" : "position along dim"),
                return kRefused);
        }
    }
    return axis;
}

}  // namespace AlongAxis
