// Launches on the AI CPU, which is not simulated: they compile, and fail with a message when reached.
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

#define OP_ATTR_NAMES ::op::FVector<std::string>
#define ADD_TO_LAUNCHER_LIST_AICPU(type, ...) OPSIM_REFUSE_AICPU(type##OpTypeId(), __VA_ARGS__)
#define OPSIM_REFUSE_AICPU(type, attributeNames, ...) \
    (opsim::opdev::Ignore(space, attributeNames), opsim::opdev::RefuseAiCpu(type, executor, {__VA_ARGS__}))
