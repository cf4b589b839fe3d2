// The shape of a tensor, as infershape and tiling see it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "utils/extern_math_util.h"

namespace gert {

struct Shape {
    static constexpr size_t kMaxDimNum = 25;
    static constexpr int64_t kInvalidDimValue = INT64_MIN;

    Shape() {}

    // More than kMaxDimNum dimensions give a scalar.
    Shape(const std::initializer_list<int64_t>& dims)
    {
        if (dims.size() <= kMaxDimNum) {
            for (int64_t dim : dims) {
                AppendDim(dim);
            }
        }
    }

    bool operator==(const Shape& other) const
    {
        return rank_ == other.rank_ && __builtin_memcmp(dims_, other.dims_, rank_ * sizeof(int64_t)) == 0;
    }
    bool operator!=(const Shape& other) const { return !(*this == other); }

    // The number of elements; kInvalidDimValue if that overflows.
    int64_t GetShapeSize() const
    {
        int64_t elements = 1;
        bool overflowed = false;
        for (size_t axis = 0; axis < rank_; ++axis) {
            overflowed |= ge::MulOverflow(elements, dims_[axis], elements);
        }
        return overflowed ? kInvalidDimValue : elements;
    }

    bool IsScalar() const { return rank_ == 0; }
    void SetScalar() { rank_ = 0; }
    size_t GetDimNum() const { return rank_; }
    void SetDimNum(size_t rank) { rank_ = rank; }
    int64_t GetDim(size_t axis) const { return axis < kMaxDimNum ? dims_[axis] : kInvalidDimValue; }
    const int64_t& operator[](size_t axis) const { return dims_[axis]; }
    int64_t& operator[](size_t axis) { return dims_[axis]; }

    // As in CANN, the rank grows to `axis`, not past it: call SetDimNum first.
    void SetDim(size_t axis, int64_t dim)
    {
        if (axis < kMaxDimNum) {
            dims_[axis] = dim;
            rank_ = axis > rank_ ? axis : rank_;
        }
    }

    Shape& AppendDim(int64_t dim)
    {
        if (rank_ < kMaxDimNum) {
            dims_[rank_++] = dim;
        }
        return *this;
    }

private:
    size_t rank_ = 0;
    int64_t dims_[kMaxDimNum] = {};
};

struct StorageShape {
    StorageShape() {}
    StorageShape(const std::initializer_list<int64_t>& origin, const std::initializer_list<int64_t>& storage)
        : origin_(origin), storage_(storage)
    {
    }

    const Shape& GetShape() const { return origin_; }
    const Shape& GetOriginShape() const { return origin_; }
    const Shape& GetStorageShape() const { return storage_; }
    Shape& MutableShape() { return origin_; }
    Shape& MutableOriginShape() { return origin_; }
    Shape& MutableStorageShape() { return storage_; }
    bool operator==(const StorageShape& other) const { return origin_ == other.origin_ && storage_ == other.storage_; }
    bool operator!=(const StorageShape& other) const { return !(*this == other); }

private:
    Shape origin_;
    Shape storage_;
};

template <typename T>
class Range {
public:
    Range() = default;
    Range(T* min, T* max) : min_(min), max_(max) {}
    explicit Range(T* both) : min_(both), max_(both) {}

    bool operator==(const Range& other) const
    {
        return (min_ == other.min_ || *min_ == *other.min_) && (max_ == other.max_ || *max_ == *other.max_);
    }
    void SetMin(T* min) { min_ = min; }
    void SetMax(T* max) { max_ = max; }
    const T* GetMin() const { return min_; }
    const T* GetMax() const { return max_; }
    T* GetMin() { return min_; }
    T* GetMax() { return max_; }

private:
    T* min_ = nullptr;
    T* max_ = nullptr;
};

}  // namespace gert
