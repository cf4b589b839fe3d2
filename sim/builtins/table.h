// The table of built-in operators, by type. A row says what a launch of that type gives, and how.
// It serves the launch macros, INFER_SHAPE and the L0 functions alike.
#pragma once

#include "aclnn_kernels/helpers.h"
#include "builtins/steps.h"

namespace opsim::builtins {

using opdev::Argument;
using opdev::ArgumentGroup;

// The arguments of a launch, in the order of CANN's definition of the operator.
struct Call {
    const View& Input(size_t index) const;
    // The values of an input that must be known in the first phase.
    Dims Indices(size_t input) const;
    int64_t Index(size_t input) const;
    // For a row whose result depends on what the caller allocated.
    const View& Output() const;

    bool Has(size_t attribute) const;
    double Real(size_t attribute, double fallback) const;
    int64_t Int(size_t attribute, int64_t fallback = 0) const;
    Dims Ints(size_t attribute) const;
    std::string Text(size_t attribute, const char* fallback) const;

    Views inputs;  // the members of a list one by one, and without absent ones
    Views outputs;
    std::vector<Argument> attributes;
};

struct Result {
    op::DataType dtype;  // unless the caller chose another
    Dims dims;
};

struct Job {
    std::vector<Result> results;
    // The outputs have the results' shapes.
    std::function<void(const Steps& steps, const Views& outputs)> add;
    bool keepsFormat = false;  // that of the first input; otherwise results are ND
    bool resultsAreOneList = false;
};

Job Copying(const View& source);
Job Calculating(const Views& sources, std::vector<Result> results, Compute compute);

using Rule = std::function<Job(const Call&)>;

// Enters the rule under each of the types, which are separated by commas.
struct Row {
    Row(const char* types, const Rule& rule);
};

// Null if the simulator lacks it.
const Rule* FindRule(const std::string& type);

// The function body that follows is the rule of these types.
#define OPSIM_BUILT_IN(Type, ...)                                \
    Job Plan##Type(const Call& call);                            \
    const Row kRowOf##Type(#Type ", " #__VA_ARGS__, Plan##Type); \
    Job Plan##Type(const Call& call)

// What an L0 function settles about an output: its dtype, the tensor itself, or nothing.
struct Wanted {
    Wanted(op::DataType dtype = ge::DT_UNDEFINED) : dtype(dtype) {}
    Wanted(const aclTensor* tensor) : tensor(tensor) {}

    op::DataType dtype = ge::DT_UNDEFINED;
    const aclTensor* tensor = nullptr;
};

// The body of an L0 function: it launches a package's kernel of that type if a dtype row fits, and else follows the
// table. Returns the outputs; on failure none, or null.
std::vector<aclTensor*> ApplyForAll(const char* type, aclOpExecutor* executor, const ArgumentGroup& inputs,
                                    const ArgumentGroup& attributes = OP_ATTR(), std::vector<Wanted> wanted = {});
aclTensor* Apply(const char* type, aclOpExecutor* executor, const ArgumentGroup& inputs,
                 const ArgumentGroup& attributes = OP_ATTR(), Wanted wanted = {});
std::tuple<aclTensor*, aclTensor*> ApplyForTwo(const char* type, aclOpExecutor* executor, const ArgumentGroup& inputs,
                                               const ArgumentGroup& attributes, Wanted first = {}, Wanted second = {});

// Refuses if the executor is that of the operator of this type, or of a later version of it such as AddV2.
void ExpectAnotherOperator(const char* type, const aclOpExecutor& executor);

// On the host. Null for a null array.
const aclTensor* IndexTensor(const aclIntArray* values, aclOpExecutor* executor);
const aclTensor* IndexTensor(const Dims& values, aclOpExecutor* executor);

}  // namespace opsim::builtins

// As all L0 functions spell them.
namespace l0op {
using namespace opsim::builtins;
using Tensor = const aclTensor*;
using Ints = const aclIntArray*;
using Executor = aclOpExecutor*;
using TwoTensors = std::tuple<aclTensor*, aclTensor*>;
}  // namespace l0op
