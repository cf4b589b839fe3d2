// Between a few long lanes, [lanes][pitch], and columns, [length][lanes].
#pragma once

#include "along_axis/layout.h"
#include "lanes/widen.h"

namespace AlongAxis {

enum Direction { kToColumns, kToLanes };

// The addresses of one instruction. Unrolled, this costs the scalar unit one addition for each.
template <Direction kDirection, typename T, uint32_t kEntry = 0>
__aicore__ inline void ListBlocks(uint64_t* to, uint64_t* from, uint64_t lane, uint64_t laneBytes, uint64_t column,
                                  uint64_t columnBytes)
{
    // Of 32-bit elements, sixteen take two blocks, which follow each other in the list of results.
    constexpr uint32_t kResult = sizeof(T) == 2 ? kEntry : kEntry % kPerBlock * 2 + kEntry / kPerBlock;
    constexpr bool kTurns = sizeof(T) != 2 && kEntry == kPerBlock - 1;
    to[kResult] = kDirection == kToColumns ? column : lane;
    from[kEntry] = kDirection == kToColumns ? lane : column;
    if constexpr (kEntry + 1 < kLanesAtOnce) {
        const uint64_t next = kTurns ? column - kEntry * columnBytes + kUbBlockBytes : column + columnBytes;
        ListBlocks<kDirection, T, kEntry + 1>(to, from, lane + laneBytes, laneBytes, next, columnBytes);
    }
}

// `lanes` is a multiple of 16, and the length counts as rounded up to whole blocks. The tensors lie apart.
template <Direction kDirection, typename T>
__aicore__ inline void Transpose(const AscendC::LocalTensor<T>& byColumn, const AscendC::LocalTensor<T>& byLane,
                                 uint32_t lanes, uint32_t length, uint32_t pitch)
{
    using Word = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    constexpr uint32_t kPerUbBlock = kUbBlockBytes / sizeof(T);
    const uint32_t repeats = Schedule::CeilDiv(length, kPerUbBlock);
    // A lone repeat would start one stride in.
    const uint16_t laneStride = repeats > 1 ? 1 : 0;
    const uint16_t columnStride = laneStride * lanes;
    const AscendC::TransDataTo5HDParams params(false, false, repeats,
                                               kDirection == kToColumns ? columnStride : laneStride,
                                               kDirection == kToColumns ? laneStride : columnStride);
    uint64_t firstLane = reinterpret_cast<uint64_t>(byLane.GetPhyAddr());
    uint64_t firstColumn = reinterpret_cast<uint64_t>(byColumn.GetPhyAddr());
    // The compiler cannot see which tensors the lists of addresses stand for.
    AscendC::PipeBarrier<PIPE_V>();
    for (uint32_t done = 0; done < lanes; done += kLanesAtOnce) {
        uint64_t to[kLanesAtOnce];
        uint64_t from[kLanesAtOnce];
        ListBlocks<kDirection, T>(to, from, firstLane, pitch * sizeof(T), firstColumn, lanes * sizeof(T));
        AscendC::TransDataTo5HD<Word>(to, from, params);
        firstLane += kLanesAtOnce * pitch * sizeof(T);
        firstColumn += kLanesAtOnce * sizeof(T);
    }
    AscendC::PipeBarrier<PIPE_V>();
}

// From x[a][b][width] to y[b][a][width]. The width is whole blocks.
template <typename T>
__aicore__ inline void SwapAxes(const AscendC::LocalTensor<T>& y, const AscendC::LocalTensor<T>& x, uint32_t a,
                                uint32_t b, uint32_t width)
{
    const uint16_t blocks = width * sizeof(T) / kUbBlockBytes;
    const bool eachA = a < b;
    const AscendC::DataCopyParams params(eachA ? b : a, blocks, eachA ? 0 : (b - 1) * blocks,
                                         eachA ? (a - 1) * blocks : 0);
    for (uint32_t i = 0; i < (eachA ? a : b); ++i) {
        AscendC::DataCopy(y[i * (eachA ? 1 : a) * width], x[i * (eachA ? b : 1) * width], params);
    }
}

}  // namespace AlongAxis
