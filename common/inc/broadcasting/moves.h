// The steps of a recipe, on the vector unit. They move bits, and know no dtype.
#pragma once

#include "broadcasting/layout.h"
#include "lanes/widen.h"

namespace Broadcasting {

using Bytes = AscendC::LocalTensor<uint8_t>;
using Table = AscendC::LocalTensor<uint32_t>;

constexpr uint32_t kRepeatBlocks = kRepeatBytes / kUbBlockBytes;

__aicore__ inline uint32_t RepeatsOfBlocks(uint32_t blocks) { return (blocks + kRepeatBlocks - 1) / kRepeatBlocks; }

__aicore__ inline float Real(uint32_t whole) { return static_cast<float>(static_cast<int32_t>(whole)); }

// CreateVecIndex takes an instruction for each repeat, so its first repeat is doubled instead.
__aicore__ inline void CountFrom(const AscendC::LocalTensor<float>& numbers, float first, uint32_t count)
{
    constexpr uint32_t kRepeat = kRepeatBytes / sizeof(float);
    AscendC::CreateVecIndex(numbers, first, Schedule::Min(count, kRepeat));
    for (uint32_t done = kRepeat; done < count; done *= 2) {
        AscendC::Adds(numbers[done], numbers, Real(done), Schedule::Min(done, count - done));
    }
}

// In float32, which is exact here. The half added to i keeps i / period clear of the integers.
__aicore__ inline void FillTable(const Table& table, const Step& step, const Term* terms, const Bytes& spare,
                                 const Bytes& other)
{
    const auto index = Lanes::Bits<float>(spare), quotient = Lanes::Bits<float>(other);
    const uint32_t entries = RepeatsOfBlocks(step.count) * kRepeatBlocks;
    for (uint32_t done = 0; done < entries; done += kTablePiece) {
        const uint32_t count = Schedule::Min(entries - done, kTablePiece);
        const auto sum = Lanes::Bits<float>(table[done]);
        CountFrom(index, Real(done) + 0.5F, count);
        AscendC::Duplicate(sum, 0.0F, count);
        for (uint32_t term = 0; term < step.terms; ++term) {
            AscendC::Muls(quotient, index, terms[term].inversePeriod, count);
            AscendC::Cast(quotient, quotient, AscendC::RoundMode::CAST_FLOOR, count);
            AscendC::Axpy(sum, quotient, terms[term].weight, count);
            if (terms[term].wrap != 0.0F) {
                AscendC::Axpy(index, quotient, terms[term].wrap, count);
            }
        }
        AscendC::Cast(Lanes::Bits<int32_t>(sum), sum, AscendC::RoundMode::CAST_RINT, count);
    }
}

__aicore__ inline void CopyBytes(const Bytes& to, const Bytes& from, uint32_t bytes)
{
    AscendC::Adds(Lanes::Bits<int16_t>(to), Lanes::Bits<int16_t>(from), static_cast<int16_t>(0), bytes / 2);
}

// GatherMask writes what it keeps without gaps, and here it keeps everything.
__aicore__ inline void Pack(const Bytes& to, const Bytes& from, const Step& step)
{
    constexpr uint8_t kEveryWord = 7;
    const AscendC::GatherMaskParams rows(step.blockStep, step.count, step.rowStep, 0);
    uint64_t kept = 0;
    AscendC::GatherMask(Lanes::Bits<uint16_t>(to), Lanes::Bits<uint16_t>(from), kEveryWord, true,
                        step.bytes / sizeof(uint16_t), rows, kept);
}

// Each side is kLanes runs, or the same words interleaved.
__aicore__ inline void Transpose(const Bytes& to, const Bytes& from, uint32_t laneBytes, bool interleaves)
{
    const uint32_t toPitch = interleaves ? kUbBlockBytes : laneBytes;
    const uint32_t fromPitch = interleaves ? laneBytes : kUbBlockBytes;
    AscendC::LocalTensor<uint16_t> toBlocks[kLanes], fromBlocks[kLanes];
    const auto toWords = Lanes::Bits<uint16_t>(to), fromWords = Lanes::Bits<uint16_t>(from);
    for (uint32_t lane = 0; lane < kLanes; ++lane) {
        toBlocks[lane] = toWords[lane * toPitch / sizeof(uint16_t)];
        fromBlocks[lane] = fromWords[lane * fromPitch / sizeof(uint16_t)];
    }
    // A single repeat must have strides of 0.
    const uint32_t repeats = laneBytes / kUbBlockBytes, along = repeats > 1 ? 1 : 0, across = along * kLanes;
    const AscendC::TransDataTo5HDParams params(false, false, repeats, interleaves ? across : along,
                                               interleaves ? along : across);
    AscendC::TransDataTo5HD(toBlocks, fromBlocks, params);
}

template <typename Word>
__aicore__ inline void MoveWords(const Bytes& to, const Bytes& from, const Step& step, const Table& table)
{
    if (step.move == Move::kFillBlocks) {
        AscendC::Brcb(Lanes::Bits<Word>(to), Lanes::Bits<Word>(from), RepeatsOfBlocks(step.count), {1, kRepeatBlocks});
    } else {
        AscendC::Gather(Lanes::Bits<Word>(to), Lanes::Bits<Word>(from), table, 0, step.count);
    }
}

// Words of 16 bits occur only where the elements, of T, have no more.
template <typename T>
__aicore__ inline void Perform(const Step& step, const Bytes& to, const Bytes& from, const Table& table)
{
    if (step.move == Move::kCopy) {
        CopyBytes(to, from, step.count);
    } else if (step.move == Move::kPickBlocks) {
        AscendC::Gatherb(Lanes::Bits<uint32_t>(to), Lanes::Bits<uint32_t>(from), table, RepeatsOfBlocks(step.count),
                         {1, kRepeatBlocks});
    } else if (step.move == Move::kPack) {
        Pack(to, from, step);
    } else if (step.move == Move::kInterleave || step.move == Move::kDeinterleave) {
        Transpose(to, from, step.bytes, step.move == Move::kInterleave);
    } else if (sizeof(T) == sizeof(uint16_t) && step.bytes == sizeof(uint16_t)) {
        MoveWords<uint16_t>(to, from, step, table);
    } else {
        MoveWords<uint32_t>(to, from, step, table);
    }
}

}  // namespace Broadcasting
