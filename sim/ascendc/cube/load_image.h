// Image loads: LoadImageToLocal, and the preprocessing that SetAippFunctions gives it.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"

namespace AscendC {

enum class AippInputFormat : uint8_t { YUV420SP_U8 = 0, XRGB8888_U8 = 1, RGB888_U8 = 4, YUV400_U8 = 9 };

template <typename T>
struct AippPaddingParams {
    uint32_t paddingMode = 0;
    T paddingValueCh0{}, paddingValueCh1{}, paddingValueCh2{}, paddingValueCh3{};
};

struct AippSwapParams {
    bool isSwapRB = false, isSwapUV = false, isSwapAX = false;
};

struct AippSingleLineParams {
    bool isSingleLineCopy = false;
};

struct AippDataTypeConvParams {
    uint8_t dtcMeanCh0 = 0, dtcMeanCh1 = 0, dtcMeanCh2 = 0;
    half dtcMinCh0{}, dtcMinCh1{}, dtcMinCh2{};
    half dtcVarCh0{1.0f}, dtcVarCh1{1.0f}, dtcVarCh2{1.0f};
    uint32_t dtcRoundMode = 0;
};

template <typename T>
struct AippChannelPaddingParams {
    uint32_t cPaddingMode = 0;
    T cPaddingValue{};
};

struct AippColorSpaceConvParams {
    bool isEnableCsc = false;
    int16_t cscMatrixR0C0 = 0, cscMatrixR0C1 = 0, cscMatrixR0C2 = 0;
    int16_t cscMatrixR1C0 = 0, cscMatrixR1C1 = 0, cscMatrixR1C2 = 0;
    int16_t cscMatrixR2C0 = 0, cscMatrixR2C1 = 0, cscMatrixR2C2 = 0;
    uint8_t cscBiasIn0 = 0, cscBiasIn1 = 0, cscBiasIn2 = 0;
    uint8_t cscBiasOut0 = 0, cscBiasOut1 = 0, cscBiasOut2 = 0;
};

template <typename T>
struct AippParams {
    AippPaddingParams<T> paddingParams;
    AippSwapParams swapParams;
    AippSingleLineParams singleLineParams;
    AippDataTypeConvParams dtcParams;
    AippChannelPaddingParams<T> cPaddingParams;
    AippColorSpaceConvParams cscParams;
};

struct LoadImageToLocalParams {
    LoadImageToLocalParams() {}
    LoadImageToLocalParams(uint16_t width, uint16_t height, uint16_t firstColumn, uint16_t firstRow, uint16_t srcWidth,
                           uint8_t top, uint8_t bottom, uint16_t left, uint16_t right)
        : horizSize(width),
          vertSize(height),
          horizStartPos(firstColumn),
          vertStartPos(firstRow),
          srcHorizSize(srcWidth),
          topPadSize(top),
          botPadSize(bottom),
          leftPadSize(left),
          rightPadSize(right)
    {
    }

    uint16_t horizSize = 0;
    uint16_t vertSize = 0;
    uint16_t horizStartPos = 0;
    uint16_t vertStartPos = 0;
    uint16_t srcHorizSize = 0;
    uint8_t topPadSize = 0;
    uint8_t botPadSize = 0;
    uint16_t leftPadSize = 0;
    uint16_t rightPadSize = 0;
    uint8_t sid = 0;
};

}  // namespace AscendC

namespace opsim {

// What SetAippFunctions leaves in the registers.
struct ImageSource {
    Operand planes[2];
    AscendC::AippInputFormat format;
    DType result = DType::Undefined;
    AscendC::AippParams<uint64_t> steps;  // with the bits of each padding value
};

void SetImageSource(const ImageSource& source);
void LoadImage(const Operand& dst, const AscendC::LoadImageToLocalParams& params, CallSite at);

}  // namespace opsim

namespace AscendC {

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& src0, const GlobalTensor<T>& src1, AippInputFormat format,
                      AippParams<U> config)
{
    static_assert(opsim::kIsOneOf<T, uint8_t> && opsim::kIsOneOf<U, uint8_t, int8_t, half>,
                  "SetAippFunctions takes only images of uint8_t, and gives only uint8_t, int8_t or half");
    using opsim::ToBits;
    const AippPaddingParams<U>& padding = config.paddingParams;
    opsim::SetImageSource({{opsim::OperandOf(src0), opsim::OperandOf(src1)},
                           format,
                           opsim::kDTypeOf<U>,
                           {{padding.paddingMode, ToBits(padding.paddingValueCh0), ToBits(padding.paddingValueCh1),
                             ToBits(padding.paddingValueCh2), ToBits(padding.paddingValueCh3)},
                            config.swapParams,
                            config.singleLineParams,
                            config.dtcParams,
                            {config.cPaddingParams.cPaddingMode, ToBits(config.cPaddingParams.cPaddingValue)},
                            config.cscParams}});
}

template <typename T, typename U>
void SetAippFunctions(const GlobalTensor<T>& src0, AippInputFormat format, AippParams<U> config)
{
    SetAippFunctions(src0, GlobalTensor<T>(), format, config);
}

template <typename T>
OPSIM_API void LoadImageToLocal(const LocalTensor<T>& dst, const LoadImageToLocalParams& loadDataParams)
{
    OPSIM_TAKES(LoadImageToLocal, T);
    opsim::LoadImage(opsim::OperandOf(dst), loadDataParams, OPSIM_CALLER);
}

}  // namespace AscendC
