// What ops-math's reductions share: their axes, their shapes and their constant results.
#pragma once

#include <bitset>

#include "aclnn_kernels/helpers.h"
#include "op_api/level2_base.h"

namespace op {

static inline FVector<int64_t> FillScalarGetShapeValue(const aclTensor* out)
{
    const ShapeVector dims = ToShapeVector(out->GetViewShape());
    return FVector<int64_t>(dims.begin(), dims.end());
}

// Fills `out` with the value.
static inline aclnnStatus CheckFillScalarShapeStdAndVar(aclTensor* out, float value, aclOpExecutor* executor)
{
    const FVector<int64_t> dims = FillScalarGetShapeValue(out);
    const aclIntArray* shape = executor->AllocIntArray(dims.data(), dims.size());
    const aclTensor* filled = l0op::Fill(executor->ConvertToTensor(shape, DataType::DT_INT64),
                                         executor->ConvertToTensor(&value, 1, out->GetDataType()), shape, executor);
    return l0op::ViewCopy(filled, out, executor) ? ACLNN_SUCCESS : ACLNN_ERR_INNER_NULLPTR;
}

// A scalar counts as having one axis.
static inline uint64_t GetPosDimWithStd(int64_t axis, int64_t rank)
{
    return axis < 0 ? axis + std::max<int64_t>(rank, 1) : axis;
}

// No axes mean all of them.
static inline bool OpsimReduces(const aclIntArray* axes, size_t axis, size_t rank)
{
    return axes == nullptr || axes->Size() == 0 ||
           std::any_of(axes->GetData(), axes->GetData() + axes->Size(),
                       [=](int64_t named) { return GetPosDimWithStd(named, rank) == axis; });
}

// The number of elements that go into each result.
static inline int64_t CalcShapeProdStdAndVarMean(const aclTensor* self, const aclIntArray* axes)
{
    const Shape& shape = self->GetViewShape();
    int64_t count = 1;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        count *= OpsimReduces(axes, axis, shape.GetDimNum()) ? shape[axis] : 1;
    }
    return count;
}

// Every axis.
static inline aclIntArray* CalcDimWithVar(const aclTensor* self, aclOpExecutor* executor)
{
    FVector<int64_t> axes;
    while (axes.size() < self->GetViewShape().GetDimNum()) {
        axes.push_back(axes.size());
    }
    return executor->AllocIntArray(axes.data(), axes.size());
}

static inline Shape ReduceShapeGetWithVar(const aclTensor* self, const aclIntArray* axes, bool keepDims)
{
    const Shape& shape = self->GetViewShape();
    Shape result;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        const bool reduced = OpsimReduces(axes, axis, shape.GetDimNum());
        if (!reduced || keepDims) {
            result.AppendDim(reduced ? 1 : shape[axis]);
        }
    }
    return result;
}

}  // namespace op
