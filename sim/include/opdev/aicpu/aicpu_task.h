// Launches on the AI CPU, which is not simulated: those of built-in operators are served, and others fail.
#pragma once

#include "opdev/make_op_executor.h"

namespace ge {
enum UnknowShapeOpType { DEPEND_IN_SHAPE = 1, DEPEND_CONST_VALUE, DEPEND_SHAPE_RANGE, DEPEND_COMPUTE };
}

namespace op::internal {

struct AicpuTaskSpace {
    explicit AicpuTaskSpace(const std::string&, ge::UnknowShapeOpType = ge::DEPEND_IN_SHAPE, bool = false) {}
    void SetRef(size_t, bool = true) {}
};

}  // namespace op::internal

namespace opsim::opdev {

aclnnStatus AddAiCpuTask(const char* type, aclOpExecutor* executor, const op::FVector<std::string>& attributeNames,
                         ArgumentGroups groups);

}  // namespace opsim::opdev

#define OP_ATTR_NAMES ::op::FVector<std::string>
#define ADD_TO_LAUNCHER_LIST_AICPU(type, ...) OPSIM_AICPU_TASK(type##OpTypeId(), __VA_ARGS__)
#define OPSIM_AICPU_TASK(type, attributeNames, ...) \
    (opsim::opdev::Ignore(space), opsim::opdev::AddAiCpuTask(type, executor, attributeNames, {__VA_ARGS__}))
