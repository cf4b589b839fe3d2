// Which axes a call reduces, from the operator's first attribute.
#pragma once

#include <bitset>
#include <string>
#include <vector>

#include "reduction/layout.h"
#include "register/op_impl_registry.h"

namespace Reduction {

constexpr size_t kMostAxes = 8;
constexpr int64_t kLongestIndexedLine = INT32_MAX;

struct Axes {
    std::bitset<kMostAxes> reduced;
    std::string fault;  // why the call must be refused, if it must
};

template <typename Buffers>
std::vector<int64_t> DimsOf(const gert::RuntimeAttrs& attributes)
{
    if constexpr (Buffers::kOver == kOneDim) {
        return {*attributes.GetInt(0)};
    } else {
        const auto* list = attributes.GetListInt(0);
        return {list->GetData(), list->GetData() + list->GetSize()};
    }
}

// No dims mean all axes. As in PyTorch, a tensor of rank 0 takes the dims 0 and -1.
template <typename Buffers>
Axes AxesOf(const gert::Shape& shape, const std::vector<int64_t>& dims)
{
    using std::to_string;
    const int64_t rank = std::max<int64_t>(shape.GetDimNum(), 1);
    Axes axes{dims.empty() ? ~0ULL : 0, rank > int64_t{kMostAxes} ? "the input has more than 8 axes" : ""};
    for (size_t index = 0; index < dims.size() && axes.fault.empty(); ++index) {
        const int64_t dim = dims[index];
        if (dim < -rank || dim >= rank) {
            return {{},
                    "dim " + to_string(dim) + " is outside [" + to_string(-rank) + ", " + to_string(rank - 1) + "]"};
        }
        const size_t axis = dim < 0 ? dim + rank : dim;
        if constexpr (Buffers::kOver == kListOfDims) {
            if (axes.reduced[axis]) {
                return {{}, "the dims name axis " + to_string(axis) + " twice"};
            }
        }
        axes.reduced[axis] = true;
    }
    if constexpr (!Buffers::kTakesEmptyLines) {
        for (size_t axis = 0; axis < shape.GetDimNum() && axes.fault.empty(); ++axis) {
            if (axes.reduced[axis] && shape.GetDim(axis) == 0) {
                return {{}, "axis " + to_string(axis) + " is empty, so it has no extreme"};
            }
            if constexpr (Buffers::kIndexed) {
                if (axes.reduced[axis] && shape.GetDim(axis) > kLongestIndexedLine) {
                    return {{}, "axis " + to_string(axis) + " is longer than 2^31 - 1, the most that an index counts"};
                }
            }
        }
    }
    return axes;
}

}  // namespace Reduction
