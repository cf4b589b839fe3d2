// ACL's helpers for element types.
#include "acl/acl.h"
#include "opsim/dtype.h"
#include "opsim/float16.h"

float aclFloat16ToFloat(aclFloat16 value) { return opsim::Half::FromBits(value); }

aclFloat16 aclFloatToFloat16(float value) { return opsim::Half(value).bits; }

size_t aclDataTypeSize(aclDataType dataType)
{
    if (dataType == ACL_DT_UNDEFINED || dataType == ACL_STRING) {
        return 0;
    }
    return (opsim::BitsOf(static_cast<opsim::DType>(dataType)) + 7) / 8;
}
