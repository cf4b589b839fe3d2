// Whether tensors share memory.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

#include "opdev/op_executor.h"
#include "opdev/tensor_view_utils.h"

namespace {  // each wrapper has its own copy, whatever version its neighbours in a library were made with

// Marks the offsets that the first `count` axes reach from `offset`; false if one of them is taken.
inline bool Take(const std::vector<std::pair<int64_t, int64_t>>& axes, size_t count, int64_t offset,
                 std::vector<bool>& taken)
{
    if (count == 0) {
        const bool wasFree = !taken[offset];
        taken[offset] = true;
        return wasFree;
    }
    for (int64_t index = 0; index < axes[count - 1].second; ++index) {
        if (!Take(axes, count - 1, offset + index * axes[count - 1].first, taken)) {
            return false;
        }
    }
    return true;
}

inline bool OverlapsItself(const aclTensor* tensor)
{
    std::vector<std::pair<int64_t, int64_t>> axes;  // stride and length
    for (size_t axis = 0; axis < tensor->GetViewShape().GetDimNum(); ++axis) {
        if (tensor->GetViewShape()[axis] > 1) {
            axes.emplace_back(std::abs(tensor->GetViewStrides()[axis]), tensor->GetViewShape()[axis]);
        }
    }
    std::sort(axes.begin(), axes.end());
    // Only the axes up to the last one that steps into the reach of the finer ones can collide.
    size_t interleaved = 0;
    int64_t interleavedReach = 1;
    int64_t reach = 1;
    int64_t elements = 1;
    for (size_t axis = 0; axis < axes.size(); ++axis) {
        const bool stepsIn = axes[axis].first < reach;
        reach += axes[axis].first * (axes[axis].second - 1);
        elements *= axes[axis].second;
        if (elements > reach) {
            return true;
        }
        interleaved = stepsIn ? axis + 1 : interleaved;
        interleavedReach = stepsIn ? reach : interleavedReach;
    }
    std::vector<bool> taken(interleavedReach);
    return !Take(axes, interleaved, 0, taken);
}

// Strided tensors may interleave, so of those only the first element counts.
inline std::pair<uintptr_t, uintptr_t> BytesOf(const aclTensor* tensor)
{
    const auto first = reinterpret_cast<uintptr_t>(tensor->GetData());
    const int64_t count = op::IsContiguous(tensor) ? tensor->Numel() : 1;
    return {first, first + op::CalcShapeBytes(count, tensor->GetDataType(), true)};
}

inline bool Overlap(const aclTensor* one, const aclTensor* other)
{
    if (one->IsEmpty() || other->IsEmpty() || one->GetStorageAddr() == nullptr || other->GetStorageAddr() == nullptr) {
        return false;
    }
    return BytesOf(one).first < BytesOf(other).second && BytesOf(other).first < BytesOf(one).second;
}

}  // namespace
