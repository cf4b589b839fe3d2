// A core's way through its tiles: where each tensor's piece begins.
#pragma once

#include "broadcasting/layout.h"
#include "kernel_operator.h"

namespace Broadcasting {

template <typename Buffers>
class Walk {
public:
    __aicore__ inline explicit Walk(const TilingData<Buffers>& tiling) : tiling_(tiling)
    {
        const uint64_t core = AscendC::GetBlockIdx();
        left_ = tiling.smallCoreTiles + (core < tiling.bigCores ? 1 : 0);
        uint64_t number = core * tiling.smallCoreTiles + Schedule::Min(core, tiling.bigCores);
        for (uint32_t loop = 0; loop + 1 < tiling.loops; ++loop) {
            const uint64_t outer = number / tiling.counts[loop];
            Shift(loop, number - outer * tiling.counts[loop]);
            number = outer;
        }
        Shift(tiling.loops - 1, number);
    }

    __aicore__ inline bool Done() const { return left_ == 0; }

    __aicore__ inline void Next()
    {
        if (--left_ != 0) {
            uint32_t loop = 0;
            for (; positions_[loop] + 1 == tiling_.counts[loop]; ++loop) {
                Shift(loop, 0 - positions_[loop]);
            }
            Shift(loop, 1);
        }
    }

    __aicore__ inline uint64_t Offset(uint32_t tensor) const
    {
        return offsets_[Schedule::Min(tensor, Buffers::kInputs)];
    }

    __aicore__ inline uint32_t Elements(uint32_t tensor) const
    {
        const bool last = positions_[tiling_.cutLoop] + 1 == tiling_.counts[tiling_.cutLoop];
        return last ? tiling_.tensors[tensor].lastElements : tiling_.tensors[tensor].elements;
    }

private:
    __aicore__ inline void Shift(uint32_t loop, uint64_t by)
    {
        positions_[loop] += by;
        for (uint32_t tensor = 0; tensor <= Buffers::kInputs; ++tensor) {
            offsets_[tensor] += by * tiling_.strides[tensor][loop];
        }
    }

    const TilingData<Buffers>& tiling_;
    uint64_t left_;
    uint64_t positions_[kMaxRank] = {};
    uint64_t offsets_[Buffers::kInputs + 1] = {};
};

}  // namespace Broadcasting
