// The temporary sizes and tilings of the high-level APIs that work on shapes.
#include "tiling/shape_tiling.h"

#include <algorithm>

namespace AscendC {
namespace {

constexpr uint64_t kBlock = 32;
constexpr uint64_t kRepeat = 256;
constexpr uint64_t kHalfBytes = 2;

uint64_t DivideUp(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }

// Never 0, so that the answer can size a buffer.
uint32_t InBlocks(uint64_t bytes)
{
    return std::clamp<uint64_t>(DivideUp(bytes, kBlock), 1, UINT32_MAX / kBlock) * kBlock;
}

// All axes but the last count as rows.
struct Matrix {
    explicit Matrix(const ge::Shape& shape)
    {
        for (const int64_t dim : shape.GetDims()) {
            rows *= columns;
            columns = std::max<int64_t>(dim, 0);
        }
    }

    uint64_t elements() const { return rows * columns; }

    uint64_t rows = 1;
    uint64_t columns = 1;
};

// The mask as half, the bits of its comparison with 0, and a copy of it when it must be trimmed but not changed.
uint32_t SelectBytes(const ge::Shape& src0Shape, const ge::Shape& src1Shape, const ge::Shape& maskShape,
                     uint32_t maskTypeSize, bool isReuseMask, uint64_t mostAtOnce)
{
    const uint64_t elements = std::max(Matrix(src0Shape).elements(), Matrix(src1Shape).elements());
    const uint64_t atOnce = std::min(elements, mostAtOnce);
    const bool copiesMask = !isReuseMask && Matrix(maskShape).elements() != elements;
    return InBlocks(atOnce * kHalfBytes) + InBlocks(DivideUp(atOnce, 8)) +
           (copiesMask ? InBlocks(elements * maskTypeSize) : 0);
}

}  // namespace

// The first round adds one half of the source to the other.
void GetReduceSumMaxMinTmpSize(const ge::Shape& srcShape, ge::DataType dataType, ReducePattern pattern, bool,
                               bool isReuseSource, uint32_t& maxValue, uint32_t& minValue)
{
    const Matrix matrix(srcShape);
    const uint64_t rowBytes = matrix.columns * (dataType == ge::DT_FLOAT ? sizeof(float) : kHalfBytes);
    const uint64_t halved = pattern == ReducePattern::RA ? DivideUp(matrix.rows, 2) * InBlocks(rowBytes)
                                                         : matrix.rows * InBlocks(rowBytes / 2);
    maxValue = minValue = isReuseSource ? 0 : InBlocks(halved);
}

// The exclusive or, and the same as float.
void GetReduceXorSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, bool isReuseSource, uint32_t& maxValue,
                                  uint32_t& minValue)
{
    maxValue = minValue = InBlocks(Matrix(srcShape).elements() * ((isReuseSource ? 0 : typeSize) + sizeof(float)));
}

// One partial sum for each repeat.
void GetSumMaxMinTmpSize(uint32_t n, uint32_t typeSize, bool, uint32_t& maxSize, uint32_t& minSize)
{
    maxSize = minSize = InBlocks(DivideUp(uint64_t{n} * typeSize, kRepeat) * typeSize);
}

void GetMeanMaxMinTmpSize(uint32_t n, uint32_t srcTypeSize, uint32_t accTypeSize, bool isReuseSource, uint32_t& maxSize,
                          uint32_t& minSize)
{
    GetSumMaxMinTmpSize(n, accTypeSize, isReuseSource, maxSize, minSize);
    maxSize = minSize += accTypeSize > srcTypeSize ? InBlocks(uint64_t{n} * accTypeSize) : 0;
}

// Bounds the size above, for an accumulator of float.
void GetMeanTmpBufferFactorSize(uint32_t typeSize, uint32_t& maxLiveNodeCount, uint32_t& extraBuffer)
{
    maxLiveNodeCount = typeSize == kHalfBytes ? 3 : 1;
    extraBuffer = 0;
}

// The source as float; along the last axis also transposed, sixteen rows at a time or all at once.
void GetCumSumMaxMinTmpSize(const ge::Shape& srcShape, uint32_t, bool isLastAxis, bool, uint32_t& maxValue,
                            uint32_t& minValue)
{
    constexpr uint64_t kTile = 16;
    const Matrix matrix(srcShape);
    const uint64_t rowBytes = matrix.columns * sizeof(float) * (isLastAxis ? 2 : 1);
    maxValue = InBlocks((isLastAxis ? DivideUp(matrix.rows, kTile) * kTile : matrix.rows) * rowBytes);
    minValue = std::min(maxValue, InBlocks((isLastAxis ? kTile : 2) * rowBytes));
}

// Along the last axis: a block for each row, and the row itself where it must be trimmed to its length. Bytes go by
// way of half.
void GetBroadCastMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape& srcShape,
                               const ge::Shape& dstShape, uint32_t typeSize, bool, uint32_t& maxValue,
                               uint32_t& minValue)
{
    const Matrix src(srcShape);
    const Matrix dst(dstShape);
    const uint64_t size = std::max<uint64_t>(typeSize, kHalfBytes);
    const uint64_t trimmed = dst.columns * size % kBlock == 0 ? 0 : InBlocks(dst.columns * size);
    const uint64_t rowBytes = src.columns == dst.columns || src.elements() == 1 ? 0 : kBlock + trimmed;
    const uint64_t widened = typeSize == 1 ? InBlocks(src.elements() * size) + InBlocks(dst.elements() * size) : 0;
    const uint64_t rowsAtOnce = kBlock / size;
    minValue = InBlocks(widened + rowsAtOnce * rowBytes);
    maxValue = std::max(minValue, InBlocks(widened + DivideUp(dst.rows, rowsAtOnce) * rowsAtOnce * rowBytes));
}

uint32_t GetConcatTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t, uint32_t) { return 0; }

// Merging goes back and forth between dst and as many records again.
uint32_t GetSortTmpSize(const platform_ascendc::PlatformAscendC&, uint32_t elemCount, uint32_t)
{
    return InBlocks(uint64_t{elemCount} * 8);
}

void GetArangeMaxMinTmpSize(uint32_t& maxValue, uint32_t& minValue) { maxValue = minValue = 0; }

uint32_t GetSelectMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t,
                             const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask)
{
    return SelectBytes(src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask, kRepeat);
}

uint32_t GetSelectMaxTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t,
                             const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask)
{
    return SelectBytes(src0Shape, src1Shape, maskShape, maskTypeSize, isReuseMask, UINT32_MAX);
}

void GetSelectMaxMinTmpSize(const ge::Shape& src0Shape, const ge::Shape& src1Shape, uint32_t srcTypeSize,
                            const ge::Shape& maskShape, uint32_t maskTypeSize, bool isReuseMask, uint32_t& maxValue,
                            uint32_t& minValue)
{
    maxValue = GetSelectMaxTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask);
    minValue = GetSelectMinTmpSize(src0Shape, src1Shape, srcTypeSize, maskShape, maskTypeSize, isReuseMask);
}

// Two copies of the padded rows, sixteen at a time or all at once.
void GetPadMaxMinTmpSize(const ge::Shape& srcShape, uint32_t typeSize, uint32_t& maxValue, uint32_t& minValue)
{
    const Matrix matrix(srcShape);
    const uint64_t rowBytes = 2 * uint64_t{InBlocks(matrix.columns * typeSize)};
    minValue = InBlocks(16 * rowBytes);
    maxValue = std::max(minValue, InBlocks(matrix.rows * rowBytes));
}

void GetUnPadMaxMinTmpSize(const platform_ascendc::PlatformAscendC&, const ge::Shape&, uint32_t, uint32_t& maxValue,
                           uint32_t& minValue)
{
    maxValue = minValue = 0;
}

void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape, uint32_t, uint32_t,
                   tiling::PadTiling& tiling)
{
    tiling.srcHeight = Matrix(srcShape).rows;
    tiling.srcWidth = Matrix(srcShape).columns;
    tiling.srcOriWidth = Matrix(oriSrcShape).columns;
}

void PadTilingFunc(const ge::Shape& srcShape, const ge::Shape& oriSrcShape, uint32_t, uint32_t,
                   optiling::PadTiling& tiling)
{
    tiling.set_srcHeight(Matrix(srcShape).rows);
    tiling.set_srcWidth(Matrix(srcShape).columns);
    tiling.set_srcOriWidth(Matrix(oriSrcShape).columns);
}

void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t, uint32_t, tiling::UnPadTiling& tiling)
{
    tiling.srcHeight = Matrix(srcShape).rows;
    tiling.srcWidth = Matrix(srcShape).columns;
}

void UnPadTilingFunc(const ge::Shape& srcShape, uint32_t, uint32_t, optiling::UnPadTiling& tiling)
{
    tiling.set_srcHeight(Matrix(srcShape).rows);
    tiling.set_srcWidth(Matrix(srcShape).columns);
}

}  // namespace AscendC
