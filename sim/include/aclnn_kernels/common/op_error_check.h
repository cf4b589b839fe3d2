// The argument checks of op_api code. Each records what is wrong and runs `leave`.
#pragma once

#include "opdev/op_dfx.h"
#include "opdev/shape_utils.h"

const int32_t NCHW_N_DIM = 0;
const int32_t NCHW_C_DIM = 1;
const int32_t NHWC_N_DIM = 0;
const int32_t NHWC_C_DIM = 3;

#define OPSIM_REQUIRE(condition, leave, ...) OP_CHECK(condition, OP_LOGE(ACLNN_ERR_PARAM_INVALID, __VA_ARGS__), leave)
#define OPSIM_TEXT(value) op::ToString(value).GetString()
#define OPSIM_SHAPE_TEXT(tensor) OPSIM_TEXT((tensor)->GetViewShape())
#define OPSIM_DTYPE_TEXT(tensor) OPSIM_TEXT((tensor)->GetDataType())

#define OP_CHECK_NULL(pointer, leave)   \
    if (IsNullptr(pointer, #pointer)) { \
        leave;                          \
    }
#define OP_CHECK_COMM_INPUT(workspaceSize, executor) \
    CHECK_RET(opsim::opdev::HasResultPointers(workspaceSize, executor), ACLNN_ERR_PARAM_NULLPTR)

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, allowed, leave)                                                         \
    OPSIM_REQUIRE(op::CheckType((tensor)->GetDataType(), allowed), leave, "%s has dtype %s; allowed: %s", #tensor, \
                  OPSIM_DTYPE_TEXT(tensor), OPSIM_TEXT(allowed))
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, dtype, leave)                                                \
    OPSIM_REQUIRE((tensor)->GetDataType() == (dtype), leave, "%s has dtype %s; allowed: %s", #tensor, \
                  OPSIM_DTYPE_TEXT(tensor), OPSIM_TEXT(dtype))
#define OP_CHECK_DTYPE_NOT_SAME(first, second, leave)                                                               \
    OPSIM_REQUIRE((first)->GetDataType() == (second)->GetDataType(), leave,                                         \
                  "%s has dtype %s and %s has %s; they must be the same", #first, OPSIM_DTYPE_TEXT(first), #second, \
                  OPSIM_DTYPE_TEXT(second))
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(result, wanted, leave)                                     \
    OPSIM_REQUIRE(op::CanCast(result, wanted), leave, "a result of dtype %s cannot be stored as %s", \
                  OPSIM_TEXT(result), OPSIM_TEXT(wanted))

#define OPSIM_REQUIRE_SHAPES(condition, first, second, leave, rule)                                                    \
    OPSIM_REQUIRE(condition, leave, "%s has shape %s and %s has %s; they must " rule, #first, OPSIM_SHAPE_TEXT(first), \
                  #second, OPSIM_SHAPE_TEXT(second))
#define OP_CHECK_BROADCAST(first, second, leave)                                                                    \
    OPSIM_REQUIRE_SHAPES(op::CheckBroadcastShape((first)->GetViewShape(), (second)->GetViewShape()), first, second, \
                         leave, "broadcast")
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(first, second, result, leave)                                            \
    OPSIM_REQUIRE_SHAPES(op::BroadcastInferShape((first)->GetViewShape(), (second)->GetViewShape(), result), first, \
                         second, leave, "broadcast")
#define OP_CHECK_SHAPE_NOT_EQUAL(first, second, leave) \
    OPSIM_REQUIRE_SHAPES((first)->GetViewShape() == (second)->GetViewShape(), first, second, leave, "be the same")
#define OP_CHECK_SHAPE_AND_SCALAR_EQUAL(first, second, leave)                                                     \
    OPSIM_REQUIRE_SHAPES(                                                                                         \
        (first)->GetViewShape() == (second)->GetViewShape() || ((first)->Numel() == 1 && (second)->Numel() == 1), \
        first, second, leave, "be the same")
#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, leave)                        \
    OPSIM_REQUIRE(op::CheckBroadcastShape((tensor)->GetViewShape(), shape), leave, \
                  "%s has shape %s; it must broadcast with %s", #tensor, OPSIM_SHAPE_TEXT(tensor), OPSIM_TEXT(shape))
#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, leave)                              \
    OPSIM_REQUIRE((tensor)->GetViewShape() == (shape), leave, "%s has shape %s; allowed: %s", #tensor, \
                  OPSIM_SHAPE_TEXT(tensor), OPSIM_TEXT(shape))

#define OPSIM_REQUIRE_RANK(tensor, relation, rank, leave, words)                                           \
    OPSIM_REQUIRE((tensor)->GetViewShape().GetDimNum() relation static_cast<size_t>(rank), leave,          \
                  "%s has rank %zu; allowed: " words "%zu", #tensor, (tensor)->GetViewShape().GetDimNum(), \
                  static_cast<size_t>(rank))
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, leave) OPSIM_REQUIRE_RANK(tensor, ==, rank, leave, "")
#define OP_CHECK_MAX_DIM(tensor, rank, leave) OPSIM_REQUIRE_RANK(tensor, <=, rank, leave, "at most ")
#define OP_CHECK_MIN_DIM(tensor, rank, leave) OPSIM_REQUIRE_RANK(tensor, >=, rank, leave, "at least ")
#define OP_CHECK_TENSORLIST_SIZE_EQUAL(first, second, leave)                                                         \
    OPSIM_REQUIRE((first)->Size() == (second)->Size(), leave,                                                        \
                  "%s holds %lu tensors and %s holds %lu; they must hold as many", #first, (first)->Size(), #second, \
                  (second)->Size())

// These two take the condition of failure.
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(failed, leave, ...) OPSIM_REQUIRE(!(failed), leave, __VA_ARGS__)
#define OP_CHECK_INFERSHAPE(failed, leave, ...) OPSIM_REQUIRE(!(failed), leave, __VA_ARGS__)

inline bool IsNullptr(const void* pointer, const char* name)
{
    OP_CHECK(pointer != nullptr, OP_LOGE(ACLNN_ERR_PARAM_NULLPTR, "%s is null", name), return true);
    return false;
}

// Whether every dimension fits 32 bits.
static inline bool CheckDims(const aclTensor* tensor)
{
    for (int64_t dim : op::ToShapeVector(tensor->GetViewShape())) {
        OPSIM_REQUIRE(dim <= INT32_MAX, return false, "the shape %s has a dimension of more than 2^31 - 1",
                      OPSIM_SHAPE_TEXT(tensor));
    }
    return true;
}

static inline bool CheckReduceOutShape(const aclTensor* result, const aclTensor* out)
{
    OP_CHECK_SHAPE_AND_SCALAR_EQUAL(out, result, return false);
    return true;
}

// Whether two NCHW or NHWC tensors agree in N and C.
static inline bool CheckNCDimValid(const aclTensor* self, const aclTensor* out)
{
    const op::Format format = self->GetStorageFormat();
    OPSIM_REQUIRE(format == ge::FORMAT_NCHW || format == ge::FORMAT_NHWC, return false,
                  "self has format %s; allowed: NCHW, NHWC", OPSIM_TEXT(format));
    for (int32_t axis : {NCHW_N_DIM, format == ge::FORMAT_NCHW ? NCHW_C_DIM : NHWC_C_DIM}) {
        OPSIM_REQUIRE_SHAPES(self->GetViewShape()[axis] == out->GetViewShape()[axis], self, out, return false,
                             "agree in N and C");
    }
    return true;
}
