// The panels of one factor that pass through L1, for all of a block's tiles. One is fetched while another is used.
#pragma once

#include "product/factor.h"
#include "product/handover.h"

namespace Product {

template <typename T, AscendC::TPosition kPosition>
__aicore__ inline AscendC::LocalTensor<T> Allocate(AscendC::TPipe& pipe, uint32_t elements)
{
    AscendC::TBuf<kPosition> buffer;
    pipe.InitBuffer(buffer, elements * sizeof(T));
    return buffer.template Get<T>();
}

template <typename T, bool kIsLeft>
class Panels {
public:
    // The right factor's first panel of each tile brings the bias with it.
    __aicore__ inline void Open(AscendC::TPipe& pipe, const Walk& walk, const TilingData& tiling, GM_ADDR data,
                                GM_ADDR bias = nullptr)
    {
        constexpr AscendC::TPosition kPosition = kIsLeft ? AscendC::TPosition::A1 : AscendC::TPosition::B1;
        const uint32_t side = kIsLeft ? tiling.tileRows : tiling.tileColumns;
        k_ = tiling.k;
        fullDepth_ = kIsLeft ? tiling.panelDepthA : tiling.panelDepthB;
        hasBias_ = !kIsLeft && tiling.hasBias != 0;
        factor_.Init(data, kIsLeft ? tiling.m : tiling.n, k_,
                     kIsLeft ? tiling.transposeA == 0 : tiling.transposeB != 0);
        if (hasBias_) {
            bias_.Init(bias, tiling.n, 1, false);
        }
        for (uint32_t slot = 0; slot < kSlots; ++slot) {
            panels_[slot] = Allocate<T, kPosition>(pipe, side * (fullDepth_ + (hasBias_ ? kFractal : 0)));
        }
        biasAt_ = side * fullDepth_;
        flags_.Open(pipe);
        FetchNext(walk);
    }

    // Before each step, which begins at this depth of its tile.
    __aicore__ inline void Enter(const Walk& walk, uint64_t depthAt)
    {
        if (used_ == depth_) {
            slot_ = (fetched_ - 1) % kSlots;
            depth_ = AtMost(k_ - depthAt, fullDepth_);
            used_ = 0;
            FetchNext(walk);
            flags_.BeginUsing(slot_);
        }
    }

    __aicore__ inline void LoadBias(const AscendC::LocalTensor<T>& step, uint32_t side) const
    {
        bias_.template Load<kIsLeft>(step, panels_[slot_][biasAt_], side, 1, 0, 1);
    }

    __aicore__ inline void Load(const AscendC::LocalTensor<T>& step, uint32_t side, uint32_t count)
    {
        factor_.template Load<kIsLeft>(step, panels_[slot_], side, depth_, used_, count);
        used_ += count;
    }

    // After each step.
    __aicore__ inline void Leave() const
    {
        if (used_ == depth_) {
            flags_.EndUsing(slot_);
        }
    }

    __aicore__ inline void Close(AscendC::TPipe& pipe) const { flags_.Close(pipe); }

private:
    __aicore__ inline void FetchNext(const Walk& walk)
    {
        if (!walk.Has(nextTurn_)) {
            return;
        }
        const uint32_t slot = fetched_++ % kSlots;
        const uint32_t depth = AtMost(k_ - nextDepthAt_, fullDepth_);
        flags_.BeginFilling(slot);
        if (nextDepthAt_ == 0) {
            next_ = walk.At(nextTurn_);
            if (hasBias_) {
                bias_.Fetch(panels_[slot][biasAt_], next_.column, next_.columns, 0, 1);
            }
        }
        if (depth != 0) {
            factor_.Fetch(panels_[slot], kIsLeft ? next_.row : next_.column, kIsLeft ? next_.rows : next_.columns,
                          nextDepthAt_, depth);
        }
        flags_.EndFilling(slot);
        nextDepthAt_ += depth;
        if (nextDepthAt_ == k_) {
            nextDepthAt_ = 0;
            ++nextTurn_;
        }
    }

    Factor<T> factor_;
    Factor<T> bias_;
    AscendC::LocalTensor<T> panels_[kSlots];
    Handover<AscendC::HardEvent::MTE2_MTE1, AscendC::HardEvent::MTE1_MTE2> flags_;
    uint64_t k_ = 0;
    uint32_t fullDepth_ = 0;
    bool hasBias_ = false;
    uint32_t biasAt_ = 0;
    // The panel to fetch next.
    Tile next_{};
    uint64_t nextTurn_ = 0;
    uint64_t nextDepthAt_ = 0;
    uint32_t fetched_ = 0;
    // The panel in use.
    uint32_t slot_ = 0;
    uint32_t depth_ = 0;
    uint32_t used_ = 0;
};

}  // namespace Product
