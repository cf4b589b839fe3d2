// A tensor as infershape and tiling see it.
#pragma once

#include "exe_graph/runtime/shape.h"
#include "exe_graph/runtime/storage_format.h"

namespace gert {

using TensorAddress = void*;
enum TensorPlacement : int32_t { kOnDeviceHbm, kOnHost, kFollowing, kOnDeviceP2p, kTensorPlacementEnd };

struct TensorPlacementUtils {
    static bool IsOnDevice(TensorPlacement placement) { return placement == kOnDeviceHbm || placement == kOnDeviceP2p; }
    static bool IsOnHost(TensorPlacement placement) { return placement == kOnHost || placement == kFollowing; }
};

class CompileTimeTensorDesc {
public:
    ge::DataType GetDataType() const { return dtype_; }
    const StorageFormat& GetFormat() const { return format_; }
    StorageFormat& MutableFormat() { return format_; }
    ge::Format GetOriginFormat() const { return format_.GetOriginFormat(); }
    ge::Format GetStorageFormat() const { return format_.GetStorageFormat(); }
    ExpandDimsType GetExpandDimsType() const { return format_.GetExpandDimsType(); }
    bool IsExist() const { return true; }
    void SetDataType(ge::DataType dtype) { dtype_ = dtype; }
    void SetOriginFormat(ge::Format format) { format_.SetOriginFormat(format); }
    void SetStorageFormat(ge::Format format) { format_.SetStorageFormat(format); }
    void SetExpandDimsType(const ExpandDimsType& expansion) { format_.SetExpandDimsType(expansion); }

private:
    ge::DataType dtype_ = ge::DT_UNDEFINED;
    StorageFormat format_;
};

class Tensor : public CompileTimeTensorDesc {
public:
    Tensor() = default;
    Tensor(const StorageShape& shape, const StorageFormat& format, ge::DataType dtype)
        : Tensor(shape, format, kTensorPlacementEnd, dtype, nullptr)
    {
    }
    Tensor(const StorageShape& shape, const StorageFormat& format, TensorPlacement placement, ge::DataType dtype,
           TensorAddress address)
        : shape_(shape), placement_(placement), address_(address)
    {
        MutableFormat() = format;
        SetDataType(dtype);
    }

    const StorageShape& GetShape() const { return shape_; }
    StorageShape& GetShape() { return shape_; }
    const Shape& GetStorageShape() const { return shape_.GetStorageShape(); }
    const Shape& GetOriginShape() const { return shape_.GetOriginShape(); }
    Shape& MutableStorageShape() { return shape_.MutableStorageShape(); }
    Shape& MutableOriginShape() { return shape_.MutableOriginShape(); }
    int64_t GetShapeSize() const { return GetStorageShape().GetShapeSize(); }
    size_t GetSize() const { return ge::GetSizeInBytes(GetShapeSize(), GetDataType()); }
    TensorPlacement GetPlacement() const { return placement_; }
    void SetPlacement(TensorPlacement placement) { placement_ = placement; }
    const void* GetAddr() const { return address_; }
    void* GetAddr() { return address_; }
    // CANN's TensorData has the address, the size and the placement.
    const Tensor& GetTensorData() const { return *this; }

    template <typename T>
    const T* GetData() const
    {
        valuesRequested_ = true;
        return static_cast<const T*>(address_);
    }

    template <typename T>
    T* GetData()
    {
        return const_cast<T*>(static_cast<const Tensor*>(this)->GetData<T>());
    }

    // Not CANN's. The simulator asks it, because a real host cannot read device memory.
    bool DeviceValuesRequested() const { return valuesRequested_ && address_ && placement_ == kOnDeviceHbm; }

private:
    StorageShape shape_;
    TensorPlacement placement_ = kTensorPlacementEnd;
    TensorAddress address_ = nullptr;
    mutable bool valuesRequested_ = false;
};

}  // namespace gert
