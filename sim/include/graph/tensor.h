// Shapes, descriptions and tensors of graph mode.
#pragma once

#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace ge {

class Shape {
public:
    Shape() = default;
    explicit Shape(const std::vector<int64_t>& dims) : dims_(dims) {}

    // 0 when the rank is unknown.
    size_t GetDimNum() const { return dims_ == UNKNOWN_RANK ? 0 : dims_.size(); }
    int64_t GetDim(size_t axis) const { return axis < dims_.size() ? dims_[axis] : 0; }
    std::vector<int64_t> GetDims() const { return dims_; }

    graphStatus SetDim(size_t axis, int64_t dim)
    {
        if (axis >= dims_.size()) {
            return GRAPH_FAILED;
        }
        dims_[axis] = dim;
        return GRAPH_SUCCESS;
    }

    // -1 if a dimension is unknown. As in CANN, 0 for a scalar and on overflow.
    int64_t GetShapeSize() const
    {
        int64_t elements = dims_.empty() ? 0 : 1;
        for (int64_t dim : dims_) {
            if (dim < 0) {
                return UNKNOWN_DIM;
            }
            if (__builtin_mul_overflow(elements, dim, &elements)) {
                return 0;
            }
        }
        return elements;
    }

private:
    std::vector<int64_t> dims_;
};

class TensorDesc {
    using ShapeRange = std::vector<std::pair<int64_t, int64_t>>;

public:
    TensorDesc() = default;
    explicit TensorDesc(Shape shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT)
    {
        Update(shape, format, dtype);
    }

    void Update(const Shape& shape, Format format = FORMAT_ND, DataType dtype = DT_FLOAT)
    {
        shape_ = shape;
        format_ = format;
        dtype_ = dtype;
    }

    Shape GetShape() const { return shape_; }
    Shape GetOriginShape() const { return originShape_; }
    Format GetFormat() const { return format_; }
    Format GetOriginFormat() const { return originFormat_; }
    DataType GetDataType() const { return dtype_; }
    Placement GetPlacement() const { return placement_; }
    int64_t GetSize() const { return bytes_; }
    int64_t GetRealDimCnt() const { return realRank_; }
    std::string GetName() const { return name_.GetString(); }
    void SetShape(const Shape& shape) { shape_ = shape; }
    void SetOriginShape(const Shape& shape) { originShape_ = shape; }
    void SetFormat(Format format) { format_ = format; }
    void SetOriginFormat(Format format) { originFormat_ = format; }
    void SetDataType(DataType dtype) { dtype_ = dtype; }
    void SetPlacement(Placement placement) { placement_ = placement; }
    void SetSize(int64_t bytes) { bytes_ = bytes; }
    void SetRealDimCnt(int64_t rank) { realRank_ = rank; }
    void SetName(const char_t* name) { name_ = name; }
    void SetName(const std::string& name) { name_ = name.c_str(); }
    graphStatus GetName(AscendString& name) const { return Assign(name, name_); }
    graphStatus SetUnknownDimNumShape() { return Assign(shape_, Shape(UNKNOWN_RANK)); }
    graphStatus SetShapeRange(const ShapeRange& range) { return Assign(range_, range); }
    graphStatus GetShapeRange(ShapeRange& range) const { return Assign(range, range_); }

private:
    template <typename T>
    static graphStatus Assign(T& to, const T& from)
    {
        to = from;
        return GRAPH_SUCCESS;
    }

    Shape shape_;
    Shape originShape_;
    ShapeRange range_;
    AscendString name_;
    Format format_ = FORMAT_ND;
    Format originFormat_ = FORMAT_ND;
    DataType dtype_ = DT_FLOAT;
    Placement placement_ = kPlacementHost;
    int64_t bytes_ = 0;
    int64_t realRank_ = 0;
};

// A handle: copies share the description and the data.
class Tensor {
public:
    using DeleteFunc = std::function<void(uint8_t*)>;

    Tensor();
    explicit Tensor(const TensorDesc& desc);
    Tensor(const TensorDesc& desc, const std::vector<uint8_t>& data);
    Tensor(const TensorDesc& desc, const uint8_t* data, size_t bytes);

    TensorDesc GetTensorDesc() const;
    graphStatus SetTensorDesc(const TensorDesc& desc);
    const uint8_t* GetData() const;
    uint8_t* GetData();
    size_t GetSize() const;
    DataType GetDataType() const { return GetTensorDesc().GetDataType(); }
    Format GetFormat() const { return GetTensorDesc().GetFormat(); }
    Placement GetPlacement() const { return GetTensorDesc().GetPlacement(); }
    size_t GetShapeDimNum() const { return GetTensorDesc().GetShape().GetDimNum(); }
    int64_t GetShapeDim(size_t axis) const { return GetTensorDesc().GetShape().GetDim(axis); }

    // These copy the data.
    graphStatus SetData(const uint8_t* data, size_t bytes);
    graphStatus SetData(const std::vector<uint8_t>& data) { return SetData(data.data(), data.size()); }
    // This takes it over.
    graphStatus SetData(uint8_t* data, size_t bytes, const DeleteFunc& deleter);

    // Whether the data has the size that the description needs.
    graphStatus IsValid() const;
    Tensor Clone() const { return Tensor(GetTensorDesc(), GetData(), GetSize()); }

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace ge
