// The kernel of an elementwise operator, all but its formula.
#pragma once

#include <type_traits>

#include "elementwise/layout.h"
#include "kernel_operator.h"

namespace Elementwise {

// What a formula works on. T is float for the 16-bit floats. No two tensors overlap, and x may be overwritten.
template <typename T, typename Buffers>
struct Tile {
    AscendC::LocalTensor<T> y;
    AscendC::LocalTensor<T> x[Buffers::kInputs];
    AscendC::LocalTensor<T> scratch[Buffers::kScratch > 0 ? Buffers::kScratch : 1];
    // Whole repeats, as Compare needs. What is computed past the tensor's end is never stored.
    uint32_t count;
};

// Formula has `void Compute(const Tile<T, Buffers>&)`: static, or const where it reads attributes from its members.
template <typename T, typename Buffers, typename Formula>
class Loop {
public:
    __aicore__ inline void Init(GM_ADDR const (&x)[Buffers::kInputs], GM_ADDR y, const TilingData& tiling)
    {
        const uint64_t core = AscendC::GetBlockIdx();
        const bool big = core < tiling.bigCores;
        const uint64_t start = core * tiling.smallCoreElements + (big ? core : tiling.bigCores) * kBlockElements;
        const uint64_t share = tiling.smallCoreElements + (big ? kBlockElements : 0);
        const uint64_t left = tiling.totalElements - start;
        length_ = share < left ? share : left;
        tileElements_ = tiling.tileElements;

        for (uint32_t i = 0; i < Buffers::kInputs; ++i) {
            x_[i].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x[i]) + start, length_);
            if (tiling.bypassL2 != 0) {
                x_[i].SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
            }
            pipe_.InitBuffer(inQueues_[i], kQueueBuffers, tiling.bufferElements * sizeof(T));
        }
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y) + start, length_);
        pipe_.InitBuffer(outQueue_, kQueueBuffers, tiling.bufferElements * sizeof(T));
        for (uint32_t i = 0; i != kComputeTiles; ++i) {
            pipe_.InitBuffer(computeTiles_[i], tiling.bufferElements * sizeof(Computed) + kStaggerBytes);
        }
    }

    __aicore__ inline void Process(const Formula& formula = {})
    {
        for (uint64_t offset = 0; offset < length_; offset += tileElements_) {
            const uint64_t left = length_ - offset;
            const uint32_t count = left < tileElements_ ? static_cast<uint32_t>(left) : tileElements_;
            CopyIn(offset, count);
            Compute(formula, count);
            CopyOut(offset, count);
        }
    }

private:
    static constexpr bool kWidened = std::is_same<T, half>::value || std::is_same<T, bfloat16_t>::value;
    using Computed = typename std::conditional<kWidened, float, T>::type;
    static constexpr uint32_t kBlockElements = kBlockBytes / sizeof(T);
    static constexpr uint32_t kRepeatElements = 256 / sizeof(Computed);
    // The scratch tiles, then the widened inputs and the result.
    static constexpr uint32_t kComputeTiles = Buffers::kScratch + (kWidened ? Buffers::kTensors : 0);

    // DataCopyPad counts in bytes, so a ragged tail touches nothing outside the tensor.
    __aicore__ inline static AscendC::DataCopyExtParams Exactly(uint32_t count)
    {
        return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    }

    __aicore__ inline void CopyIn(uint64_t offset, uint32_t count)
    {
        for (uint32_t i = 0; i < Buffers::kInputs; ++i) {
            AscendC::LocalTensor<T> x = inQueues_[i].template AllocTensor<T>();
            AscendC::DataCopyPad(x, x_[i][offset], Exactly(count), AscendC::DataCopyPadExtParams<T>());
            inQueues_[i].EnQue(x);
        }
    }

    __aicore__ inline void Compute(const Formula& formula, uint32_t count)
    {
        AscendC::LocalTensor<T> x[Buffers::kInputs];
        Tile<Computed, Buffers> tile;
        tile.count = (count + kRepeatElements - 1) / kRepeatElements * kRepeatElements;
        for (uint32_t i = 0; i != Buffers::kScratch; ++i) {
            tile.scratch[i] = computeTiles_[i].template Get<Computed>();
        }
        for (uint32_t i = 0; i < Buffers::kInputs; ++i) {
            x[i] = inQueues_[i].template DeQue<T>();
            if constexpr (kWidened) {
                tile.x[i] = computeTiles_[Buffers::kScratch + i].template Get<float>();
                AscendC::Cast(tile.x[i], x[i], AscendC::RoundMode::CAST_NONE, tile.count);
                inQueues_[i].FreeTensor(x[i]);
            } else {
                tile.x[i] = x[i];
            }
        }
        AscendC::LocalTensor<T> y;
        if constexpr (kWidened) {
            tile.y = computeTiles_[kComputeTiles - 1].template Get<float>();
            formula.Compute(tile);
            y = outQueue_.AllocTensor<T>();
            AscendC::Cast(y, tile.y, AscendC::RoundMode::CAST_RINT, tile.count);
        } else {
            tile.y = y = outQueue_.AllocTensor<T>();
            formula.Compute(tile);
            for (uint32_t i = 0; i < Buffers::kInputs; ++i) {
                inQueues_[i].FreeTensor(x[i]);
            }
        }
        outQueue_.EnQue(y);
    }

    __aicore__ inline void CopyOut(uint64_t offset, uint32_t count)
    {
        AscendC::LocalTensor<T> y = outQueue_.DeQue<T>();
        AscendC::DataCopyPad(y_[offset], y, Exactly(count));
        outQueue_.FreeTensor(y);
    }

    AscendC::TPipe pipe_;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> inQueues_[Buffers::kInputs];
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
    AscendC::TBuf<AscendC::TPosition::VECCALC> computeTiles_[kComputeTiles > 0 ? kComputeTiles : 1];
    AscendC::GlobalTensor<T> x_[Buffers::kInputs];
    AscendC::GlobalTensor<T> y_;
    uint64_t length_ = 0;
    uint32_t tileElements_ = 0;
};

}  // namespace Elementwise
