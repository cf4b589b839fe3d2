// One call of an operator: checking its arguments, and taking them to and from the kernel.
#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "opdev/format_utils.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "opdev/op_log.h"
#include "opdev/shape_utils.h"
#include "opdev/tensor_view_utils.h"
#include "opsmath_parameter.h"

#define RETURN_IF_FAILED(...)                               \
    do {                                                    \
        const aclnnStatus stepStatus = (__VA_ARGS__);       \
        CHECK_RET(stepStatus == ACLNN_SUCCESS, stepStatus); \
    } while (false)

namespace OPSMATH_WRAPPER {

// All that a call needs to know of its operator.
struct Signature {
    const op::DataType* rows;  // each has a column for each input, then for each output
    size_t rowCount;
    size_t kernelRowCount;  // in the rows after these, the output is a copy of the input
    bool inPlace;           // the kernel may write its first output where it reads its first input
    bool allNd;
    uint64_t castColumns;  // a bit for each input that is cast to the argument `dtype`, or promoted
    bool promotes;
};

template <typename T>
std::string Text(const T& value)
{
    return op::ToString(value).GetString();
}

class Call {
public:
    static constexpr size_t kMaxRank = 8;

    // `dtype` is the argument of that name, if the function has one.
    Call(const Signature& signature, std::initializer_list<Parameter> inputs, std::initializer_list<Parameter> outputs,
         std::optional<op::DataType> dtype = std::nullopt);
    Call(const Call& other);
    ~Call();

    aclnnStatus CheckArguments();
    aclnnStatus PrepareInputs(aclOpExecutor* executor);

    // Gives INFER_SHAPE tensors to write the shapes in.
    aclnnStatus PrepareInference(aclOpExecutor* executor);
    aclnnStatus CheckOutputShapes(aclnnStatus inference) const;
    bool PassesThrough() const { return row_ >= signature_.kernelRowCount; }

    aclnnStatus CopyInputToOutput(aclOpExecutor* executor);
    bool HasOnlyEmptyOutputs() const;

    // The kernel writes a contiguous output itself; any other goes through the workspace. An output that is also an
    // input is written where it is read.
    aclnnStatus PrepareOutputs(aclOpExecutor* executor);
    aclnnStatus CopyResults(aclOpExecutor* executor) const;

    std::vector<Parameter> inputs;
    std::vector<Parameter> outputs;

private:
    size_t ColumnCount() const;
    op::DataType DataTypeAt(size_t row, size_t column) const;
    Parameter& At(size_t column);
    static bool HasOperands(const Parameter& parameter);
    aclnnStatus CheckTensor(const std::string& name, const aclTensor* tensor, bool written) const;
    std::string InputShapes() const;
    aclnnStatus CheckShape(const Parameter& output, size_t index, const op::Shape& inferred) const;
    const aclTensor* Window(const aclTensor* tensor, aclOpExecutor* executor) const;
    const aclTensor* Converted(const Parameter& parameter, const aclTensor* tensor, op::DataType target,
                               aclOpExecutor* executor) const;
    const Parameter* InputNamedAs(const Parameter& output) const;
    aclnnStatus CheckOutputsLieApart() const;
    aclnnStatus CopyOverwrittenInputs(aclOpExecutor* executor);
    bool IsOverwritten(const Parameter& input, const aclTensor* tensor) const;

    const Signature& signature_;
    std::optional<op::DataType> dtype_;
    size_t row_ = 0;
};

}  // namespace OPSMATH_WRAPPER
