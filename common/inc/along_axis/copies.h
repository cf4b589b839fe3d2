// Copying a tile between global memory and the UB.
#pragma once

#include "along_axis/layout.h"
#include "kernel_operator.h"

namespace AlongAxis {

// Equally spaced things, and the elements from one to the next on each side.
struct Spacing {
    uint32_t count;
    uint64_t inGlobal;
    uint32_t inUb;
};

// A tile is some runs. Each has bursts of one length, and perhaps a shorter one after them.
struct Pieces {
    Spacing runs;
    Spacing bursts;
    uint32_t length;
    uint32_t tail;
};

// Runs of `elements` that follow each other in global memory, cut into lanes of `length`.
__aicore__ inline Pieces InLanes(Spacing runs, uint32_t elements, uint32_t length, uint32_t pitch)
{
    const uint32_t whole = elements / length;
    return {runs, {whole, length, pitch}, length, elements - whole * length};
}

template <bool kInward, typename T>
__aicore__ inline void CopyBursts(const AscendC::LocalTensor<T>& local, const AscendC::GlobalTensor<T>& global,
                                  Spacing bursts, uint32_t length)
{
    const uint32_t bytes = length * sizeof(T);
    const uint32_t ubGap = (bursts.inUb * sizeof(T) - bytes) / kUbBlockBytes;
    const uint64_t gap = (bursts.inGlobal - length) * sizeof(T);
    // A copy's gap has only 32 bits.
    const uint16_t atOnce = gap > UINT32_MAX ? 1 : bursts.count;
    const uint32_t globalGap = atOnce == 1 ? 0 : gap;
    for (uint32_t done = 0; done < bursts.count; done += atOnce) {
        if constexpr (kInward) {
            // Zeros fill a burst's last block. Never-written gaps would make the sanitizer slow.
            AscendC::DataCopyPadExtParams<T> padding;
            padding.isPad = true;
            padding.rightPadding = (0 - bytes) % kUbBlockBytes / sizeof(T);
            AscendC::DataCopyPad(local[done * bursts.inUb], global[done * bursts.inGlobal],
                                 AscendC::DataCopyExtParams(atOnce, bytes, globalGap, ubGap, 0), padding);
        } else {
            AscendC::DataCopyPad(global[done * bursts.inGlobal], local[done * bursts.inUb],
                                 AscendC::DataCopyExtParams(atOnce, bytes, ubGap, globalGap, 0));
        }
    }
}

template <bool kInward, typename T>
__aicore__ inline void CopyPieces(const AscendC::LocalTensor<T>& local, const AscendC::GlobalTensor<T>& global,
                                  const Pieces& pieces)
{
    const Spacing& bursts = pieces.bursts;
    for (uint32_t run = 0; run < pieces.runs.count; ++run) {
        const uint32_t inUb = run * pieces.runs.inUb;
        const uint64_t inGlobal = run * pieces.runs.inGlobal;
        CopyBursts<kInward>(local[inUb], global[inGlobal], bursts, pieces.length);
        if (pieces.tail != 0) {
            CopyBursts<kInward>(local[inUb + bursts.count * bursts.inUb],
                                global[inGlobal + bursts.count * bursts.inGlobal], {1, bursts.inGlobal, bursts.inUb},
                                pieces.tail);
        }
    }
}

}  // namespace AlongAxis
