// Rounding: also remainders, signs and clamps.
#pragma once

#include "adv_api/composite.h"

namespace opsim::ops {
extern const Composite kFloor, kCeil, kRound, kTrunc, kFrac, kSign, kFmod, kClampMax, kClampMin;
}

namespace AscendC {

template <typename T, bool isReuseSource = false>
void Floor(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount,
           opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Floor, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kFloor, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Ceil(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount,
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Ceil, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kCeil, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Round(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount,
           opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Round, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kRound, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Trunc(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
           opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Trunc, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kTrunc, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Frac(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Frac, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kFrac, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Sign(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sign, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSign, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Fmod(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
          opsim::BufferOrCount bufferOrCount = {}, opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Fmod, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kFmod, dst, src0, opsim::OperandOf(src1), bufferOrCount, calCount,
                                         at);
}

template <typename T, bool isReuseSource = false>
void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
              T scalar, uint32_t calCount, opsim::SourceLine at = {})
{
    OPSIM_TAKES(ClampMax, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kClampMax, dst, src, {}, sharedTmpBuffer, calCount, at,
                                         opsim::ToBits(scalar));
}

template <typename T, bool isReuseSource = false>
void ClampMax(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, uint32_t calCount,
              opsim::SourceLine at = {})
{
    OPSIM_TAKES(ClampMax, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kClampMax, dst, src, {}, calCount, {}, at, opsim::ToBits(scalar));
}

template <typename T, bool isReuseSource = false>
void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<uint8_t>& sharedTmpBuffer,
              T scalar, uint32_t calCount, opsim::SourceLine at = {})
{
    OPSIM_TAKES(ClampMin, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kClampMin, dst, src, {}, sharedTmpBuffer, calCount, at,
                                         opsim::ToBits(scalar));
}

template <typename T, bool isReuseSource = false>
void ClampMin(const LocalTensor<T>& dst, const LocalTensor<T>& src, T scalar, uint32_t calCount,
              opsim::SourceLine at = {})
{
    OPSIM_TAKES(ClampMin, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kClampMin, dst, src, {}, calCount, {}, at, opsim::ToBits(scalar));
}

}  // namespace AscendC
