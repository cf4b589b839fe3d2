// The steps that the built-in helpers are made of.
#pragma once

#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/helpers.h"
#include "opdev/plan.h"

namespace opsim::opdev {

// Work on the host's own CPU, in the stream's order.
void AddWork(const char* helper, Step::Kind kind, const std::vector<View>& sources, const View& destination,
             aclOpExecutor* executor, std::function<void(const Addresses&)> work);

// Between views of one shape and dtype, with any strides; they may overlap.
bool AddCopy(const char* helper, const View& source, const View& destination, aclOpExecutor* executor);

// Not null, and within its storage.
bool IsUsable(const char* helper, const aclTensor* tensor);

bool HasNoNegativeDim(const op::Shape& shape);

// One bit for each axis named, among `rank`; negative ones count from the end.
bool MarkAxes(const char* helper, const aclIntArray* axes, int64_t rank, uint64_t& marks);

// What the helper's own operator did, where a package has it with these dtypes. The helper works only if it is Absent.
enum class Packaged { Absent, Added, Failed };
Packaged AddPackaged(const char* type, aclOpExecutor* executor, ArgumentGroups groups);

}  // namespace opsim::opdev
