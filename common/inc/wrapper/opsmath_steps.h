// What each step of a Call does.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/contiguous.h"
#include "opsmath_call.h"
#include "opsmath_overlap.h"
#include "opsmath_rows.h"
#include "opsmath_values.h"

namespace OPSMATH_WRAPPER {

OPSMATH_INLINE Call::Call(const Signature& signature, std::initializer_list<Parameter> inputs,
                          std::initializer_list<Parameter> outputs, std::optional<op::DataType> dtype)
    : inputs(inputs), outputs(outputs), signature_(signature), dtype_(dtype)
{
}

OPSMATH_INLINE Call::Call(const Call&) = default;
OPSMATH_INLINE Call::~Call() = default;

OPSMATH_INLINE aclnnStatus Call::CheckArguments()
{
    for (size_t column = 0; column < ColumnCount(); ++column) {
        const Parameter& parameter = At(column);
        CHECK_COND(!parameter.holdsNull, ACLNN_ERR_PARAM_NULLPTR, "%s holds a null", parameter.name.c_str());
        for (size_t index = 0; index < parameter.tensors.size(); ++index) {
            const bool written = column >= inputs.size();
            RETURN_IF_FAILED(CheckTensor(parameter.NameOf(index), parameter.tensors[index], written));
        }
    }
    RETURN_IF_FAILED(CheckOutputsLieApart());
    return Rows(signature_, inputs, outputs).Choose(dtype_, row_);
}

OPSMATH_INLINE aclnnStatus Call::PrepareInputs(aclOpExecutor* executor)
{
    for (size_t column = 0; column < inputs.size(); ++column) {
        Parameter& input = inputs[column];
        for (const aclTensor* tensor : input.tensors) {
            const aclTensor* dense = Window(l0op::Contiguous(tensor, executor), executor);
            input.operands.push_back(Converted(input, dense, DataTypeAt(row_, column), executor));
        }
        if (input.convert) {
            input.operands.push_back(input.convert(DataTypeAt(row_, column), executor));
        }
        CHECK_RET(HasOperands(input), ACLNN_ERR_INNER_NULLPTR);
    }
    return ACLNN_SUCCESS;
}

OPSMATH_INLINE aclnnStatus Call::PrepareInference(aclOpExecutor* executor)
{
    for (size_t column = inputs.size(); column < ColumnCount(); ++column) {
        Parameter& output = At(column);
        while (output.operands.size() < output.count) {
            output.operands.push_back(executor->AllocTensor(DataTypeAt(row_, column), ge::FORMAT_ND, ge::FORMAT_ND));
        }
        CHECK_RET(HasOperands(output), ACLNN_ERR_INNER_NULLPTR);
    }
    return ACLNN_SUCCESS;
}

OPSMATH_INLINE aclnnStatus Call::CheckOutputShapes(aclnnStatus inference) const
{
    // CANN's INFER_SHAPE reports a refusal as the general error.
    if (inference == ACLNN_ERR_INNER_INFERSHAPE_ERROR || inference == ACLNN_ERR_INNER) {
        OP_LOGE(ACLNN_ERR_PARAM_INVALID, "infershape refused the arguments%s", InputShapes().c_str());
        return ACLNN_ERR_PARAM_INVALID;
    }
    RETURN_IF_FAILED(inference);
    for (const Parameter& output : outputs) {
        for (size_t index = 0; index < output.tensors.size(); ++index) {
            RETURN_IF_FAILED(CheckShape(output, index, output.operands[index]->GetViewShape()));
        }
    }
    return ACLNN_SUCCESS;
}

OPSMATH_INLINE aclnnStatus Call::CopyInputToOutput(aclOpExecutor* executor)
{
    const aclTensor* input = inputs.front().AsTensor();
    RETURN_IF_FAILED(CheckShape(outputs.front(), 0, input->GetViewShape()));
    outputs.front().operands = {input};
    return input->IsEmpty() ? ACLNN_SUCCESS : CopyResults(executor);
}

OPSMATH_INLINE bool Call::HasOnlyEmptyOutputs() const
{
    size_t count = 0;
    size_t empty = 0;
    for (const Parameter& output : outputs) {
        for (const aclTensor* tensor : output.tensors) {
            ++count;
            empty += tensor->IsEmpty();
        }
    }
    return count > 0 && empty == count;
}

OPSMATH_INLINE aclnnStatus Call::PrepareOutputs(aclOpExecutor* executor)
{
    RETURN_IF_FAILED(CopyOverwrittenInputs(executor));
    for (size_t column = inputs.size(); column < ColumnCount(); ++column) {
        Parameter& output = At(column);
        const Parameter* same = output.isCast ? nullptr : InputNamedAs(output);
        output.operands.clear();
        for (const aclTensor* tensor : output.tensors) {
            if (same != nullptr && !same->isCast && !(signature_.inPlace && op::IsContiguous(tensor))) {
                output.operands.push_back(same->operands[output.operands.size()]);
            } else if (op::IsContiguous(tensor) && !output.isCast) {
                output.operands.push_back(Window(tensor, executor));
            } else {
                const aclTensor* temporary =
                    executor->AllocTensor(tensor->GetViewShape(), DataTypeAt(row_, column), tensor->GetStorageFormat());
                output.operands.push_back(Window(temporary, executor));
            }
        }
        CHECK_RET(HasOperands(output), ACLNN_ERR_INNER_NULLPTR);
    }
    return ACLNN_SUCCESS;
}

OPSMATH_INLINE aclnnStatus Call::CopyResults(aclOpExecutor* executor) const
{
    for (const Parameter& output : outputs) {
        for (size_t index = 0; index < output.tensors.size(); ++index) {
            const aclTensor* result = output.operands[index];
            const aclTensor* tensor = output.tensors[index];
            if (!tensor->IsEmpty() && (PassesThrough() || result->IsFromWorkspace())) {
                result = Converted(output, result, tensor->GetDataType(), executor);
                CHECK_RET(result != nullptr && l0op::ViewCopy(result, tensor, executor) != nullptr,
                          ACLNN_ERR_INNER_NULLPTR);
            }
        }
    }
    return ACLNN_SUCCESS;
}

OPSMATH_INLINE size_t Call::ColumnCount() const { return inputs.size() + outputs.size(); }

OPSMATH_INLINE op::DataType Call::DataTypeAt(size_t row, size_t column) const
{
    return signature_.rows[row * ColumnCount() + column];
}

OPSMATH_INLINE Parameter& Call::At(size_t column)
{
    return column < inputs.size() ? inputs[column] : outputs[column - inputs.size()];
}

OPSMATH_INLINE bool Call::HasOperands(const Parameter& parameter)
{
    return std::count(parameter.operands.begin(), parameter.operands.end(), nullptr) == 0;
}

OPSMATH_INLINE aclnnStatus Call::CheckTensor(const std::string& name, const aclTensor* tensor, bool written) const
{
    CHECK_COND(tensor != nullptr, ACLNN_ERR_PARAM_NULLPTR, "%s is null", name.c_str());
    const op::Shape& shape = tensor->GetViewShape();
    CHECK_COND(shape.GetDimNum() <= kMaxRank, ACLNN_ERR_PARAM_INVALID, "%s has rank %zu; allowed: at most %zu",
               name.c_str(), shape.GetDimNum(), kMaxRank);
    // An OpDef with other formats may have a row for it, which the launch finds out.
    CHECK_COND(!signature_.allNd || !op::IsPrivateFormat(tensor->GetStorageFormat()), ACLNN_ERR_PARAM_INVALID,
               "%s has the private format %s; allowed: ND and other plain formats", name.c_str(),
               Text(tensor->GetStorageFormat()).c_str());
    if (tensor->IsEmpty()) {
        return ACLNN_SUCCESS;
    }
    // aclCreateTensor makes a scalar of a storage that is left out, which matters only to strided views.
    const bool unstated = tensor->GetStorageShape().GetDimNum() == 0 && op::IsContiguous(tensor);
    CHECK_COND(unstated || op::Validate(tensor), ACLNN_ERR_PARAM_INVALID,
               "%s, with shape %s, strides %s and offset %ld, reaches outside its storage of shape %s", name.c_str(),
               Text(shape).c_str(), Text(tensor->GetViewStrides()).c_str(), tensor->GetViewOffset(),
               Text(tensor->GetStorageShape()).c_str());
    CHECK_COND(!written || !OverlapsItself(tensor), ACLNN_ERR_PARAM_INVALID,
               "%s, with shape %s and strides %s, overlaps itself; each element of an output needs its own memory",
               name.c_str(), Text(shape).c_str(), Text(tensor->GetViewStrides()).c_str());
    return ACLNN_SUCCESS;
}

OPSMATH_INLINE std::string Call::InputShapes() const
{
    std::string text;
    for (const Parameter& input : inputs) {
        for (size_t index = 0; index < input.tensors.size(); ++index) {
            text += (text.empty() ? " with " : " and ") + input.NameOf(index) + " of shape " +
                    Text(input.tensors[index]->GetViewShape());
        }
    }
    return text;
}

// Infershape may leave a dimension open, as -1, or the whole shape, as [-2].
OPSMATH_INLINE aclnnStatus Call::CheckShape(const Parameter& output, size_t index, const op::Shape& inferred) const
{
    const op::Shape& shape = output.tensors[index]->GetViewShape();
    bool fits = shape.GetDimNum() == inferred.GetDimNum();
    for (size_t axis = 0; fits && axis < shape.GetDimNum(); ++axis) {
        fits = inferred[axis] < 0 || inferred[axis] == shape[axis];
    }
    CHECK_COND(fits || inferred == op::Shape({-2}), ACLNN_ERR_PARAM_INVALID, "%s has shape %s; allowed%s: %s",
               output.NameOf(index).c_str(), Text(shape).c_str(), InputShapes().c_str(), Text(inferred).c_str());
    return ACLNN_SUCCESS;
}

// A contiguous tensor as the kernel must see it: its own elements, whatever storage they lie in.
OPSMATH_INLINE const aclTensor* Call::Window(const aclTensor* tensor, aclOpExecutor* executor) const
{
    CHECK_RET(tensor != nullptr, nullptr);
    if (op::IsPrivateFormat(tensor->GetStorageFormat())) {
        return tensor;  // the kernel needs the shape of its storage
    }
    aclTensor* window = executor->CreateView(tensor, tensor->GetViewShape(), tensor->GetViewOffset());
    if (window == nullptr || !signature_.allNd) {
        return window;
    }
    window->SetViewFormat(ge::FORMAT_ND);
    window->SetOriginalFormat(ge::FORMAT_ND);
    window->SetStorageFormat(ge::FORMAT_ND);
    return window;
}

OPSMATH_INLINE const aclTensor* Call::Converted(const Parameter& parameter, const aclTensor* tensor,
                                                op::DataType target, aclOpExecutor* executor) const
{
    for (const op::DataType dtype : {parameter.logicalType, target}) {
        if (parameter.isCast && tensor != nullptr && tensor->GetDataType() != dtype) {
            tensor = tensor->IsEmpty() ? executor->AllocTensor(tensor->GetViewShape(), dtype)
                                       : l0op::Cast(tensor, dtype, executor);
        }
    }
    return tensor;
}

OPSMATH_INLINE const Parameter* Call::InputNamedAs(const Parameter& output) const
{
    for (const Parameter& input : inputs) {
        if (input.name == output.name) {
            return &input;
        }
    }
    return nullptr;
}

OPSMATH_INLINE aclnnStatus Call::CheckOutputsLieApart() const
{
    std::vector<std::pair<std::string, const aclTensor*>> earlier;
    for (const Parameter& output : outputs) {
        for (size_t index = 0; index < output.tensors.size(); ++index) {
            for (const auto& [name, other] : earlier) {
                CHECK_COND(!Overlap(other, output.tensors[index]), ACLNN_ERR_PARAM_INVALID,
                           "%s overlaps %s; each output needs its own memory", output.NameOf(index).c_str(),
                           name.c_str());
            }
            earlier.emplace_back(output.NameOf(index), output.tensors[index]);
        }
    }
    return ACLNN_SUCCESS;
}

// A kernel reads a copy of each input that it would overwrite. Giving it a temporary output would not do, since
// CANN makes such a temporary in the place to which it is to be copied.
OPSMATH_INLINE aclnnStatus Call::CopyOverwrittenInputs(aclOpExecutor* executor)
{
    for (Parameter& input : inputs) {
        for (size_t index = 0; index < input.tensors.size(); ++index) {
            if (!input.isCast && IsOverwritten(input, input.tensors[index])) {
                const aclTensor*& operand = input.operands[index];
                const aclTensor* copy =
                    executor->AllocTensor(operand->GetViewShape(), operand->GetDataType(), operand->GetStorageFormat());
                CHECK_RET(copy != nullptr && l0op::ViewCopy(operand, copy, executor) != nullptr,
                          ACLNN_ERR_INNER_NULLPTR);
                operand = Window(copy, executor);
            }
        }
        CHECK_RET(HasOperands(input), ACLNN_ERR_INNER_NULLPTR);
    }
    return ACLNN_SUCCESS;
}

// By an output that the kernel is not written to lay on it. Strided tensors go through the workspace anyway.
OPSMATH_INLINE bool Call::IsOverwritten(const Parameter& input, const aclTensor* tensor) const
{
    for (const Parameter& output : outputs) {
        const bool inPlace = input.name == output.name ||
                             (signature_.inPlace && &input == &inputs.front() && &output == &outputs.front());
        for (const aclTensor* written : output.tensors) {
            if (op::IsContiguous(tensor) && op::IsContiguous(written) && Overlap(tensor, written) &&
                !(inPlace && BytesOf(tensor) == BytesOf(written))) {
                return true;
            }
        }
    }
    return false;
}

}  // namespace OPSMATH_WRAPPER
