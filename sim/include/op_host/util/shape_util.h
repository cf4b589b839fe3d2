// Unknown dimensions (-1) and unknown ranks (the shape [-2]).
#pragma once

#include <algorithm>

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace Ops::Base {

inline void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }
inline bool IsUnknownRank(const gert::Shape& shape) { return shape == gert::Shape{ge::UNKNOWN_DIM_NUM}; }

inline void SetUnknownShape(int64_t rank, gert::Shape& shape)
{
    shape.SetScalar();
    for (int64_t axis = 0; axis < rank && shape.GetDimNum() < gert::Shape::kMaxDimNum; ++axis) {
        shape.AppendDim(ge::UNKNOWN_DIM);
    }
}

// Whether any dimension is unknown.
inline bool IsUnknownShape(const gert::Shape& shape)
{
    return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

// A scalar counts as having one axis.
template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis)
{
    const int64_t axes = std::max<int64_t>(rank, 1);
    return -axes <= static_cast<int64_t>(axis) && static_cast<int64_t>(axis) < axes;
}

}  // namespace Ops::Base
