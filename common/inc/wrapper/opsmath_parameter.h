// An argument of a generated aclnn function, in whichever form the OpDef passes it.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "opdev/op_executor.h"
#include "opsmath_linkage.h"

namespace OPSMATH_WRAPPER {

// An input or output of the OpDef. One that was left out has no tensors.
struct Parameter {
    Parameter(const char* name, const aclTensor* tensor);
    Parameter(const char* name, const aclTensorList* list);
    // An output that is yet to be allocated.
    Parameter(const char* name, uint64_t count);
    Parameter(const char* name, const aclScalar* scalar);
    Parameter(const char* name, const aclScalarList* list);
    Parameter(const char* name, const aclIntArray* array);
    Parameter(const char* name, const aclFloatArray* array);
    Parameter(const char* name, const aclBoolArray* array);
    Parameter(const Parameter& other);
    ~Parameter();

    std::string NameOf(size_t index) const;
    const aclTensor* AsTensor() const;
    const aclTensorList* AsList(aclOpExecutor* executor) const;

    std::string name;
    std::vector<const aclTensor*> tensors;   // the caller's
    std::vector<const aclTensor*> operands;  // contiguous, for infershape and the kernel
    size_t count = 0;
    bool isList = false;
    // For values on the host, which are converted to the dtype of the row.
    std::function<const aclTensor*(op::DataType, aclOpExecutor*)> convert;
    op::DataType valueType = ge::DT_UNDEFINED;
    bool holdsNull = false;
    // Between the caller's dtype and the kernel's, values pass through this one, where integers wrap.
    op::DataType logicalType = ge::DT_UNDEFINED;
    bool isCast = false;

private:
    template <typename Array>
    void TakeArray(const Array* array, op::DataType arrayType);
};

}  // namespace OPSMATH_WRAPPER
