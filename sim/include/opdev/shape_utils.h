// Shapes, their broadcasting, and what a view's strides say about it.
#pragma once

#include "opdev/data_type_utils.h"

namespace op {

ge::AscendString ToString(const Shape& shape);
ge::AscendString ToString(const Strides& strides);
void ToShape(const int64_t* dims, uint64_t dimNum, Shape& shape);
void ToShape(const ShapeVector& shapeVector, Shape& shape);
ShapeVector ToShapeVector(const Shape& shape);
bool CheckBroadcastShape(const Shape& self, const Shape& other);
bool BroadcastInferShape(const Shape& self, const Shape& other, Shape& broadcastShape);

bool IsContiguous(const aclTensor* tensor);
// Whether each view is a permutation of a contiguous tensor, and all have the same shape and strides.
bool CanPickViewAsContiguous(std::initializer_list<const aclTensor*> tensors);
bool CanPickViewAsContiguous(const aclTensor* tensor);
// Whether the view lies within its storage.
bool Validate(const aclTensor* tensor);

}  // namespace op
