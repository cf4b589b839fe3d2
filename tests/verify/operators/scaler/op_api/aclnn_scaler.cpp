#include "aclnn_scaler.h"

#include "../op_kernel/scaler_tiling_data.h"
#include "aclnn_kernels/contiguous.h"
#include "level0/muls.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "opdev/op_log.h"
#include "opdev/tensor_view_utils.h"

namespace {

OP_TYPE_REGISTER(Scaler);
OP_TYPE_REGISTER(OnlyInCann);

aclnnStatus AddSteps(const aclTensor* self, float factor, Fault fault, const aclTensor* out, aclOpExecutor* executor)
{
    CHECK_RET(fault != Fault::RightRefusingFloat16 || self->GetDataType() != ge::DT_FLOAT16, ACLNN_ERR_PARAM_INVALID);
    CHECK_RET(fault != Fault::RightRefusingViews || op::IsContiguous(self), ACLNN_ERR_PARAM_INVALID);
    if (self->IsEmpty()) {
        return fault == Fault::ForgetsEmpty ? ACLNN_ERR_INNER_NULLPTR : ACLNN_SUCCESS;
    }
    const op::Shape& shape = self->GetViewShape();
    const aclTensor* dense = fault == Fault::IgnoresInputStrides ? self : l0op::Contiguous(self, executor);
    const aclTensor* x =
        executor->CreateView(dense, shape, fault == Fault::IgnoresInputStrides ? 0 : dense->GetViewOffset());
    const aclTensor* y = executor->AllocTensor(shape, self->GetDataType());
    if (fault == Fault::RightNeedingBuiltIn && shape.GetDimNum() == 0) {
        return ADD_TO_LAUNCHER_LIST_AICORE(OnlyInCann, OP_INPUT(x), OP_OUTPUT(y));
    }
    if (fault == Fault::RightWithoutKernel || fault == Fault::WrongWithoutKernel) {
        y = l0op::Muls(x, fault == Fault::RightWithoutKernel ? factor : -factor, executor);
        return l0op::ViewCopy(y, out, executor) != nullptr ? ACLNN_SUCCESS : ACLNN_ERR_INNER_NULLPTR;
    }
    factor = fault == Fault::NegatesFactor ? -factor : factor;
    const aclnnStatus status =
        ADD_TO_LAUNCHER_LIST_AICORE(Scaler, OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(static_cast<int64_t>(fault), factor));
    CHECK_RET(status == ACLNN_SUCCESS, status);
    const aclTensor* target = fault == Fault::IgnoresOutputStrides ? executor->CreateView(out, shape, 0) : out;
    return l0op::ViewCopy(y, target, executor) != nullptr ? ACLNN_SUCCESS : ACLNN_ERR_INNER_NULLPTR;
}

}  // namespace

aclnnStatus aclnnScalerGetWorkspaceSize(const aclTensor* self, double alpha, int64_t fault, aclTensor* out,
                                        uint64_t* workspaceSize, aclOpExecutor** executor)
{
    CHECK_RET(self && out && workspaceSize && executor, ACLNN_ERR_PARAM_NULLPTR);
    auto steps = CREATE_EXECUTOR();
    const aclnnStatus status = AddSteps(self, alpha, Fault{fault}, out, steps.get());
    CHECK_RET(status == ACLNN_SUCCESS, status);
    *workspaceSize = steps->GetWorkspaceSize();
    steps.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

aclnnStatus aclnnInplaceScalerGetWorkspaceSize(aclTensor* selfRef, const aclScalar* factor, int64_t fault,
                                               uint64_t* workspaceSize, aclOpExecutor** executor)
{
    CHECK_RET(factor != nullptr, ACLNN_ERR_PARAM_NULLPTR);
    const double alpha = Fault{fault} == Fault::InplaceIgnoresFactor ? 1 : factor->ToDouble();
    return aclnnScalerGetWorkspaceSize(selfRef, alpha, fault, selfRef, workspaceSize, executor);
}

aclnnStatus aclnnUnscalerGetWorkspaceSize(const aclTensor* self, double factor, int64_t fault, aclTensor* out,
                                          uint64_t* workspaceSize, aclOpExecutor** executor)
{
    return aclnnScalerGetWorkspaceSize(self, 1 / factor, fault, out, workspaceSize, executor);
}

#define SECOND_PHASE(name)                                                                                 \
    aclnnStatus name(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream) \
    {                                                                                                      \
        return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);                            \
    }

SECOND_PHASE(aclnnScaler)
SECOND_PHASE(aclnnInplaceScaler)
SECOND_PHASE(aclnnUnscaler)
