// Passes Ascend C functions as pointers, whose types are the signatures in the manual.
#include "kernel_support.h"

namespace {

using Floats = const LocalTensor<float>&;
using Bytes = const LocalTensor<uint8_t>&;
constexpr int32_t kCount = 64;

template <void (*function)(Floats, Floats, Floats, const int32_t&)>
void Combine(Floats dst, Floats src0, Floats src1, int32_t count)
{
    function(dst, src0, src1, count);  // blamed
}

}  // namespace

// Row 0 of `rows` is given; each call fills one of the next.
KERNEL through_pointers(GM_ADDR rows)
{
    void (*const byCount)(Floats, Floats, Floats, uint64_t, uint8_t, const BinaryRepeatParams&) = &Mul<float, true>;
    void (*const byBits)(Floats, Floats, Floats, uint64_t[], uint8_t, const BinaryRepeatParams&) = &Sub<float>;
    void (*const unary)(Floats, Floats, const int32_t&) = &Abs<float>;
    void (*const withScalar)(Floats, Floats, const float&, const int32_t&) = &Muls<float>;
    void (*const fill)(Floats, const float&, const int32_t&) = &Duplicate<float>;
    void (*const cast)(Floats, Floats, const RoundMode&, uint32_t) = &Cast<float, float>;
    void (*const withBuffer)(Floats, Floats, Bytes, uint32_t) = &Floor<float, false>;
    void (*const withoutBuffer)(Floats, Floats, uint32_t) = &Trunc<float>;
    void (*const copy)(Floats, Floats, uint32_t) = &DataCopy<float>;
    float (LocalTensor<float>::*const get)(uint32_t) const = &LocalTensor<float>::GetValue;

    Staging<float> staging(8192);
    staging.Load(rows, kCount);
    const auto row = [&](uint32_t index) { return staging.ub[index * kCount]; };
    uint64_t allLanes[] = {UINT64_MAX, 0};
    Combine<&Add<float>>(row(1), row(0), row(0), kCount);
    byCount(row(2), row(0), row(0), kCount, 1, {});
    byBits(row(3), row(2), row(0), allLanes, 1, {});
    unary(row(4), row(0), kCount);
    withScalar(row(5), row(0), 3, kCount);
    fill(row(6), (row(0).*get)(5), kCount);
    cast(row(7), row(0), RoundMode::CAST_CEIL, kCount);
    withBuffer(row(8), row(0), row(16).ReinterpretCast<uint8_t>(), kCount);
    withoutBuffer(row(9), row(0), kCount);
    copy(row(10), row(0), kCount);
    staging.Store(rows, 11 * kCount);
}

KERNEL overrun_through_a_pointer()
{
    Staging<float> staging(256);
    Duplicate(staging.ub, 0.0F, kCount);
    Combine<&Add<float>>(staging.ub, staging.ub, staging.ub, kCount + 8);
}
