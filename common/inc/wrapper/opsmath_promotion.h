// The dtype in which a call is computed when its tensors do not have those of a kernel.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "opdev/data_type_utils.h"
#include "opdev/op_executor.h"

namespace {  // each wrapper has its own copy, whatever version its neighbours in a library were made with

inline bool IsReal(op::DataType dtype) { return op::IsFloatingType(dtype) || op::IsIntegralType(dtype, true); }

inline bool IsAmong(op::DataType dtype, const std::vector<op::DataType>& dtypes)
{
    return std::count(dtypes.begin(), dtypes.end(), dtype) > 0;
}

// As op::PromoteType, with two additions for what the kernels lack. `result` is the dtype of the caller's output.
inline op::DataType CommonDataType(const std::vector<const aclTensor*>& tensors, op::DataType result,
                                   const std::vector<op::DataType>& kernels)
{
    // Frameworks pass a plain number as a double of rank 0, which is not meant to make the call one of doubles.
    const auto isNumber = [](const aclTensor* tensor) {
        return tensor->GetDataType() == ge::DT_DOUBLE && tensor->GetViewShape().GetDimNum() == 0;
    };
    const auto isShortFloat = [](op::DataType dtype) { return op::IsFloatingType(dtype) && dtype != ge::DT_DOUBLE; };
    const bool floatsSuffice = std::any_of(tensors.begin(), tensors.end(), [&](const aclTensor* tensor) {
        return isShortFloat(tensor->GetDataType()) || (isShortFloat(result) && !isNumber(tensor));
    });
    const bool narrowsNumbers = floatsSuffice && result != ge::DT_DOUBLE && !IsAmong(ge::DT_DOUBLE, kernels);
    std::optional<op::DataType> common;
    for (const aclTensor* tensor : tensors) {
        const op::DataType own = narrowsNumbers && isNumber(tensor) ? ge::DT_FLOAT : tensor->GetDataType();
        common = common ? op::PromoteType(*common, own) : own;
        if (common == ge::DT_UNDEFINED) {
            return ge::DT_UNDEFINED;
        }
    }
    const bool onlyFloats = std::all_of(kernels.begin(), kernels.end(), op::IsFloatingType);
    return onlyFloats && !op::IsFloatingType(*common) ? ge::DT_FLOAT : *common;
}

// `common` itself, or a wider dtype of its kind that has a kernel.
inline op::DataType KernelDataType(op::DataType common, const std::vector<op::DataType>& kernels)
{
    if (IsAmong(common, kernels)) {
        return common;
    }
    for (const op::DataType wider : {ge::DT_INT32, ge::DT_INT64, ge::DT_FLOAT}) {
        if (IsAmong(wider, kernels) && IsReal(common) && op::IsFloatingType(wider) == op::IsFloatingType(common) &&
            op::PromoteType(common, wider) == wider) {
            return wider;
        }
    }
    return ge::DT_UNDEFINED;
}

}  // namespace
