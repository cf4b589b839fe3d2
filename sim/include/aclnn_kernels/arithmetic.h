// The simplest built-in operators, of which op_api code composes others. Each returns null on failure.
#pragma once

#include "opdev/op_executor.h"

namespace l0op {

// The operands broadcast, and are promoted to one dtype.
const aclTensor* Add(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor);
const aclTensor* Sub(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor);
const aclTensor* Mul(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor);
const aclTensor* RealDiv(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor);
const aclTensor* LogicalAnd(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor);
const aclTensor* LogicalOr(const aclTensor* self, const aclTensor* other, aclOpExecutor* executor);

// No axes mean all of them.
const aclTensor* ReduceAny(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor);
// No axes mean none.
const aclTensor* ReduceSumOp(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor);
const aclTensor* ReduceMin(const aclTensor* self, const aclIntArray* dim, bool keepDim, aclOpExecutor* executor);
// With `noopWithEmptyDims`, no axes mean none.
const aclTensor* ReduceMax(const aclTensor* self, const aclIntArray* dim, bool keepDim, bool noopWithEmptyDims,
                           aclOpExecutor* executor);

const aclTensor* ZerosLike(const aclTensor* self, aclOpExecutor* executor);
const aclTensor* OnesLike(const aclTensor* self, aclOpExecutor* executor);

}  // namespace l0op
