// The built-in L0 functions that op_api code leans on. Each returns null on failure, with the cause recorded.
#pragma once

#include "opdev/make_op_executor.h"

namespace l0op {

// A view where x is contiguous already, else a copy in the workspace.
const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor);
// Writes x to the view y, and returns y.
const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor);
// From a view of x's storage to a view of y's.
const aclTensor* ViewCopy(const aclTensor* y, const op::Shape& dstSize, const op::Strides& dstStride, int64_t dstOffset,
                          const aclTensor* x, const op::Shape& srcSize, const op::Strides& srcStride, int64_t srcOffset,
                          aclOpExecutor* executor);
const aclTensor* ViewCopy(const aclTensor* y, const aclTensor* dstSize, const aclTensor* dstStride,
                          const aclTensor* dstOffset, const aclTensor* x, const aclTensor* srcSize,
                          const aclTensor* srcStride, const aclTensor* srcOffset, aclOpExecutor* executor);

const aclTensor* Cast(const aclTensor* self, op::DataType dstDtype, aclOpExecutor* executor);
const aclTensor* CastOnlyForConvBackward(const aclTensor* self, op::DataType dstDtype, aclOpExecutor* executor);
const aclTensor* Fill(const aclTensor* dims, const aclTensor* value, const aclIntArray* outShape,
                      aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* shape, aclOpExecutor* executor);
const aclTensor* Expand(const aclTensor* self, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* Transpose(const aclTensor* x, const aclIntArray* perm, aclOpExecutor* executor);
const aclTensor* Transpose(const aclTensor* x, const aclTensor* y, const aclTensor* perm, aclOpExecutor* executor);
// A size of -1 reaches to the end of its axis.
const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* size,
                       aclOpExecutor* executor);
const aclTensor* Slice(const aclTensor* x, const aclTensor* y, const aclTensor* offset, const aclTensor* size,
                       aclOpExecutor* executor);

// These move no data. One dimension of a new shape may be -1.
const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor);
const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* dim, aclOpExecutor* executor);
const aclTensor* SqueezeNd(const aclTensor* x, int64_t dim, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* dim, aclOpExecutor* executor);
const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t dim, aclOpExecutor* executor);
// With a null executor it changes x itself. Only transdata.h, which may be the repository's, may give that default.
const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor);

}  // namespace l0op

namespace op {

const aclTensor* CopyToNpu(const aclTensor* src, aclOpExecutor* executor);
// At once, into memory from aclrtMalloc that the caller frees.
const aclTensor* CopyToNpuSync(const aclTensor* src, aclOpExecutor* executor);
aclnnStatus CopyNpuToNpu(const aclTensor* src, const aclTensor* dst, aclOpExecutor* executor);

}  // namespace op
