// Moving elements within the UB: to another type, under a mask, and through a transposition.
#pragma once

#include "lanes/arithmetic.h"
#include "reduction/layout.h"

namespace Reduction {

using Lanes::Bits;
using Lanes::Mask;
using Lanes::Tensor;

__aicore__ inline uint32_t WholeRepeats(uint32_t count) { return (count + kRepeat - 1) / kRepeat * kRepeat; }

// Bytes reach float only by way of half, for which `spare` serves.
template <typename To, typename From, typename Any>
__aicore__ inline void Convert(const Tensor<To>& y, const Tensor<From>& x, const Tensor<Any>& spare, uint32_t count)
{
    if constexpr (Lanes::kSame<To, From>) {
        AscendC::DataCopy(y, x, count);
    } else if constexpr ((sizeof(From) == 1 && sizeof(To) == 4) || (sizeof(From) == 4 && sizeof(To) == 1)) {
        Convert(Bits<half>(spare), x, spare, count);
        Convert(y, Bits<half>(spare), spare, count);
    } else if constexpr (sizeof(To) > sizeof(From)) {
        Lanes::Widen(y, x, count);
    } else {
        Lanes::Narrow(y, x, count);
    }
}

// x where the mask is set, and else `other`. For 4-byte elements.
template <typename T>
__aicore__ inline void SelectOr(const Tensor<T>& y, const Mask& mask, const Tensor<T>& x, T other, uint32_t count)
{
    const union {
        T value;
        float bits;
    } scalar{other};
    AscendC::Select(Bits<float>(y), mask, Bits<float>(x), scalar.bits, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE,
                    count);
}

// Repeats the first row of x[rows][width] in the others.
template <typename T>
__aicore__ inline void RepeatFirstRow(const Tensor<T>& x, uint32_t rows, uint32_t width)
{
    for (uint32_t done = 1; done < rows; done *= 2) {
        AscendC::DataCopy(x[done * width], x, Schedule::Min(done, rows - done) * width);
    }
}

// From x[16][length] to y[length][16], or with kBack the other way. For 4-byte elements; length is a multiple of 8.
template <bool kBack, typename T>
__aicore__ inline void Transpose(const Tensor<T>& y, const Tensor<T>& x, uint32_t length)
{
    // A repeat turns 16 blocks of 8 elements into 8 pairs of blocks.
    uint64_t from[kSegments], to[kSegments];
    const uint64_t source = reinterpret_cast<uint64_t>(x.GetPhyAddr());
    const uint64_t target = reinterpret_cast<uint64_t>(y.GetPhyAddr());
    for (uint32_t i = 0; i < kSegments; ++i) {
        from[i] = source + sizeof(T) * (kBack ? i % kUbBlock * kSegments + i / kUbBlock * kUbBlock : i * length);
        to[i] = target + sizeof(T) * (kBack ? (i % 2 * kUbBlock + i / 2) * length : i * kUbBlock);
    }
    const uint8_t repeats = length / kUbBlock;
    // A lone repeat would start one stride in.
    const uint16_t along = repeats > 1 ? 1 : 0;
    const uint16_t across = along * kSegments;
    // Automatic synchronisation cannot see which tensors the addresses stand for.
    AscendC::PipeBarrier<PIPE_V>();
    AscendC::TransDataTo5HD<T>(to, from, {false, false, repeats, kBack ? along : across, kBack ? across : along});
    AscendC::PipeBarrier<PIPE_V>();
}

}  // namespace Reduction
