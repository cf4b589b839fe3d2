// The macros that create an executor, infer shapes and add launches.
#pragma once

#include "opdev/op_executor.h"
#include "opdev/platform.h"

// As in CANN's header; op_api sources count on it.
using namespace std;

namespace opsim::opdev {

aclnnStatus InferOutputShapes(const char* type, ArgumentGroups groups);

// Ours alone. Each tensor of the outputs gets the code that the operator's InferDataType sets, or -1 if it has none.
aclnnStatus InferOutputDataTypes(const char* type, ArgumentGroups groups, int64_t* codes);

// The executor remembers a failure of these two, so that one which op_api code ignores still fails the second phase.
aclnnStatus AddKernel(const char* type, aclOpExecutor* executor, ArgumentGroups groups);
aclnnStatus RefuseUnit(const char* unit, const char* type, aclOpExecutor* executor, ArgumentGroups groups);

}  // namespace opsim::opdev

#define CREATE_EXECUTOR() UniqueExecutor(__func__, __FILE__)
#define INFER_SHAPE(type, ...) opsim::opdev::InferOutputShapes(type##OpTypeId(), {__VA_ARGS__})
#define ADD_TO_LAUNCHER_LIST_AICORE(type, ...) opsim::opdev::AddKernel(type##OpTypeId(), executor, {__VA_ARGS__})
#define ADD_TO_LAUNCHER_LIST_DSA(type, ...) \
    opsim::opdev::RefuseUnit("generator of random numbers (DSA)", #type, executor, {__VA_ARGS__})
