// An argument of a generated aclnn function, in whichever form the OpDef passes it.
#pragma once

#include <algorithm>
#include <cstring>
#include <functional>
#include <string>
#include <vector>

#include "opdev/op_executor.h"
#include "opdev/op_log.h"

namespace {  // each wrapper has its own copy, whatever version its neighbours in a library were made with

// An input or output of the OpDef. One that was left out has no tensors.
struct Parameter {
    Parameter(const char* name, const aclTensor* tensor)
        : name(name), tensors(tensor != nullptr ? 1 : 0, tensor), count(tensors.size())
    {
    }
    Parameter(const char* name, const aclTensorList* list)
        : name(name), tensors(list->GetData(), list->GetData() + list->Size()), count(list->Size()), isList(true)
    {
    }
    // An output that is yet to be allocated.
    Parameter(const char* name, uint64_t count) : name(name), count(count) {}
    Parameter(const char* name, const aclScalar* scalar) : name(name)
    {
        if (scalar != nullptr) {
            valueType = scalar->GetDataType();
            convert = [scalar](op::DataType dtype, aclOpExecutor* executor) {
                return executor->ConvertToTensor(scalar, dtype);
            };
        }
    }
    Parameter(const char* name, const aclScalarList* list) : name(name)
    {
        if (list == nullptr) {
            return;
        }
        valueType = list->Size() > 0 && (*list)[0] != nullptr ? (*list)[0]->GetDataType() : ge::DT_UNDEFINED;
        holdsNull = std::count(list->GetData(), list->GetData() + list->Size(), nullptr) > 0;
        convert = [list](op::DataType dtype, aclOpExecutor* executor) -> const aclTensor* {
            aclTensor* all = executor->AllocHostTensor(op::Shape({static_cast<int64_t>(list->Size())}), dtype);
            const size_t bytes = op::TypeSize(dtype);
            for (uint64_t index = 0; all != nullptr && index < list->Size(); ++index) {
                const aclTensor* one = executor->ConvertToTensor((*list)[index], dtype);
                CHECK_RET(one != nullptr, nullptr);
                std::memcpy(static_cast<char*>(all->GetData()) + index * bytes, one->GetData(), bytes);
            }
            return all;
        };
    }
    Parameter(const char* name, const aclIntArray* array) : name(name) { TakeArray(array, ge::DT_INT64); }
    Parameter(const char* name, const aclFloatArray* array) : name(name) { TakeArray(array, ge::DT_FLOAT); }
    Parameter(const char* name, const aclBoolArray* array) : name(name) { TakeArray(array, ge::DT_BOOL); }

    template <typename Array>
    void TakeArray(const Array* array, op::DataType arrayType)
    {
        if (array != nullptr) {
            valueType = arrayType;
            convert = [array](op::DataType dtype, aclOpExecutor* executor) {
                return executor->ConvertToTensor(array, dtype);
            };
        }
    }

    std::string NameOf(size_t index) const { return isList ? name + "[" + std::to_string(index) + "]" : name; }
    const aclTensor* AsTensor() const { return operands.empty() ? nullptr : operands.front(); }
    const aclTensorList* AsList(aclOpExecutor* executor) const
    {
        return executor->AllocTensorList(operands.data(), operands.size());
    }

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
};

}  // namespace
