// Checks of axes, and text for their messages.
#pragma once

#include <sstream>
#include <vector>

#include "exe_graph/runtime/runtime_tensor.h"

namespace ops {

inline std::vector<int64_t> ToVector(const gert::Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }

// The product of the dimensions from `begin` up to `end`.
inline int64_t GetPartShapeSize(const gert::Shape& shape, size_t begin, size_t end)
{
    return begin < end ? shape[begin] * GetPartShapeSize(shape, begin + 1, end) : 1;
}

// Whether its values are known.
inline bool IsConstTensor(const gert::Tensor* tensor)
{
    return tensor && (tensor->GetShapeSize() == 0 || (tensor->GetAddr() && tensor->GetPlacement() == gert::kOnHost));
}

inline bool IsDimValid(int64_t rank, int64_t axis) { return -rank <= axis && axis < rank; }

template <typename... Parts>
std::string ConcatString(const Parts&... parts)
{
    std::ostringstream text;
    (text << ... << parts);
    return text.str();
}

template <typename T>
std::string ToStringWithSize(const T* values, size_t count)
{
    std::string text;
    for (size_t index = 0; index < count; ++index) {
        text += ConcatString(index == 0 ? "" : ", ", +values[index]);
    }
    return "[" + text + "]";
}

inline std::string GetAttrValueErrMsg(const std::string& name, const std::string& actual, const std::string& expected)
{
    return ConcatString("attribute ", name, " is ", actual, ", but should be ", expected);
}

inline std::string GenInvalidDimMsg(const std::string& name, int64_t rank, int64_t axis)
{
    return GetAttrValueErrMsg(name, ConcatString(axis), ConcatString("from ", -rank, " to ", rank - 1));
}

inline std::string GenInvalidDimMsg(const std::string& name, size_t position, int64_t rank, int64_t axis)
{
    return GenInvalidDimMsg(ConcatString(name, "[", position, "]"), rank, axis);
}

}  // namespace ops
