// Kinds of element types, and their promotion.
#pragma once

#include <initializer_list>

#include "opdev/common_types.h"

namespace op {

bool CheckType(DataType dtype, const std::initializer_list<DataType>& validTypes);
bool IsBasicType(DataType dtype);
bool IsNumberType(DataType dtype);
bool IsRealNumberType(DataType dtype);
bool IsComplexType(DataType dtype);
bool IsFloatingType(DataType dtype);
bool IsIntegralType(DataType dtype, bool includeBool = false);

// Whether a result of one type may be stored in the other: complex stays complex, floating does not become integral,
// and only bool becomes bool.
bool CanCast(DataType from, DataType to);
// The type in which the two are combined; DT_UNDEFINED where CANN has none.
DataType PromoteType(DataType first, DataType second);

DataType ToDataType(const std::string& name);
constexpr DataType ToOpDataType(aclDataType type)
{
    return type == ACL_DT_UNDEFINED ? DataType::DT_UNDEFINED : static_cast<DataType>(type);
}
aclDataType ToAclDataType(DataType type);
ge::AscendString ToString(const std::initializer_list<DataType>& dataTypes);

// `ceil` rounds up the bytes of a type narrower than a byte.
int64_t CalcShapeBytes(int64_t size, DataType dataType, bool ceil = false);

}  // namespace op
