// Load parameters: the structures of LoadData, LoadDataWithTranspose and Fill.
#pragma once

#include <cstdint>

#include "opsim/call_site.h"

namespace AscendC {

constexpr int32_t PAD_SIZE = 4;

struct LoadData2DParams {
    OPSIM_UNCHECKED LoadData2DParams() {}
    OPSIM_UNCHECKED LoadData2DParams(uint16_t first, uint8_t repeats, uint16_t stride, uint8_t stream, uint16_t gap,
                                     bool transposes, uint8_t descends)
        : startIndex(first),
          dstGap(gap),
          srcStride(stride),
          ifTranspose(transposes),
          repeatTimes(repeats),
          sid(stream),
          addrMode(descends)
    {
    }

    uint16_t startIndex = 0;
    uint16_t dstGap = 0;
    uint16_t srcStride = 0;
    bool ifTranspose = false;
    uint8_t repeatTimes = 0;
    uint8_t sid = 0;
    uint8_t addrMode = 0;
};
using LoadData2dParams = LoadData2DParams;

struct LoadData2dTransposeParams {
    OPSIM_UNCHECKED LoadData2dTransposeParams() {}
    OPSIM_UNCHECKED LoadData2dTransposeParams(uint16_t first, uint8_t repeats, uint16_t stride, uint16_t gap,
                                              uint16_t fractalGap, uint8_t descends = 0)
        : startIndex(first),
          repeatTimes(repeats),
          srcStride(stride),
          dstGap(gap),
          dstFracGap(fractalGap),
          addrMode(descends)
    {
    }

    uint16_t startIndex = 0;
    uint8_t repeatTimes = 0;
    uint16_t srcStride = 0;
    uint16_t dstGap = 0;
    uint16_t dstFracGap = 0;
    uint8_t addrMode = 0;
};

template <typename T>
struct LoadData3DParamsV2 {
    OPSIM_UNCHECKED LoadData3DParamsV2() {}
    LoadData3DParamsV2(const uint8_t pads[PAD_SIZE], uint16_t height, uint16_t width, uint16_t channels,
                       uint16_t columns, uint16_t rows, uint16_t firstColumn, uint16_t firstRow, uint8_t stepW,
                       uint8_t stepH, uint8_t windowW, uint8_t windowH, uint8_t dilationW, uint8_t dilationH,
                       bool transposes, bool smallK, T padding, bool isWider = false, bool isTaller = false,
                       bool usesRight = false)
        : padList{pads[0], pads[1], pads[2], pads[3]},
          l1H(height),
          l1W(width),
          channelSize(channels),
          kExtension(columns),
          mExtension(rows),
          kStartPt(firstColumn),
          mStartPt(firstRow),
          strideW(stepW),
          strideH(stepH),
          filterW(windowW),
          filterH(windowH),
          dilationFilterW(dilationW),
          dilationFilterH(dilationH),
          enTranspose(transposes),
          enSmallK(smallK),
          padValue(padding),
          filterSizeW(isWider),
          filterSizeH(isTaller),
          fMatrixCtrl(usesRight)
    {
    }

    uint8_t padList[PAD_SIZE] = {};  // left, right, top, bottom
    uint16_t l1H = 0;
    uint16_t l1W = 0;
    uint16_t channelSize = 0;
    uint16_t kExtension = 0;
    uint16_t mExtension = 0;
    uint16_t kStartPt = 0;
    uint16_t mStartPt = 0;
    uint8_t strideW = 1;
    uint8_t strideH = 1;
    uint8_t filterW = 1;
    uint8_t filterH = 1;
    uint8_t dilationFilterW = 1;
    uint8_t dilationFilterH = 1;
    bool enTranspose = false;
    bool enSmallK = false;
    T padValue = {};
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
};

struct LoadData3DParamsV2Pro {
    OPSIM_UNCHECKED LoadData3DParamsV2Pro() {}
    OPSIM_UNCHECKED LoadData3DParamsV2Pro(uint16_t channels, bool transposes, bool smallK, bool isWider, bool isTaller,
                                          bool usesRight, uint64_t extents, uint64_t filter)
        : channelSize(channels),
          enTranspose(transposes),
          enSmallK(smallK),
          filterSizeW(isWider),
          filterSizeH(isTaller),
          fMatrixCtrl(usesRight),
          extConfig(extents),
          filterConfig(filter)
    {
    }

    uint16_t channelSize = 0;
    bool enTranspose = false;
    bool enSmallK = false;
    bool filterSizeW = false;
    bool filterSizeH = false;
    bool fMatrixCtrl = false;
    uint64_t extConfig = 0;  // from the low 16 bits up: kExtension, mExtension, kStartPt, mStartPt
    // From the low byte up: strideW, strideH, filterW, filterH, dilationFilterW, dilationFilterH.
    uint64_t filterConfig = 0x010101010101;
};

struct IsResetLoad3dConfig {
    constexpr IsResetLoad3dConfig(bool setsFeatureMap = true, bool setsPadding = true)
        : isSetFMatrix(setsFeatureMap), isSetPadding(setsPadding)
    {
    }

    bool isSetFMatrix;
    bool isSetPadding;
};
inline constexpr IsResetLoad3dConfig IS_RESER_LOAD3D_DEFAULT_CONFIG = {true, true};

enum class FmatrixMode : uint8_t { FMATRIX_LEFT, FMATRIX_RIGHT };

struct LoadDataRepeatParam {
    OPSIM_UNCHECKED LoadDataRepeatParam() {}
    OPSIM_UNCHECKED LoadDataRepeatParam(uint16_t stride, uint8_t repeats, uint8_t alongK)
        : repeatStride(stride), repeatTime(repeats), repeatMode(alongK)
    {
    }

    uint16_t repeatStride = 0;
    uint8_t repeatTime = 1;
    uint8_t repeatMode = 0;
    uint8_t reserved = 0;
};

template <typename T>
struct InitConstValueParams {
    OPSIM_UNCHECKED InitConstValueParams() {}
    OPSIM_UNCHECKED InitConstValueParams(uint16_t repeats, uint16_t blocks, uint16_t gap, T value)
        : repeatTimes(repeats), blockNum(blocks), dstGap(gap), initValue(value)
    {
    }
    OPSIM_UNCHECKED InitConstValueParams(uint16_t repeats, T value) : repeatTimes(repeats), initValue(value) {}

    uint16_t repeatTimes = 0;
    uint16_t blockNum = 0;
    uint16_t dstGap = 0;
    T initValue = {};
};

}  // namespace AscendC
