// The steps that built-in operators add to an executor: work on the host's own CPU, in the stream's order.
#pragma once

#include "builtins/arrays.h"
#include "opdev/op_executor.h"
#include "opdev/plan.h"

namespace opsim::builtins {

// Replaces the values of the sources with those of the destinations. A refusal fails the stream's task.
using Compute = std::function<void(std::vector<Values>& arrays)>;

// Where the steps of one operator go. What cannot be done is refused.
struct Steps {
    // Between views of one shape and dtype, with any strides; they may overlap.
    void Copy(const View& source, const View& destination) const;
    void Fill(const View& destination, double value) const;
    void Convert(const View& source, const View& destination) const;
    void Calculate(const Views& sources, const Views& destinations, Compute compute) const;

    View Temporary(op::DataType dtype, const Dims& dims) const;
    // The view itself if it is contiguous, else a copy.
    View Dense(const View& view) const;

    const char* type;
    aclOpExecutor* executor;
};

// Runs `plan`, and records a refusal as the error of that operator. Whether there was none.
bool Attempt(const char* type, const std::function<void()>& plan);

// Refuses a tensor that is null, or not within its storage. That of a private format is seen as its storage.
View ViewOf(const aclTensor* tensor);

}  // namespace opsim::builtins
