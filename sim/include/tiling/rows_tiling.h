// The temporary sizes and tilings of the softmax, normalisation and quantisation APIs, TopK and DropOut.
// The manual gives no formula for these sizes. Ours hold one row at least and all rows at most, as floats.
#pragma once

#include "graph/tensor.h"
#include "tiling/api_tiling_data.h"
#include "tiling/platform/platform_ascendc.h"

namespace opsim {

struct RowSpace {
    // All axes but the last count as rows.
    explicit RowSpace(const ge::Shape& shape) : RowSpace(shape, shape.GetDimNum()) {}
    // Only the first `axes` count.
    RowSpace(const ge::Shape& shape, size_t axes)
    {
        for (size_t axis = 0; axis < axes; ++axis) {
            rows *= columns;
            columns = shape.GetDim(axis) > 0 ? shape.GetDim(axis) : 0;
        }
    }
    RowSpace(int64_t rowCount, int64_t columnCount) : rows(rowCount), columns(columnCount) {}

    uint32_t Least() const { return Bytes(1); }
    uint32_t Most() const { return Bytes(rows > 1 ? rows : 1); }
    bool Answer(uint32_t& most, uint32_t& least) const
    {
        most = Most();
        least = Least();
        return true;
    }
    uint32_t Bytes(uint64_t count) const
    {
        const uint64_t bytes = count * SoftMaxRowBytes(columns);
        return bytes > UINT32_MAX ? UINT32_MAX / 32 * 32 : bytes;
    }

    uint64_t rows = 1;
    uint64_t columns = 1;
};

inline uint32_t DimOf(const ge::Shape& shape, size_t axis) { return shape.GetDim(axis); }

// From {B, S, H} and the length of H without padding.
template <typename Plain, typename Tiling>
bool PutNormTiling(Tiling& tiling, const ge::Shape& shape, uint32_t originalH)
{
    PutTiling(tiling, Plain{DimOf(shape, 0), DimOf(shape, 1), DimOf(shape, 2), originalH});
    return shape.GetDimNum() >= 3 && originalH > 0 && originalH <= DimOf(shape, 2);
}

template <typename Plain, typename Tiling>
void PutSoftMaxTiling(Tiling& tiling, const ge::Shape& shape, uint32_t typeSize, uint32_t spaceBytes)
{
    PutTiling(tiling, SplitSoftMax<Plain>(RowSpace(shape).rows, RowSpace(shape).columns, typeSize, spaceBytes));
}

constexpr bool IsBasicBlock(uint32_t rows, uint32_t columns, uint32_t typeSize)
{
    return rows % 8 == 0 && columns % 64 == 0 && columns < 2048 && columns * typeSize >= 256;
}

}  // namespace opsim

namespace AscendC {

using TensorShape = ge::Shape;

#define OPSIM_SIZE_QUERIES(api, ...)                                          \
    inline uint32_t Get##api##MinTmpSize(const ge::Shape& shape, __VA_ARGS__) \
    {                                                                         \
        return opsim::RowSpace(shape).Least();                                \
    }                                                                         \
    inline uint32_t Get##api##MaxTmpSize(const ge::Shape& shape, __VA_ARGS__) { return opsim::RowSpace(shape).Most(); }
OPSIM_SIZE_QUERIES(SoftMax, uint32_t, bool)
OPSIM_SIZE_QUERIES(LogSoftMax, uint32_t, bool)
OPSIM_SIZE_QUERIES(SoftMaxGrad, uint32_t, bool, bool)
OPSIM_SIZE_QUERIES(SoftMaxFlashV2, uint32_t, uint32_t, bool, bool = false, bool = false)
OPSIM_SIZE_QUERIES(DropOut, uint32_t, bool)
OPSIM_SIZE_QUERIES(AscendAntiQuant, const ge::Shape&, bool, ge::DataType, ge::DataType)

// `space` is a RowSpace made from `shape`.
#define OPSIM_SIZE_QUERY(Result, api, space, ...)                                                                      \
    inline Result Get##api##MaxMinTmpSize(const ge::Shape& shape, __VA_ARGS__, uint32_t& maxValue, uint32_t& minValue) \
    {                                                                                                                  \
        return static_cast<Result>(opsim::RowSpace space.Answer(maxValue, minValue));                                  \
    }
OPSIM_SIZE_QUERY(void, LayerNorm, (shape, 3), uint32_t, bool)
OPSIM_SIZE_QUERY(void, LayerNorm, (shape), uint32_t, bool, bool, bool)
OPSIM_SIZE_QUERY(void, LayerNormGrad, (shape, 3), uint32_t, bool)
OPSIM_SIZE_QUERY(void, LayerNormGradBeta, (shape, 3), uint32_t, bool)
OPSIM_SIZE_QUERY(void, Normalize, (shape), uint32_t, uint32_t, bool, bool, bool)
OPSIM_SIZE_QUERY(bool, DeepNorm, (shape), uint32_t, bool, bool)
OPSIM_SIZE_QUERY(void, GroupNorm, (shape.GetDim(0) * shape.GetDim(1), shape.GetDim(2) * shape.GetDim(3)), uint32_t,
                 bool, uint32_t)
OPSIM_SIZE_QUERY(void, WelfordUpdate, (shape), uint32_t, uint32_t, bool, bool)
OPSIM_SIZE_QUERY(void, WelfordFinalize, (shape), uint32_t, bool)
OPSIM_SIZE_QUERY(void, AscendQuant, (shape), uint32_t)
OPSIM_SIZE_QUERY(void, AscendDequant, (shape), uint32_t)
OPSIM_SIZE_QUERY(void, AscendAntiQuant, (shape), const ge::Shape&, bool, ge::DataType, ge::DataType)
OPSIM_SIZE_QUERY(void, DropOut, (shape), uint32_t, bool)

inline bool GetRmsNormMaxMinTmpSize(const ge::Shape& shape, uint32_t, uint32_t& maxValue, uint32_t& minValue,
                                    bool /*isBasicBlock*/ = false)
{
    return opsim::RowSpace(shape).Answer(maxValue, minValue);
}

inline bool GetBatchNormMaxMinTmpSize(const ge::Shape& shape, const ge::Shape&, uint32_t, bool, uint32_t& maxValue,
                                      uint32_t& minValue, bool /*isBasicBlock*/ = false)
{
    return opsim::RowSpace(shape.GetDim(1) * shape.GetDim(2), shape.GetDim(0)).Answer(maxValue, minValue);
}

inline bool GetTopKMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t, bool, bool, TopKMode,
                                 bool, uint32_t, uint32_t& maxValue, uint32_t& minValue)
{
    return opsim::RowSpace(1, int64_t{inner} * 4).Answer(maxValue, minValue);  // two lists of scores with indices
}

// The temporary is one float for each element.
inline void GetAscendQuantTmpBufferFactorSize(uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 2;
    extraBuf = opsim::SoftMaxRowBytes(0);
}

inline void GetAscendDequantTmpBufferFactorSize(const ge::Shape& shape, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 1;
    extraBuf = opsim::RowSpace(shape).Least();
}

inline void GetAscendAntiQuantTmpBufferFactorSize(const ge::Shape& shape, const ge::Shape&, bool, ge::DataType,
                                                  ge::DataType, uint32_t& maxLiveNodeCount, uint32_t& extraBuf)
{
    maxLiveNodeCount = 4;
    extraBuf = opsim::RowSpace(shape).Least();
}

template <typename Tiling>
void SoftMaxTilingFunc(const ge::Shape& shape, uint32_t typeSize, uint32_t spaceBytes, Tiling& tiling)
{
    opsim::PutSoftMaxTiling<tiling::SoftMaxTiling>(tiling, shape, typeSize, spaceBytes);
}

template <typename Tiling>
void LogSoftMaxTilingFunc(const ge::Shape& shape, uint32_t typeSize, uint32_t spaceBytes, Tiling& tiling)
{
    opsim::PutSoftMaxTiling<tiling::LogSoftMaxTiling>(tiling, shape, typeSize, spaceBytes);
}

template <typename Tiling>
void SoftMaxGradTilingFunc(const ge::Shape& shape, uint32_t typeSize, uint32_t spaceBytes, Tiling& tiling,
                           bool /*isFront*/ = false)
{
    SoftMaxTilingFunc(shape, typeSize, spaceBytes, tiling);
}

template <typename Tiling>
void SoftMaxFlashV2TilingFunc(const ge::Shape& shape, uint32_t, uint32_t sumTypeSize, uint32_t spaceBytes,
                              Tiling& tiling, bool /*isUpdate*/, bool /*isBasicBlock*/ = false,
                              bool /*isFlashOutputBrc*/ = false)
{
    SoftMaxTilingFunc(shape, sumTypeSize, spaceBytes, tiling);
}

template <typename Tiling>
bool IsBasicBlockInSoftMax(Tiling& tiling, uint32_t typeSize = 2)
{
    if constexpr (std::is_aggregate_v<Tiling>) {
        return opsim::IsBasicBlock(tiling.splitM | tiling.tailM, tiling.srcK, typeSize);
    } else {
        return opsim::IsBasicBlock(tiling.get_splitM() | tiling.get_tailM(), tiling.get_srcK(), typeSize);
    }
}

#define OPSIM_NORM_TILING_QUERY(name, Plain)                                                                    \
    template <typename Tiling>                                                                                  \
    void name(const ge::Shape& shape, uint32_t, uint32_t, bool, Tiling& tiling)                                 \
    {                                                                                                           \
        opsim::PutNormTiling<tiling::Plain>(tiling, shape, opsim::DimOf(shape, shape.GetDimNum() > 3 ? 3 : 2)); \
    }
OPSIM_NORM_TILING_QUERY(GetLayerNormNDTilingInfo, LayerNormTiling)
OPSIM_NORM_TILING_QUERY(GetLayerNormNDTillingInfo, LayerNormTiling)
OPSIM_NORM_TILING_QUERY(GetLayerNormGradNDTilingInfo, LayerNormGradTiling)
OPSIM_NORM_TILING_QUERY(GetLayerNormGradBetaNDTilingInfo, LayerNormGradBetaTiling)

template <typename Tiling>
void GetLayerNormNDTilingInfo(const ge::Shape& shape, uint32_t, uint32_t, bool, bool /*isComputeRstd*/, Tiling& tiling)
{
    opsim::PutTiling(tiling, tiling::LayerNormSeparateTiling{opsim::DimOf(shape, 0), opsim::DimOf(shape, 1)});
}

template <typename Tiling>
bool GetRmsNormTilingInfo(const ge::Shape& shape, const ge::Shape& originShape, uint32_t, uint32_t, Tiling& tiling,
                          bool /*isBasicBlock*/ = false)
{
    return opsim::PutNormTiling<tiling::RmsNormTiling>(tiling, shape, opsim::DimOf(originShape, 2));
}

template <typename Tiling>
bool GetDeepNormTilingInfo(const ge::Shape& shape, const ge::Shape& originShape, uint32_t, uint32_t, bool, bool,
                           Tiling& tiling)
{
    return opsim::PutNormTiling<tiling::DeepNormTiling>(tiling, shape, opsim::DimOf(originShape, 2));
}

template <typename Tiling>
void GetGroupNormNDTilingInfo(const ge::Shape& shape, uint32_t, uint32_t typeSize, bool, uint32_t groups,
                              Tiling& tiling)
{
    const uint32_t channels = opsim::DimOf(shape, 1);
    const uint32_t plane = opsim::DimOf(shape, 2) * opsim::DimOf(shape, 3);
    const uint32_t block = typeSize == 2 ? 16 : 8;
    opsim::PutTiling(tiling,
                     tiling::GroupNormTiling{opsim::DimOf(shape, 0), channels, plane, groups,
                                             groups == 0 ? 0 : channels / groups, (plane + block - 1) / block * block});
}

template <typename Tiling>
bool GetBatchNormNDTilingInfo(const ge::Shape& shape, const ge::Shape& originShape, uint32_t, uint32_t, bool,
                              Tiling& tiling, bool /*isBasicBlock*/ = false)
{
    const uint32_t features = opsim::DimOf(shape, 1) * opsim::DimOf(shape, 2);
    opsim::PutTiling(tiling, tiling::BatchNormTiling{opsim::DimOf(originShape, 0), features});
    return shape.GetDimNum() == 3;
}

template <typename Tiling>
bool TopKTilingFunc(const platform_ascendc::PlatformAscendC&, int32_t inner, int32_t outter, int32_t k,
                    uint32_t typeSize, bool, TopKMode, bool, Tiling& tiling)
{
    const uint32_t elements = opsim::RowSpace(1, int64_t{inner} * 4).Least() / (typeSize == 2 ? 2 : 4);
    opsim::PutTiling(tiling, tiling::TopkTiling{elements, static_cast<uint32_t>(inner) * outter});
    return inner % 32 == 0 && k >= 1 && k <= inner;
}

}  // namespace AscendC
