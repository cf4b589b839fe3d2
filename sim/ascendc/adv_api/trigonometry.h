// Trigonometry: circular and hyperbolic functions and their inverses.
#pragma once

#include "adv_api/composite.h"

namespace opsim::ops {
extern const Composite kSin, kCos, kTan, kAsin, kAcos, kAtan, kSinh, kCosh, kTanh, kAsinh, kAcosh, kAtanh;
}

namespace AscendC {

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Sin(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Sin, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSin, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Cos(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Cos, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kCos, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Tan(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Tan, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kTan, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Asin(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Asin, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAsin, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Acos(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Acos, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAcos, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Atan(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Atan, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAtan, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Sinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Sinh, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kSinh, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Cosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Cosh, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kCosh, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Tanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Tanh, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kTanh, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Asinh(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Asinh, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAsinh, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Acosh(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Acosh, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAcosh, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, OPSIM_OPTIONAL_EXTENT>
OPSIM_API void Atanh(const LocalTensor<T>& dst, const LocalTensor<T>& src, Extent... extent)
{
    OPSIM_TAKES(Atanh, T);
    opsim::IssueComposite<isReuseSource>(opsim::ops::kAtanh, dst, src, {}, opsim::Extent(extent...), OPSIM_CALLER);
}

}  // namespace AscendC
