// Who answers a launch: a package's kernel, or a row of the table of built-in operators.
#include <cstdio>

#include "builtins/table.h"
#include "host/node.h"
#include "opdev/aicpu/aicpu_task.h"

namespace opsim::builtins {
namespace {

using opdev::ArgumentGroups;
using Role = ArgumentGroup::Role;
using Tensors = std::vector<const aclTensor*>;

Tensors TensorsIn(ArgumentGroups groups, Role role)
{
    Tensors tensors;
    for (const Argument& argument : opdev::ArgumentsIn(groups, role)) {
        const Tensors members = opdev::TensorsOf(argument);
        tensors.insert(tensors.end(), members.begin(), members.end());
    }
    return tensors;
}

// Only the last inputs of a built-in operator may be absent.
Call CallOf(ArgumentGroups groups)
{
    Call call;
    std::vector<Argument> inputs = opdev::ArgumentsIn(groups, Role::Inputs);
    while (!inputs.empty() && inputs.back().IsNull()) {
        inputs.pop_back();
    }
    OPSIM_EXPECT(std::none_of(inputs.begin(), inputs.end(), std::mem_fn(&Argument::IsNull)), "was given a null tensor");
    for (const aclTensor* tensor : TensorsIn(groups, Role::Inputs)) {
        call.inputs.push_back(ViewOf(tensor));
    }
    for (const aclTensor* tensor : TensorsIn(groups, Role::Outputs)) {
        OPSIM_EXPECT(tensor != nullptr, "was given a null tensor");
        call.outputs.emplace_back(*tensor);
    }
    call.attributes = opdev::ArgumentsIn(groups, Role::Attributes);
    return call;
}

void ExpectOutputs(const Job& job, const Tensors& outputs)
{
    OPSIM_EXPECT(outputs.size() == job.results.size(), "has %zu outputs, and was given %zu", job.results.size(),
                 outputs.size());
}

// As a kernel would, it fills a contiguous output of the right size, whatever its shape.
void AddSteps(const char* type, aclOpExecutor* executor, const Job& job, const Tensors& outputs)
{
    ExpectAnotherOperator(type, *executor);
    ExpectOutputs(job, outputs);
    Views views;
    for (const Result& result : job.results) {
        const View given = ViewOf(outputs[views.size()]);
        const op::Shape shape = ShapeOf(result.dims);
        OPSIM_EXPECT(
            given.shape == shape || (given.IsContiguous() && given.shape.GetShapeSize() == shape.GetShapeSize()),
            "gives the shape %s, but its output has %s", OPSIM_TEXT(shape), OPSIM_TEXT(given.shape));
        views.push_back(given.shape == shape ? given : given.Reshaped(shape));
    }
    job.add({type, executor}, views);
}

aclnnStatus AddBuiltIn(const char* type, aclOpExecutor* executor, ArgumentGroups groups)
{
    const bool added = Attempt(
        type, [&] { AddSteps(type, executor, (*FindRule(type))(CallOf(groups)), TensorsIn(groups, Role::Outputs)); });
    return added ? ACLNN_SUCCESS : executor->GetPlan().Miss(type, ACLNN_ERR_INNER_FIND_KERNEL_ERROR);
}

// A launch of a type that a package has is that package's to answer, even if only with a refusal.
bool IsBuiltIn(const char* type) { return FindRule(type) != nullptr && !HasOperator(type); }

aclnnStatus SayIfLacking(const char* type, aclnnStatus status)
{
    if (status == ACLNN_ERR_INNER_OPP_KERNEL_PKG_NOT_FOUND) {
        std::fprintf(stderr, "opsmath: %s is in no package, and is not among the simulator's built-in operators\n",
                     type);
    }
    return status;
}

// A result with the storage shape of the first input has its private format too.
aclTensor* Allocate(const Result& result, bool keepsFormat, op::DataType dtype, const Tensors& inputs,
                    aclOpExecutor* executor)
{
    const op::Shape shape = ShapeOf(result.dims);
    const aclTensor* first = inputs.empty() ? nullptr : inputs[0];
    const op::Format format = first ? first->GetStorageFormat() : ge::FORMAT_ND;
    if (!op::IsPrivateFormat(format)) {
        return executor->AllocTensor(shape, dtype, keepsFormat ? format : ge::FORMAT_ND);
    }
    return first->GetStorageShape() == shape
               ? executor->AllocTensor(shape, first->GetOriginalShape(), dtype, format, first->GetOriginalFormat())
               : executor->AllocTensor(shape, dtype);
}

ArgumentGroup ForKernel(ArgumentGroup inputs, aclOpExecutor* executor)
{
    for (Argument& argument : inputs.arguments) {
        Tensors dense = opdev::TensorsOf(argument);
        for (const aclTensor*& tensor : dense) {
            tensor = l0op::Contiguous(tensor, executor);
        }
        if (argument.kind == Argument::Kind::Tensors) {
            argument = executor->AllocTensorList(dense.data(), dense.size());
        } else if (!dense.empty()) {
            argument = dense[0];
        }
    }
    return inputs;
}

std::string Folded(const std::string& name)
{
    std::string folded;
    for (const unsigned char letter : name) {
        folded.append(letter == '_' ? 0 : 1, std::tolower(letter));
    }
    return folded;
}

}  // namespace

void ExpectAnotherOperator(const char* type, const aclOpExecutor& executor)
{
    const std::string& folder = executor.GetPlan().folder;
    const std::string own = Folded(folder);
    const size_t version = own.find_last_not_of("0123456789");
    const bool versioned = version + 1 < own.size() && version != std::string::npos && own[version] == 'v';
    if (Folded(type) == own || (versioned && Folded(type) == own.substr(0, version))) {
        const std::string text = "would run CANN's built-in in place of a kernel of " + folder +
                                 " itself, which the simulator does not support";
        std::fprintf(stderr, "opsmath: %s %s\n", type, text.c_str());
        Refuse("%s", text.c_str());
    }
}

std::vector<aclTensor*> ApplyForAll(const char* type, aclOpExecutor* executor, const ArgumentGroup& inputs,
                                    const ArgumentGroup& attributes, std::vector<Wanted> wanted)
{
    std::vector<aclTensor*> results;
    aclnnStatus status = ACLNN_SUCCESS;
    const bool planned = Attempt(type, [&] {
        const Job job =
            (*FindRule(type))(CallOf({inputs, attributes, OP_OUTPUT(wanted.empty() ? nullptr : wanted[0].tensor)}));
        wanted.resize(job.results.size());
        ArgumentGroup outputs = OP_OUTPUT();
        for (const Result& result : job.results) {
            const auto [dtype, tensor] = wanted[results.size()];
            results.push_back(tensor
                                  ? const_cast<aclTensor*>(tensor)
                                  : Allocate(result, job.keepsFormat, dtype == ge::DT_UNDEFINED ? result.dtype : dtype,
                                             TensorsIn({inputs}, Role::Inputs), executor));
            outputs.arguments.emplace_back(results.back());
        }
        if (job.resultsAreOneList) {
            outputs = OP_OUTPUT(executor->AllocTensorList(results.data(), results.size()));
        }
        if (opdev::HasKernel(type, {inputs, outputs})) {
            status = opdev::AddPackagedKernel(type, executor, {ForKernel(inputs, executor), outputs, attributes});
        } else {
            AddSteps(type, executor, job, {results.begin(), results.end()});
        }
    });
    return planned && status == ACLNN_SUCCESS ? results : std::vector<aclTensor*>();
}

aclTensor* Apply(const char* type, aclOpExecutor* executor, const ArgumentGroup& inputs,
                 const ArgumentGroup& attributes, Wanted wanted)
{
    return std::get<0>(ApplyForTwo(type, executor, inputs, attributes, wanted));
}

std::tuple<aclTensor*, aclTensor*> ApplyForTwo(const char* type, aclOpExecutor* executor, const ArgumentGroup& inputs,
                                               const ArgumentGroup& attributes, Wanted first, Wanted second)
{
    std::vector<aclTensor*> results = ApplyForAll(type, executor, inputs, attributes, {first, second});
    results.resize(2);
    return {results[0], results[1]};
}

}  // namespace opsim::builtins

namespace opsim::opdev {

aclnnStatus InferOutputShapes(const char* type, ArgumentGroups groups)
{
    using namespace builtins;
    if (!IsBuiltIn(type)) {
        return SayIfLacking(type, InferPackagedShapes(type, groups));
    }
    const bool inferred = Attempt(type, [&] {
        const Job job = (*FindRule(type))(CallOf(groups));
        const Tensors outputs = TensorsIn(groups, Role::Outputs);
        ExpectOutputs(job, outputs);
        for (size_t index = 0; index < outputs.size(); ++index) {
            SetShapes(outputs[index], ShapeOf(job.results[index].dims));
        }
    });
    return inferred ? ACLNN_SUCCESS : ACLNN_ERR_INNER_INFERSHAPE_ERROR;
}

aclnnStatus AddKernel(const char* type, aclOpExecutor* executor, ArgumentGroups groups)
{
    using namespace builtins;
    return IsBuiltIn(type) ? AddBuiltIn(type, executor, groups)
                           : SayIfLacking(type, AddPackagedKernel(type, executor, groups));
}

aclnnStatus AddAiCpuTask(const char* type, aclOpExecutor* executor, const op::FVector<std::string>& names,
                         ArgumentGroups groups)
{
    using namespace builtins;
    if (!IsBuiltIn(type)) {
        return RefuseUnit("AI CPU", type, executor, groups);
    }
    ArgumentGroup inputs(Role::Inputs, {});
    ArgumentGroup outputs(Role::Outputs, {});
    ArgumentGroup attributes(Role::Attributes, {});
    inputs.arguments = ArgumentsIn(groups, Role::Inputs);
    outputs.arguments = ArgumentsIn(groups, Role::Outputs);
    // Attributes with capitals, such as T and N, repeat what the tensors say. The rest are those of the AI Core.
    const std::vector<Argument> given = ArgumentsIn(groups, Role::Attributes);
    for (size_t index = 0; index < given.size(); ++index) {
        if (index >= names.size() || !std::isupper(static_cast<unsigned char>(names[index][0]))) {
            attributes.arguments.push_back(given[index]);
        }
    }
    return AddBuiltIn(type, executor, {inputs, outputs, attributes});
}

}  // namespace opsim::opdev
