// Descriptions of tensors, and of buffers, in which programs keep what they know of their data.
#include <numeric>
#include <vector>

#include "acl/status.h"

struct aclTensorDesc {
    aclDataType dataType;
    aclFormat format;
    std::vector<int64_t> dims;
};

struct aclDataBuffer {
    void* data;
    size_t size;
};

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format)
{
    OPSIM_REQUIRE(numDims == 0 || (numDims > 0 && dims), nullptr, "%s: numDims is %d, and dims is %p", __func__,
                  numDims, static_cast<const void*>(dims));
    return new aclTensorDesc{dataType, format, {dims, dims + numDims}};
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }
aclDataType aclGetTensorDescType(const aclTensorDesc* desc) { return desc ? desc->dataType : ACL_DT_UNDEFINED; }
aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) { return desc ? desc->format : ACL_FORMAT_UNDEFINED; }
size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc ? desc->dims.size() : 0; }

// 0 if a dimension is unknown.
size_t aclGetTensorDescElementCount(const aclTensorDesc* desc)
{
    const auto times = [](size_t count, int64_t dim) { return dim < 0 ? 0 : count * dim; };
    return desc ? std::accumulate(desc->dims.begin(), desc->dims.end(), size_t{1}, times) : 0;
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc)
{
    return aclGetTensorDescElementCount(desc) * aclDataTypeSize(aclGetTensorDescType(desc));
}

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize)
{
    OPSIM_REQUIRE_POINTER(desc);
    OPSIM_REQUIRE_POINTER(dimSize);
    OPSIM_REQUIRE(index < desc->dims.size(), ACL_ERROR_INVALID_PARAM, "%s: index is %zu, and the rank is %zu", __func__,
                  index, desc->dims.size());
    *dimSize = desc->dims[index];
    return ACL_SUCCESS;
}

aclDataBuffer* aclCreateDataBuffer(void* data, size_t size) { return new aclDataBuffer{data, size}; }
void* aclGetDataBufferAddr(const aclDataBuffer* dataBuffer) { return dataBuffer ? dataBuffer->data : nullptr; }
size_t aclGetDataBufferSizeV2(const aclDataBuffer* dataBuffer) { return dataBuffer ? dataBuffer->size : 0; }

aclError aclDestroyDataBuffer(const aclDataBuffer* dataBuffer)
{
    OPSIM_REQUIRE_POINTER(dataBuffer);
    delete dataBuffer;
    return ACL_SUCCESS;
}
