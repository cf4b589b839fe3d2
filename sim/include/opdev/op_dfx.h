// The macros with which op_api functions announce themselves and their operators.
#pragma once

#include "opdev/format_utils.h"
#include "opdev/op_arg_def.h"
#include "opdev/op_log.h"

namespace opsim::opdev {

// One entry for each tensor or tensor list among a call's arguments; a null tensor has a null storage.
using TensorParameters = std::vector<std::vector<std::shared_ptr<aclStorage>>>;

void Note(TensorParameters& parameters, const aclTensor* tensor);
void Note(TensorParameters& parameters, const aclTensorList* tensors);

template <typename... Arguments>
TensorParameters TensorsAmong(const Arguments&... arguments)
{
    TensorParameters parameters;
    [[maybe_unused]] const auto note = [&parameters](const auto& argument) {
        using Pointee = std::remove_cv_t<std::remove_pointer_t<std::decay_t<decltype(argument)>>>;
        if constexpr (std::is_same_v<Pointee, aclTensor> || std::is_same_v<Pointee, aclTensorList>) {
            Note(parameters, argument);
        }
    };
    (note(arguments), ...);
    return parameters;
}

// The aclnn function under way on this thread. Where one calls another, the outer one counts.
struct ApiCall {
    explicit ApiCall(const char* name, TensorParameters inputs = {}, TensorParameters outputs = {});
    ApiCall(const ApiCall&) = delete;
    ~ApiCall();
    static const ApiCall* Current();

    const char* name;
    TensorParameters inputs;
    TensorParameters outputs;
};

template <typename... Arguments>
void Ignore(const Arguments&...)
{
}

bool HasResultPointers(const uint64_t* workspaceSize, aclOpExecutor* const* executor);

}  // namespace opsim::opdev

#define OP_TYPE_REGISTER(type) \
    [[maybe_unused]] static const char* type##OpTypeId() { return #type; }

#define DFX_IN(...) opsim::opdev::TensorsAmong(__VA_ARGS__)
#define DFX_OUT(...) opsim::opdev::TensorsAmong(__VA_ARGS__)

#define L2_DFX_PHASE_1_WITHOUT_CACHE(api, inputs, outputs) \
    const opsim::opdev::ApiCall opsimApiCall(#api "GetWorkspaceSize", inputs, outputs)
#define L2_DFX_PHASE_1(api, inputs, outputs)            \
    L2_DFX_PHASE_1_WITHOUT_CACHE(api, inputs, outputs); \
    CHECK_RET(opsim::opdev::HasResultPointers(workspaceSize, executor), ACLNN_ERR_PARAM_NULLPTR)
#define L2_DFX_PHASE_2(api) const opsim::opdev::ApiCall opsimApiCall(#api)
// This serves CANN's profiler; the simulator traces kernels by itself.
#define L0_DFX(function, ...) opsim::opdev::Ignore(executor, ##__VA_ARGS__);
