// Cube loads: LoadData in its 2D, transposing, sparse and 3D forms, their registers, and Fill.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"
#include "cube/load_calls.h"

namespace opsim {

// The fields of a 3D load, packed as in LoadData3DParamsV2Pro.
OPSIM_INLINE constexpr uint64_t PackedExtents(uint64_t columns, uint64_t rows, uint64_t firstColumn, uint64_t firstRow)
{
    return columns | rows << 16 | firstColumn << 32 | firstRow << 48;
}

OPSIM_INLINE constexpr uint64_t PackedFilter(uint64_t strideW, uint64_t strideH, uint64_t width, uint64_t height,
                                             uint64_t dilationW, uint64_t dilationH)
{
    return strideW | strideH << 8 | width << 16 | height << 24 | dilationW << 32 | dilationH << 40;
}

template <typename T, typename U>
using IfElementIs = std::enable_if_t<std::is_same_v<ElementOf<T>, U>, bool>;

}  // namespace opsim

namespace AscendC {

template <typename T>
OPSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData2DParams& loadDataParams)
{
    OPSIM_TAKES(LoadData, T);
    opsim::LoadFractals(opsim::OperandOf(dst), opsim::OperandOf(src), loadDataParams, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void LoadData(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const LoadData2DParams& loadDataParams)
{
    OPSIM_TAKES(LoadData, T);
    opsim::LoadFractals(opsim::OperandOf(dst), opsim::OperandOf(src), loadDataParams, OPSIM_CALLER);
}

template <typename T, const IsResetLoad3dConfig& defaultConfig = IS_RESER_LOAD3D_DEFAULT_CONFIG, typename U = PrimT<T>,
          opsim::IfElementIs<T, U> = true>
OPSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LoadData3DParamsV2<U>& params)
{
    OPSIM_TAKES_AS("LoadData in its 3D form", LoadData3D, T);
    if constexpr (defaultConfig.isSetFMatrix) {
        opsim::SetFeatureMap(params.l1H, params.l1W, params.padList, params.fMatrixCtrl);
    }
    if constexpr (defaultConfig.isSetPadding) {
        opsim::SetLoadPadding(opsim::ToBits(params.padValue));
    }
    opsim::LoadWindows(opsim::OperandOf(dst), opsim::OperandOf(src),
                       {params.channelSize, params.enTranspose, params.enSmallK, params.filterSizeW, params.filterSizeH,
                        params.fMatrixCtrl,
                        opsim::PackedExtents(params.kExtension, params.mExtension, params.kStartPt, params.mStartPt),
                        opsim::PackedFilter(params.strideW, params.strideH, params.filterW, params.filterH,
                                            params.dilationFilterW, params.dilationFilterH)},
                       OPSIM_CALLER);
}

template <typename T>
OPSIM_API void LoadData(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                        const LoadData3DParamsV2Pro& loadDataParams)
{
    OPSIM_TAKES_AS("LoadData in its 3D form", LoadData3D, T);
    opsim::LoadWindows(opsim::OperandOf(dst), opsim::OperandOf(src), loadDataParams, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void LoadDataWithTranspose(const LocalTensor<T>& dst, const LocalTensor<T>& src,
                                     const LoadData2dTransposeParams& loadDataParams)
{
    OPSIM_TAKES(LoadDataWithTranspose, T);
    opsim::LoadSquaresTransposed(opsim::OperandOf(dst), opsim::OperandOf(src), loadDataParams, OPSIM_CALLER);
}

template <typename T = int8_t, typename U = uint8_t, opsim::IfElementIs<T, int8_t> = true,
          opsim::IfElementIs<U, uint8_t> = true>
OPSIM_API void LoadDataWithSparse(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<U>& idx,
                                  const LoadData2dParams& loadDataParam)
{
    opsim::LoadSparse(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::OperandOf(idx), loadDataParam, OPSIM_CALLER);
}

template <typename T, typename U = PrimT<T>, opsim::IfElementIs<T, U> = true>
OPSIM_API void Fill(const LocalTensor<T>& dst, const InitConstValueParams<U>& params)
{
    OPSIM_TAKES(Fill, T);
    opsim::FillBlocks(opsim::OperandOf(dst), params.repeatTimes, params.blockNum, params.dstGap,
                      opsim::ToBits(params.initValue), OPSIM_CALLER);
}

template <typename T, typename U = PrimT<T>, opsim::IfElementIs<T, U> = true>
OPSIM_API void InitConstValue(const LocalTensor<T>& dst, const InitConstValueParams<U>& params)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    Fill(dst, params);
}

inline void SetFmatrix(uint16_t l1H, uint16_t l1W, const uint8_t padList[4], const FmatrixMode& fmatrixMode)
{
    opsim::SetFeatureMap(l1H, l1W, padList, fmatrixMode == FmatrixMode::FMATRIX_RIGHT);
}

template <typename T>
void SetLoadDataPaddingValue(const T padValue)
{
    OPSIM_TAKES(SetLoadDataPaddingValue, T);
    opsim::SetLoadPadding(opsim::ToBits(padValue));
}

inline void SetLoadDataRepeat(const LoadDataRepeatParam& repeatParams) { opsim::SetLoadRepeats(repeatParams); }

inline void SetLoadDataBoundary(uint32_t boundaryValue) { opsim::SetLoadBoundary(boundaryValue); }

}  // namespace AscendC
