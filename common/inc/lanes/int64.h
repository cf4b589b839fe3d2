// int64 on a vector unit that has only 32 bits. arithmetic.h is the way in.
#pragma once

#include "lanes/widen.h"
#include "schedule/sizes.h"

namespace Lanes {

// Works on `count` elements, whose low and high words it takes apart into planes. Three tiles of work hold six.
// A template, so that only the kernels that have an int64 compile it.
template <typename T>
class Halves {
public:
    using Tile = AscendC::LocalTensor<T>;
    using Plane = AscendC::LocalTensor<int32_t>;
    using Mask = AscendC::LocalTensor<uint8_t>;

    __aicore__ inline Halves(const Tile& work, uint32_t count)
        : work_(Bits<int32_t>(work)), count_(count), pitch_((count + kRepeat - 1) / kRepeat * kRepeat)
    {
    }

    __aicore__ inline void Add(const Tile& y, const Tile& a, const Tile& b) const
    {
        const Plane carry = Low(0, a), other = Low(1, b), both = At(2);
        // Half of the low words' sum fits in a word, and its top bit is the carry.
        AscendC::And(Bits<uint16_t>(both), Bits<uint16_t>(carry), Bits<uint16_t>(other), 2 * count_);
        KeepLowBits(both, both, 1);
        ShiftDown(carry, carry, 1);
        ShiftDown(other, other, 1);
        AscendC::Add(carry, carry, other, count_);
        AscendC::Add(carry, carry, both, count_);
        ShiftDown(carry, carry, 31);
        AscendC::Add(Bits<int32_t>(y), Bits<int32_t>(a), Bits<int32_t>(b), 2 * count_);
        AddToHigh(y, carry, 0x1p32F);
    }

    __aicore__ inline void Mul(const Tile& y, const Tile& a, const Tile& b) const
    {
        const Plane high = High(0, a), part = High(1, b), aLow = Low(2, a), bLow = Low(3, b), low = At(4);
        AscendC::Mul(high, high, bLow, count_);
        AscendC::Mul(part, part, aLow, count_);
        AscendC::Add(high, high, part, count_);
        AscendC::Mul(low, aLow, bLow, count_);
        AscendC::Cast(y, low, AscendC::RoundMode::CAST_NONE, count_);
        // That cast took the low word as signed, and so borrowed from the high one.
        ShiftDown(low, low, 31);
        AscendC::Add(high, high, low, count_);
        AddOverflowOfProduct(high, aLow, bLow);
        AscendC::ShiftRight(part, high, 16, count_);
        KeepLowBits(high, high, 16);
        AddToHigh(y, part, 0x1p48F);
        AddToHigh(y, high, 0x1p32F);
    }

    // Leaves in planes 0 and 1 two words that are ordered as a and b are, and uses planes 2 and 3.
    __aicore__ inline void Rank(const Mask& mask, const Tile& a, const Tile& b) const
    {
        AscendC::Compare(mask, High(0, a), High(1, b), AscendC::CMPMODE::EQ, pitch_);
        TakeLowWhere(mask, At(0), Low(2, a));
        TakeLowWhere(mask, At(1), Low(3, b));
    }

    // y = a >= b ? ifSo : ifNot. Words are compared where they lie, and only their bits of the mask are combined.
    __aicore__ inline void SelectByOrder(const Tile& y, const Tile& a, const Tile& b, const Tile& ifSo,
                                         const Tile& ifNot) const
    {
        // A repeat further on, the second lies in other banks than the first.
        const Plane first = Ordered(At(0), a), second = Ordered(At(2)[kRepeat], b);
        const auto chosen = Bits<uint16_t>(At(5)), atLeast = Bits<uint16_t>(At(5)[pitch_ / 2]),
                   other = Bits<uint16_t>(At(0));
        AscendC::Compare(Bits<uint8_t>(chosen), first, second, AscendC::CMPMODE::EQ, 2 * pitch_);
        AscendC::Max(second, first, second, 2 * pitch_);
        AscendC::Compare(Bits<uint8_t>(atLeast), first, second, AscendC::CMPMODE::EQ, 2 * pitch_);
        // The high word's bit: it is at least b's, and it differs or the low word is at least b's too.
        const uint32_t maskWords = 2 * pitch_ / 16;
        AscendC::Not(chosen, chosen, maskWords);
        AscendC::ShiftLeft<uint16_t>(other, atLeast, 1, maskWords);
        AscendC::Or(chosen, chosen, other, maskWords);
        AscendC::And(chosen, chosen, atLeast, maskWords);
        // The low word gets the same.
        AscendC::Duplicate<uint16_t>(other, 0xAAAA, maskWords);
        AscendC::And(chosen, chosen, other, maskWords);
        AscendC::ShiftRight<uint16_t>(other, chosen, 1, maskWords);
        AscendC::Or(chosen, chosen, other, maskWords);
        AscendC::Select(Bits<float>(y), Bits<uint8_t>(chosen), Bits<float>(ifSo), Bits<float>(ifNot), kByMask,
                        2 * count_);
    }

    __aicore__ inline void Select(const Tile& y, const Mask& mask, const Tile& a, const Tile& b) const
    {
        // Both words of -1 are -1, which gives each of them its element's bit.
        const AscendC::LocalTensor<float> chosen = Bits<float>(At(0));
        const Mask wordMask = Bits<uint8_t>(At(1));
        AscendC::Duplicate(chosen, -1.0F, count_);
        AscendC::Select(chosen, mask, chosen, 0.0F, AscendC::SELMODE::VSEL_TENSOR_SCALAR_MODE, count_);
        AscendC::Cast(Bits<T>(At(2)), chosen, AscendC::RoundMode::CAST_RINT, count_);
        AscendC::CompareScalar(wordMask, At(2), -1, AscendC::CMPMODE::EQ, 2 * pitch_);
        AscendC::Select(Bits<float>(y), wordMask, Bits<float>(a), Bits<float>(b), kByMask, 2 * count_);
    }

    __aicore__ inline static void Fill(const Tile& y, T value, uint32_t count)
    {
        const Plane words = Bits<int32_t>(y);
        AscendC::Duplicate(words, static_cast<int32_t>(value), 2 * count);
        for (uint32_t done = 0; done < 2 * count;) {
            const uint32_t lanes = Schedule::Min(2 * count - done, kRepeat);
            const uint32_t repeats = Schedule::Min(Schedule::Max((2 * count - done) / kRepeat, 1), kMostRepeats);
            uint64_t odd[2] = {0xAAAAAAAAAAAAAAAAULL >> (kRepeat - lanes), 0};
            AscendC::Duplicate(words[done], static_cast<int32_t>(value >> 32), odd, repeats, 1, 8);
            done += repeats * lanes;
        }
    }

    __aicore__ inline Plane At(uint32_t plane) const { return work_[plane * pitch_]; }
    __aicore__ inline uint32_t Pitch() const { return pitch_; }

private:
    static constexpr uint32_t kRepeat = 64;  // words
    static constexpr uint32_t kMostRepeats = 255;
    static constexpr auto kByMask = AscendC::SELMODE::VSEL_TENSOR_TENSOR_MODE;

    __aicore__ inline Plane Low(uint32_t plane, const Tile& x) const { return Gathered(plane, x, 1); }
    __aicore__ inline Plane High(uint32_t plane, const Tile& x) const { return Gathered(plane, x, 2); }

    __aicore__ inline Plane Gathered(uint32_t plane, const Tile& x, uint8_t pattern) const
    {
        uint64_t gathered = 0;
        AscendC::GatherMask(At(plane), Bits<int32_t>(x), pattern, true, 2 * count_, {1, 1, 8, 0}, gathered);
        return At(plane);
    }

    // A copy whose low words, which are unsigned, are moved to the signed range. No tile has kMostRepeats.
    __aicore__ inline Plane Ordered(const Plane& words, const Tile& x) const
    {
        uint64_t even[2] = {0x5555555555555555ULL, 0};
        AscendC::Adds(words, Bits<int32_t>(x), 0, 2 * count_);
        AscendC::Adds(words, words, static_cast<int32_t>(INT32_MIN), even, 2 * pitch_ / kRepeat, {1, 1, 8, 8});
        return words;
    }

    __aicore__ inline void ShiftDown(const Plane& y, const Plane& x, uint32_t bits) const
    {
        AscendC::ShiftRight(Bits<uint32_t>(y), Bits<uint32_t>(x), bits, count_);
    }

    __aicore__ inline void KeepLowBits(const Plane& y, const Plane& x, uint32_t bits) const
    {
        AscendC::ShiftLeft(Bits<uint32_t>(y), Bits<uint32_t>(x), 32 - bits, count_);
        ShiftDown(y, y, 32 - bits);
    }

    // Low words are unsigned, and are moved to the signed range.
    __aicore__ inline void TakeLowWhere(const Mask& mask, const Plane& high, const Plane& low) const
    {
        AscendC::Adds(low, low, static_cast<int32_t>(INT32_MIN), count_);
        AscendC::Select(Bits<float>(high), mask, Bits<float>(low), Bits<float>(high), kByMask, count_);
    }

    // y += small * scale. Only a cast from float can put a word into the high half, so `small` has at most 16 bits.
    // It is lost, and so are planes 2 and 3.
    __aicore__ inline void AddToHigh(const Tile& y, const Plane& small, float scale) const
    {
        const AscendC::LocalTensor<float> real = Bits<float>(small);
        AscendC::Cast(real, small, AscendC::RoundMode::CAST_NONE, count_);
        AscendC::Muls(real, real, scale, count_);
        AscendC::Cast(Bits<T>(At(2)), real, AscendC::RoundMode::CAST_RINT, count_);
        AscendC::Add(Bits<int32_t>(y), Bits<int32_t>(y), At(2), 2 * count_);
    }

    // Adds the high word of the unsigned product a * b, from products of 16 bits. Loses a, b and planes 1, 4 and 5.
    __aicore__ inline void AddOverflowOfProduct(const Plane& sum, const Plane& a, const Plane& b) const
    {
        const Plane aLow = At(1), bLow = At(4), middle = At(5);
        KeepLowBits(aLow, a, 16);
        KeepLowBits(bLow, b, 16);
        ShiftDown(a, a, 16);
        ShiftDown(b, b, 16);
        AscendC::Mul(middle, aLow, bLow, count_);
        ShiftDown(middle, middle, 16);
        AscendC::Mul(bLow, bLow, a, count_);
        AscendC::Mul(aLow, aLow, b, count_);
        AscendC::Mul(a, a, b, count_);
        AscendC::Add(middle, middle, bLow, count_);
        KeepLowBits(b, middle, 16);
        AscendC::Add(b, b, aLow, count_);
        ShiftDown(middle, middle, 16);
        ShiftDown(b, b, 16);
        AscendC::Add(sum, sum, a, count_);
        AscendC::Add(sum, sum, middle, count_);
        AscendC::Add(sum, sum, b, count_);
    }

    Plane work_;
    uint32_t count_;
    uint32_t pitch_;
};

}  // namespace Lanes
