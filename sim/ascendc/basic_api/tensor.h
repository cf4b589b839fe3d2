// Tensors: LocalTensor and GlobalTensor.
#pragma once

#include "basic_api/positions.h"
#include "basic_api/tensor_trait.h"
#include "basic_api/types.h"
#include "opsim/instruction.h"

namespace opsim {

// One element, as the scalar unit addresses it.
struct Element {
    Address address;
    DType dtype;
    uint32_t bytes;
    bool highNibble;  // int4b_t only
    bool bypassesCache = false;
};

struct ElementType {
    DType dtype;
    uint32_t bytes;
};

// GetValue and SetValue.
void LoadElement(const Address& tensor, uint64_t index, ElementType type, void* value, CallSite at);
void StoreElement(const Address& tensor, uint64_t index, ElementType type, const void* value, CallSite at);

void LoadElement(const Element& element, void* value, CallSite at);
void StoreElement(const Element& element, const void* value, CallSite at);
// The element itself or, when it is out of bounds, a harmless place of the same size.
void* ReferToElement(const Element& element, CallSite at);

// A usable pointer to local bytes, which remembers their buffer.
uint8_t* PointerTo(const Address& address);
// The address that a raw pointer stands for, with the buffer or the region that it points into.
Address UbAddressOf(const void* pointer);
Address LocalAddressOf(const void* pointer, Space space);
Address GlobalAddressOf(const void* pointer);

int32_t& UserTagOf(const Address& address);

// A tensor of these counts the halves of bytes. One of int4x2_t counts pairs.
template <typename T>
constexpr bool kIsHalfByte =
    kIsOneOf<T, int4b_t> || kDTypeOf<T> == DType::Float4E2M1 || kDTypeOf<T> == DType::Float4E1M2;

template <typename T>
OPSIM_INLINE constexpr uint64_t BytesOf(uint64_t elements)
{
    return kIsHalfByte<T> ? elements / 2 : elements * sizeof(ElementOf<T>);
}

template <typename T>
constexpr uint64_t ElementsIn(uint64_t bytes)
{
    return kIsHalfByte<T> ? bytes * 2 : bytes / sizeof(ElementOf<T>);
}

// Local addresses wrap at 32 bits, so that a negative index moves backwards.
OPSIM_INLINE constexpr Address Advance(Address address, uint64_t bytes)
{
    address.value += bytes;
    if (IsLocal(address.space)) {
        address.value &= UINT32_MAX;
    }
    return address;
}

template <typename T>
OPSIM_INLINE constexpr Element ElementAt(const Address& address, uint64_t index)
{
    return {Advance(address, BytesOf<T>(index)), kDTypeOf<T>, sizeof(ElementOf<T>), index % 2 == 1};
}

}  // namespace opsim

namespace AscendC {

using TTagType = int32_t;
using TBufHandle = uint8_t*;

struct TBuffAddr {
    uint32_t dataLen;  // in bytes
    uint32_t bufferAddr;
    TBufHandle bufferHandle;
    uint8_t logicPos;
};

enum class CacheMode : uint8_t {
    CACHE_MODE_DISABLE = 0,
    CACHE_MODE_NORMAL = 1,
    CACHE_MODE_LAST = 2,
    CACHE_MODE_PERSISTENT = 4,
};
enum class CacheRwMode { READ = 1, WRITE = 2, RW = 3 };

struct ShapeInfo {
    static constexpr uint8_t kMaxRank = 8;

    OPSIM_UNCHECKED ShapeInfo() {}
    OPSIM_API ShapeInfo(uint8_t rank, const uint32_t dims[], uint8_t originalRank, const uint32_t originalDims[],
                        DataFormat format)
        : ShapeInfo(OPSIM_CALLER, rank, dims, originalRank, originalDims, format)
    {
    }
    OPSIM_API ShapeInfo(uint8_t rank, const uint32_t dims[], DataFormat format = DataFormat::ND)
        : ShapeInfo(OPSIM_CALLER, rank, dims, rank, dims, format)
    {
    }

    uint8_t shapeDim = 0;
    uint8_t originalShapeDim = 0;
    uint32_t shape[kMaxRank] = {};
    uint32_t originalShape[kMaxRank] = {};
    DataFormat dataFormat = DataFormat::ND;

private:
    ShapeInfo(opsim::CallSite at, uint8_t rank, const uint32_t dims[], uint8_t originalRank,
              const uint32_t originalDims[], DataFormat format);
};

uint64_t GetShapeSize(const ShapeInfo& shapeInfo);

// The first two arguments of a ShapeInfo.
#define ASCENDC_SHAPE(rank, ...) rank, ::std::initializer_list<uint32_t>{__VA_ARGS__}.begin()

template <typename T>
class LocalTensor {
public:
    using PrimType = PrimT<T>;

    OPSIM_UNCHECKED LocalTensor() {}
    OPSIM_UNCHECKED LocalTensor(TPosition position, uint32_t addr, uint32_t tileSize)
        : LocalTensor({addr, 0, opsim::Address::kNoOwner, opsim::SpaceAt(position)}, opsim::BytesOf<T>(tileSize),
                      position)
    {
    }
    template <typename Trait = T, std::enable_if_t<is_tensorTrait<Trait>::value, int> = 0>
    LocalTensor(uint32_t addr) : LocalTensor(Trait::tPos, addr, opsim::kElementsOf<Trait>)
    {
    }
    OPSIM_UNCHECKED LocalTensor(const opsim::Address& start, uint64_t bytes, TPosition position)
        : address(start), bytes_(static_cast<uint32_t>(bytes)), position_(position)
    {
    }

    OPSIM_API PrimType GetValue(const uint32_t index) const
    {
        PrimType value{};
        opsim::LoadElement(address, index, {opsim::kDTypeOf<T>, sizeof(PrimType)}, &value, OPSIM_CALLER);
        return value;
    }

    template <typename S>
    OPSIM_API void SetValue(const uint32_t index, const S value) const
    {
        const PrimType converted = static_cast<PrimType>(value);
        opsim::StoreElement(address, index, {opsim::kDTypeOf<T>, sizeof(PrimType)}, &converted, OPSIM_CALLER);
    }

    OPSIM_API PrimType& operator()(const uint32_t offset) const
    {
        return *static_cast<PrimType*>(opsim::ReferToElement(opsim::ElementAt<T>(address, offset), OPSIM_CALLER));
    }

    OPSIM_UNCHECKED LocalTensor operator[](const uint32_t offset) const
    {
        const auto skipped = static_cast<uint32_t>(opsim::BytesOf<T>(offset));
        LocalTensor rest = *this;
        rest.address = opsim::Advance(address, skipped);
        rest.bytes_ = skipped < bytes_ ? bytes_ - skipped : 0;
        return rest;
    }

    // dst = src0 + src1
    template <typename Expression, typename = typename Expression::TensorExpression>
    void operator=(const Expression& expression) const
    {
        expression.AssignTo(*this);
    }

    template <typename U>
    OPSIM_UNCHECKED LocalTensor<U> ReinterpretCast() const
    {
        return {address, bytes_, position_};
    }

    template <typename S>
    void SetAddrWithOffset(LocalTensor<S>& src, uint32_t offset)
    {
        *this = src[offset].template ReinterpretCast<T>();
    }

    void SetAddr(const TBuffAddr& place)
    {
        *this = LocalTensor(static_cast<TPosition>(place.logicPos), place.bufferAddr, 0);
        bytes_ = place.dataLen;
    }

    OPSIM_UNCHECKED uint64_t GetPhyAddr(const uint32_t offset = 0) const
    {
        return reinterpret_cast<uint64_t>(opsim::PointerTo(opsim::Advance(address, opsim::BytesOf<T>(offset))));
    }

    int32_t GetPosition() const { return static_cast<int32_t>(position_); }
    uint32_t GetSize() const { return static_cast<uint32_t>(opsim::ElementsIn<T>(bytes_)); }
    void SetSize(const uint32_t size) { bytes_ = static_cast<uint32_t>(opsim::BytesOf<T>(size)); }
    uint32_t GetLength() const { return bytes_; }
    void SetBufferLen(uint32_t dataLen) { SetSize(dataLen); }
    OPSIM_UNCHECKED void SetUserTag(const TTagType tag) { opsim::UserTagOf(address) = tag; }
    OPSIM_UNCHECKED TTagType GetUserTag() const { return opsim::UserTagOf(address); }
    void SetShapeInfo(const ShapeInfo& shapeInfo) { shapeInfo_ = shapeInfo; }
    ShapeInfo GetShapeInfo() const { return shapeInfo_; }

    opsim::Address address;

private:
    uint32_t bytes_ = 0;
    TPosition position_ = TPosition::VECCALC;
    ShapeInfo shapeInfo_;
};

template <typename T>
class GlobalTensor {
public:
    using PrimType = PrimT<T>;

    OPSIM_UNCHECKED GlobalTensor() {}

    OPSIM_UNCHECKED void SetGlobalBuffer(PrimType* buffer, uint64_t bufferSize = 0)
    {
        const bool bypassL2 = address.bypassL2;
        address = opsim::GlobalAddressOf(buffer);
        address.bypassL2 = bypassL2;
        size_ = bufferSize;
    }

    const PrimType* GetPhyAddr() const { return GetPhyAddr(0); }
    OPSIM_UNCHECKED PrimType* GetPhyAddr(const uint64_t offset) const
    {
        return reinterpret_cast<PrimType*>(address.value + opsim::BytesOf<T>(offset));
    }

    OPSIM_API PrimType GetValue(const uint64_t offset) const
    {
        std::remove_cv_t<PrimType> value{};
        opsim::LoadElement(address, offset, {opsim::kDTypeOf<T>, sizeof(PrimType)}, &value, OPSIM_CALLER);
        return value;
    }

    OPSIM_API void SetValue(const uint64_t offset, PrimType value)
    {
        opsim::StoreElement(address, offset, {opsim::kDTypeOf<T>, sizeof(PrimType)}, &value, OPSIM_CALLER);
    }

    OPSIM_API PrimType& operator()(const uint64_t offset) const
    {
        return *static_cast<PrimType*>(opsim::ReferToElement(opsim::ElementAt<T>(address, offset), OPSIM_CALLER));
    }

    OPSIM_UNCHECKED GlobalTensor operator[](const uint64_t offset) const
    {
        GlobalTensor rest = *this;
        rest.address = opsim::Advance(address, opsim::BytesOf<T>(offset));
        rest.size_ = offset < size_ ? size_ - offset : 0;
        return rest;
    }

    template <typename U>
    GlobalTensor<U> ReinterpretCast() const
    {
        GlobalTensor<U> tensor;
        tensor.address = address;
        tensor.size_ = opsim::ElementsIn<U>(opsim::BytesOf<T>(size_));
        return tensor;
    }

    template <CacheRwMode rwMode = CacheRwMode::RW>
    void SetL2CacheHint(CacheMode mode)
    {
        address.bypassL2 = mode == CacheMode::CACHE_MODE_DISABLE;
    }

    uint64_t GetSize() const { return size_; }
    void SetShapeInfo(const ShapeInfo& shapeInfo) { shapeInfo_ = shapeInfo; }
    ShapeInfo GetShapeInfo() const { return shapeInfo_; }

    opsim::Address address;

private:
    template <typename>
    friend class GlobalTensor;

    uint64_t size_ = 0;
    ShapeInfo shapeInfo_;
};

template <Hardware hard = Hardware::UB>
class LocalMemAllocator {
    static_assert(hard == Hardware::UB || (OPSIM_HAS_CUBE && hard != Hardware::GM),
                  OPSIM_NO_SUCH_POSITION "LocalMemAllocator serves the memories of a simulated core");

public:
    uint32_t GetCurAddr() const { return next_; }

    template <TPosition pos, typename T>
    LocalTensor<T> Alloc(uint32_t tileSize)
    {
        static_assert(GetPhyType(pos) == hard, "the position does not lie in the allocator's memory");
        const LocalTensor<T> tensor(pos, next_, tileSize);
        next_ += AlignUp(tensor.GetLength(), ONE_BLK_SIZE);
        return tensor;
    }
    template <TPosition pos, typename T, uint32_t tileSize>
    LocalTensor<T> Alloc()
    {
        return Alloc<pos, T>(tileSize);
    }
    template <typename T>
    LocalTensor<T> Alloc(uint32_t tileSize)
    {
        return Alloc<opsim::PositionIn(hard), T>(tileSize);
    }
    template <typename T, uint32_t tileSize>
    LocalTensor<T> Alloc()
    {
        return Alloc<T>(tileSize);
    }
    template <typename Trait>
    LocalTensor<Trait> Alloc()
    {
        return Alloc<Trait::tPos, Trait>(opsim::kElementsOf<Trait>);
    }

private:
    uint32_t next_ = 0;
};

}  // namespace AscendC

namespace opsim {

// For a LocalTensor or a GlobalTensor.
template <typename Tensor>
OPSIM_INLINE Operand OperandOf(const Tensor& tensor, uint32_t blockStride = 1, uint32_t repeatStride = kBlocksPerRepeat)
{
    return {tensor.address, kDTypeOf<typename Tensor::PrimType>, blockStride, repeatStride};
}

}  // namespace opsim
