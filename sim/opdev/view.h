// A tensor as it was when a step was planned with it.
#pragma once

#include "opdev/shape_utils.h"

namespace opsim::opdev {

// From begin up to, and without, end.
struct Span {
    int64_t begin = 0;
    int64_t end = 0;
};

struct View {
    explicit View(const aclTensor& tensor);

    // The same memory, contiguous, in another shape.
    View Reshaped(const op::Shape& newShape) const;

    bool IsEmpty() const;
    bool IsContiguous() const;
    // What it reaches, counted from the start of the storage. Past kMaxElements it fits no storage.
    Span Elements() const;
    Span Bytes() const;
    int64_t FirstByte() const { return op::CalcShapeBytes(offset, dtype); }

    std::shared_ptr<aclStorage> storage;
    op::DataType dtype;
    op::Shape shape;
    op::Strides strides;
    int64_t offset;
};

constexpr int64_t kMaxElements = int64_t{1} << 56;

// Also from a null base, as the first phase may meet one.
inline uint8_t* At(const void* base, int64_t bytes)
{
    return reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) + bytes);
}

}  // namespace opsim::opdev
