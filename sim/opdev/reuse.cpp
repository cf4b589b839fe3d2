// Running an executor again, on other memory.
#include "opdev/handles.h"
#include "opdev/op_executor.h"
#include "opdev/plan.h"

namespace {

using namespace opsim::opdev;

enum class Side { Inputs, Outputs, Both };

TensorParameters ParametersOn(Side side, const Plan& plan)
{
    TensorParameters parameters = side == Side::Outputs ? plan.outputs : plan.inputs;
    if (side == Side::Both) {
        parameters.insert(parameters.end(), plan.outputs.begin(), plan.outputs.end());
    }
    return parameters;
}

aclnnStatus Move(const TensorParameters::value_type& storages, size_t index, const aclTensor* tensor, void* address)
{
    CHECK_COND(tensor != nullptr, ACLNN_ERR_INNER_NULLPTR, "tensor is null");
    CHECK_COND(index < storages.size(), ACLNN_ERR_PARAM_INVALID, "index %zu is not among the %zu tensors", index,
               storages.size());
    CHECK_COND(storages[index] != nullptr, ACLNN_ERR_PARAM_INVALID, "tensor %zu was null in the first phase", index);
    storages[index]->SetAddr(address);
    tensor->SetStorageAddr(address);
    return OK;
}

aclnnStatus MoveTensor(const char* function, Side side, aclOpExecutor* executor, size_t index, aclTensor* tensor,
                       void* address)
{
    const ApiCall call(function);
    if (const aclnnStatus status = CheckExecutor(executor, ACLNN_ERR_INNER_NULLPTR)) {
        return status;
    }
    TensorParameters::value_type storages;
    for (const auto& parameter : ParametersOn(side, executor->GetPlan())) {
        storages.insert(storages.end(), parameter.begin(), parameter.end());
    }
    executor->GetPlan().KeepPlannedOverlaps();
    return Move(storages, index, tensor, address);
}

aclnnStatus MoveMember(const char* function, Side side, aclOpExecutor* executor, size_t irIndex, size_t index,
                       aclTensorList* tensors, void* address)
{
    const ApiCall call(function);
    if (const aclnnStatus status = CheckExecutor(executor, ACLNN_ERR_INNER_NULLPTR)) {
        return status;
    }
    const TensorParameters parameters = ParametersOn(side, executor->GetPlan());
    CHECK_COND(tensors != nullptr, ACLNN_ERR_INNER_NULLPTR, "tensors is null");
    CHECK_COND(irIndex < parameters.size(), ACLNN_ERR_PARAM_INVALID,
               "irIndex %zu is not among the %zu tensor parameters", irIndex, parameters.size());
    CHECK_COND(index < tensors->Size(), ACLNN_ERR_PARAM_INVALID, "relativeIndex %zu is not within the list of %lu",
               index, tensors->Size());
    executor->GetPlan().KeepPlannedOverlaps();
    return Move(parameters[irIndex], index, (*tensors)[index], address);
}

}  // namespace

aclnnStatus aclSetAclOpExecutorRepeatable(aclOpExecutor* executor)
{
    const ApiCall call(__func__);
    const aclnnStatus status = CheckExecutor(executor, ACLNN_ERR_INNER_NULLPTR);
    return status == OK ? executor->SetRepeatable() : status;
}

aclnnStatus aclDestroyAclOpExecutor(aclOpExecutor* executor)
{
    const ApiCall call(__func__);
    const aclnnStatus status = CheckExecutor(executor, ACLNN_ERR_INNER_NULLPTR);
    if (status == OK && Unregister(executor)) {
        delete executor;
    }
    return status;
}

#define OPSIM_ADDRESS_SETTERS(prefix, Name, side)                                                             \
    aclnnStatus prefix##Set##Name##Addr(aclOpExecutor* executor, size_t index, aclTensor* tensor, void* addr) \
    {                                                                                                         \
        return MoveTensor(__func__, side, executor, index, tensor, addr);                                     \
    }                                                                                                         \
    aclnnStatus prefix##SetDynamic##Name##Addr(aclOpExecutor* executor, size_t irIndex, size_t relativeIndex, \
                                               aclTensorList* tensors, void* addr)                            \
    {                                                                                                         \
        return MoveMember(__func__, side, executor, irIndex, relativeIndex, tensors, addr);                   \
    }

OPSIM_ADDRESS_SETTERS(acl, InputTensor, Side::Inputs)
OPSIM_ADDRESS_SETTERS(acl, OutputTensor, Side::Outputs)
OPSIM_ADDRESS_SETTERS(acl, Tensor, Side::Both)
OPSIM_ADDRESS_SETTERS(Acl, InputTensor, Side::Inputs)
OPSIM_ADDRESS_SETTERS(Acl, OutputTensor, Side::Outputs)
OPSIM_ADDRESS_SETTERS(Acl, Tensor, Side::Both)
