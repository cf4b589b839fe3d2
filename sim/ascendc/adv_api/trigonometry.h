// Trigonometry: circular and hyperbolic functions and their inverses.
#pragma once

#include "adv_api/composite.h"

namespace opsim::ops {
extern const Composite kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh;
}

namespace AscendC {

template <typename T, bool isReuseSource = false>
void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
         opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sin, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSin, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
         opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Cos, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kCos, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
         opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Tan, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kTan, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Asin, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAsin, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Acos, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAcos, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Atan, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAtan, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Sinh, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSinh, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Cosh, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kCosh, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
          opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Tanh, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kTanh, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
           opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Asinh, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAsinh, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
           opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Acosh, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAcosh, dst, src, {}, bufferOrCount, calCount, at);
}

template <typename T, bool isReuseSource = false>
void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, opsim::BufferOrCount bufferOrCount = {},
           opsim::Count calCount = {}, opsim::SourceLine at = {})
{
    OPSIM_TAKES(Atanh, T, half, float);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAtanh, dst, src, {}, bufferOrCount, calCount, at);
}

}  // namespace AscendC
