// The promotion of two tensors' dtypes as PyTorch does it, under the names that ops-math uses.
#pragma once

#include "op_api/op_api_def.h"
#include "opdev/data_type_utils.h"
#include "opdev/op_log.h"

namespace op {

// The complex type whose parts hold this floating type; DT_UNDEFINED for any other.
static inline DataType InnerTypeToComplexType(DataType dtype)
{
    return IsFloatingType(dtype) || IsComplexType(dtype) ? PromoteType(dtype, DataType::DT_COMPLEX32)
                                                         : DataType::DT_UNDEFINED;
}

// `lower`, that of a scalar, counts only where it is of a higher kind: bool, integral, floating, complex.
static inline DataType CombineCategoriesWithComplex(DataType higher, DataType lower)
{
    const auto kindOf = [](DataType dtype) {
        return IsComplexType(dtype)    ? 4
               : IsFloatingType(dtype) ? 3
               : IsIntegralType(dtype) ? 2
                                       : dtype == DataType::DT_BOOL;
    };
    if (kindOf(higher) >= kindOf(lower)) {
        return higher;
    }
    return IsFloatingType(higher) ? InnerTypeToComplexType(higher) : lower;
}

static inline DataType BinaryOpTypePromote(const aclTensor* self, const aclTensor* other, bool integersToFloat = false)
{
    OP_CHECK(self && other, OP_LOGE(ACLNN_ERR_PARAM_NULLPTR, "self or other is null"), return DataType::DT_UNDEFINED);
    if (self->GetViewShape().IsScalar()) {
        std::swap(self, other);
    }
    const DataType dtype = self->GetViewShape().IsScalar() == other->GetViewShape().IsScalar()
                               ? PromoteType(self->GetDataType(), other->GetDataType())
                               : CombineCategoriesWithComplex(self->GetDataType(), other->GetDataType());
    return integersToFloat && IsIntegralType(dtype, true) ? DataType::DT_FLOAT : dtype;
}

}  // namespace op
