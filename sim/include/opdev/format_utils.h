// Formats of tensors.
#pragma once

#include "opdev/common_types.h"

namespace op {

// A layout of the NPU's own, in which the storage is not the view.
bool IsPrivateFormat(Format format);
Format ToFormat(const std::string& name);
ge::AscendString ToString(Format format);

using ge::GetFormatFromSub;
using ge::GetPrimaryFormat;
using ge::GetSubFormat;
using ge::HasC0Format;
using ge::HasSubFormat;
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(ge::GetPrimaryFormat(format)); }
inline int64_t GetC0Format(int32_t format) { return ge::GetC0Value(format); }

inline Format ToOpFormat(aclFormat format)
{
    return format == ACL_FORMAT_UNDEFINED ? Format::FORMAT_MAX : static_cast<Format>(format);
}
inline aclFormat ToAclFormat(Format format)
{
    return format < Format::FORMAT_END ? static_cast<aclFormat>(format) : ACL_FORMAT_UNDEFINED;
}

}  // namespace op
