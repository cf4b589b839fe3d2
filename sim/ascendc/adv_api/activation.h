// Activations: the elementwise ones.
#pragma once

#include "adv_api/composite.h"

namespace opsim::ops {
extern const Composite kSigmoid, kSilu, kSwish, kGelu, kFasterGelu, kFasterGeluV2, kGeGLU, kReGlu, kSwiGLU;
}

namespace AscendC {

template <typename T, bool isReuseSource = false>
void Sigmoid(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
             opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sigmoid, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSigmoid, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Silu(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Silu, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSilu, dst, src, {}, dataSize, {}, at);
}

template <typename T, bool isReuseSource = false>
void Swish(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t dataSize, T scalarValue,
           opsim::SourceLine at = {})
{
    OPSIM_TAKES(Swish, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSwish, dst, src, {}, dataSize, {}, at,
                                         opsim::ToBits(scalarValue));
}

template <typename T, bool highPrecision = false, bool highPerformance = false>
void Gelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount,
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Gelu, T, half, float);
    opsim::IssueComposite<false>(opsim::ops::kGelu, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool highPrecision = false, bool highPerformance = false>
void FasterGelu(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount,
                opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(FasterGelu, T, half, float);
    opsim::IssueComposite<false>(opsim::ops::kFasterGelu, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool highPrecision = false, bool highPerformance = false>
void FasterGeluV2(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount,
                  opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(FasterGeluV2, T, half, float);
    opsim::IssueComposite<false>(opsim::ops::kFasterGeluV2, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void GeGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           opsim::BufferOrCount bufferOrCount = {}, opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(GeGLU, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kGeGLU, dst, src0, opsim::OperandOf(src1), bufferOrCount, calCount,
                                         at);
}

template <typename T, bool isReuseSource = false>
void ReGlu(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
           opsim::BufferOrCount bufferOrCount, opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(ReGlu, T, half, bfloat16_t, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kReGlu, dst, src0, opsim::OperandOf(src1), bufferOrCount, calCount,
                                         at);
}

template <typename T, bool isReuseSource = false>
void SwiGLU(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1, float scalarValue,
            opsim::BufferOrCount bufferOrCount = {}, opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(SwiGLU, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSwiGLU, dst, src0, opsim::OperandOf(src1), bufferOrCount,
                                         calCount, at, opsim::ToBits(scalarValue));
}

}  // namespace AscendC
