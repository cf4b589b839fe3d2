// Copy parameters: the structures of DataCopy and DataCopyPad.
#pragma once

#include "basic_api/constants.h"
#include "basic_api/per_chip.h"
#include "opsim/call_site.h"

// How earlier chips padded a copy into the L1. The device compiler predefines it.
enum pad_t { PAD_NONE, PAD_MODE1, PAD_MODE2, PAD_MODE3, PAD_MODE4, PAD_MODE5, PAD_MODE6, PAD_MODE7, PAD_MODE8 };

namespace AscendC {

struct DataCopyParams {
    OPSIM_UNCHECKED DataCopyParams() {}
    OPSIM_UNCHECKED DataCopyParams(uint16_t count, uint16_t length, uint16_t srcGapIn, uint16_t dstGapIn)
        : blockCount(count), blockLen(length), srcGap(srcGapIn), dstGap(dstGapIn)
    {
    }

    uint16_t blockCount = 1;
    uint16_t blockLen = 0;
    union {
        uint16_t srcGap = 0;
        uint16_t srcStride;
    };
    union {
        uint16_t dstGap = 0;
        uint16_t dstStride;
    };
};

struct DataCopyExtParams {
    using Gap = std::conditional_t<opsim::kOnAscend950, int64_t, uint32_t>;

    OPSIM_UNCHECKED DataCopyExtParams() {}
    OPSIM_UNCHECKED DataCopyExtParams(uint16_t count, uint32_t length, Gap srcGap, Gap dstGap, uint32_t reserved)
        : blockCount(count), blockLen(length), srcStride(srcGap), dstStride(dstGap), rsv(reserved)
    {
    }

    uint16_t blockCount = 1;
    uint32_t blockLen = 0;
    Gap srcStride = 0;
    Gap dstStride = 0;
    uint32_t rsv = 0;
};

template <typename T>
struct DataCopyPadExtParams {
    OPSIM_UNCHECKED DataCopyPadExtParams() {}
    OPSIM_UNCHECKED DataCopyPadExtParams(bool pad, uint8_t left, uint8_t right, T value)
        : isPad(pad), leftPadding(left), rightPadding(right), paddingValue(value)
    {
    }

    bool isPad = false;
    uint8_t leftPadding = 0;
    uint8_t rightPadding = 0;
    T paddingValue = {};
};

// Its paddingValue holds the bits of an element.
struct DataCopyPadParams : DataCopyPadExtParams<uint64_t> {
    using DataCopyPadExtParams::DataCopyPadExtParams;
};

struct SliceInfo {
    SliceInfo() {}
    SliceInfo(uint32_t start, uint32_t end, uint32_t gap, uint32_t burst, uint32_t extent = 0)
        : startIndex(start), endIndex(end), stride(gap), burstLen(burst), shapeValue(extent)
    {
    }

    uint32_t startIndex = 0;
    uint32_t endIndex = ONE_BLK_SIZE - 1;
    uint32_t stride = 0;
    uint32_t burstLen = ONE_BLK_SIZE;
    uint32_t shapeValue = 0;
};

struct Nd2NzParams {
    // Wider on the Ascend 950, though a copy into the UB takes no more there.
    using Length = std::conditional_t<opsim::kOnAscend950, uint32_t, uint16_t>;
    using Pitch = std::conditional_t<opsim::kOnAscend950, uint64_t, uint16_t>;

    Nd2NzParams() {}
    Nd2NzParams(uint16_t matrices, uint16_t rows, Length columns, Pitch srcMatrixStride, Pitch srcRowStride,
                uint16_t dstBlockStride, uint16_t dstRowStride, Length dstMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrixStride),
          srcDValue(srcRowStride),
          dstNzC0Stride(dstBlockStride),
          dstNzNStride(dstRowStride),
          dstNzMatrixStride(dstMatrixStride)
    {
    }

    uint16_t ndNum = 0;
    uint16_t nValue = 0;
    Length dValue = 0;
    Pitch srcNdMatrixStride = 0;
    Pitch srcDValue = 0;
    uint16_t dstNzC0Stride = 0;
    uint16_t dstNzNStride = 0;
    Length dstNzMatrixStride = 0;
};

struct Nz2NdParamsFull {
    Nz2NdParamsFull() {}
    Nz2NdParamsFull(uint16_t matrices, uint16_t rows, uint16_t columns, uint16_t srcMatrixStride,
                    uint16_t srcStripStride, uint16_t dstRowStride, uint16_t dstMatrixStride)
        : ndNum(matrices),
          nValue(rows),
          dValue(columns),
          srcNdMatrixStride(srcMatrixStride),
          srcNStride(srcStripStride),
          dstDStride(dstRowStride),
          dstNdMatrixStride(dstMatrixStride)
    {
    }

    uint16_t ndNum = 1;
    uint16_t nValue = 0;
    uint16_t dValue = 0;
    uint16_t srcNdMatrixStride = 1;
    uint16_t srcNStride = 0;
    uint16_t dstDStride = 0;
    uint16_t dstNdMatrixStride = 1;
};

enum class BlockMode : uint8_t {
    BLOCK_MODE_NORMAL,
    BLOCK_MODE_MATRIX,
    BLOCK_MODE_VECTOR,
    BLOCK_MODE_SMALL_CHANNEL,
    BLOCK_MODE_DEPTHWISE,
};

enum class DeqScale : uint8_t { DEQ_NONE, DEQ, VDEQ, DEQ8, VDEQ8, DEQ16, VDEQ16 };

// Takes effect only on a path from the L0C to the UB, which earlier chips had.
struct DataCopyEnhancedParams {
    OPSIM_UNCHECKED DataCopyEnhancedParams() {}
    OPSIM_UNCHECKED DataCopyEnhancedParams(BlockMode mode, DeqScale scale, uint64_t scaleValue, uint8_t storeMode,
                                           bool relu, pad_t padding, uint64_t paddingValue)
        : blockMode(mode),
          deqScale(scale),
          deqValue(scaleValue),
          sidStoreMode(storeMode),
          isRelu(relu),
          padMode(padding),
          padValue(paddingValue)
    {
    }

    BlockMode blockMode = BlockMode::BLOCK_MODE_NORMAL;
    DeqScale deqScale = DeqScale::DEQ_NONE;
    uint64_t deqValue = 0;
    uint8_t sidStoreMode = 0;
    bool isRelu = false;
    pad_t padMode = PAD_NONE;
    uint64_t padValue = 0;
    uint64_t deqTensorAddr = 0;
};

}  // namespace AscendC
