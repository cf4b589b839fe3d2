// A cube core's part of a matrix product: panels into L1, steps into L0A and L0B, sums in L0C, and tiles out.
#pragma once

#include <type_traits>

#include "product/panels.h"

namespace Product {

template <typename T>
class Cube {
public:
    __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR a, GM_ADDR b, GM_ADDR bias, const TilingData& tiling)
    {
        k_ = tiling.k;
        hasBias_ = tiling.hasBias != 0;
        walk_.Init(tiling, AscendC::GetBlockIdx());
        a_.Open(pipe, walk_, tiling, a);
        b_.Open(pipe, walk_, tiling, b, bias);
        for (uint32_t slot = 0; slot < kSlots; ++slot) {
            aSteps_[slot] = Allocate<T, AscendC::TPosition::A2>(pipe, tiling.tileRows * kStepDepth);
            bSteps_[slot] = Allocate<T, AscendC::TPosition::B2>(pipe, tiling.tileColumns * kStepDepth);
        }
        const uint32_t area = tiling.tileRows * tiling.tileColumns;
        sumSlots_ = AtMost(kTileElements / area, kSlots);
        for (uint32_t slot = 0; slot < sumSlots_; ++slot) {
            sums_[slot] = Allocate<float, AscendC::TPosition::CO1>(pipe, area);
        }
        stepFlags_.Open(pipe);
        sumFlags_.Open(pipe);
    }

    __aicore__ inline bool Has(uint64_t turn) const { return walk_.Has(turn); }

    // For each turn in order, each followed by Store.
    __aicore__ inline Tile Multiply(uint64_t turn)
    {
        const Tile tile = walk_.At(turn);
        sumSlot_ = turn % sumSlots_;
        sumFlags_.BeginFilling(sumSlot_);
        uint64_t depthAt = 0;
        do {
            // B first, since its panels are seldom the deeper, and so are needed sooner.
            b_.Enter(walk_, depthAt);
            a_.Enter(walk_, depthAt);
            MultiplyStep(tile, depthAt);
            a_.Leave();
            b_.Leave();
            depthAt += kStepDepth;
        } while (depthAt < k_);
        sumFlags_.EndFilling(sumSlot_);
        return tile;
    }

    // Rounds to the nearest.
    template <typename Stored>
    __aicore__ inline void Store(const AscendC::GlobalTensor<Stored>& to, uint32_t pitch, const Tile& tile)
    {
        AscendC::FixpipeParamsV220 store;
        store.mSize = tile.rows;
        store.nSize = tile.columns;
        store.srcStride = Padded(tile.rows);
        store.dstStride = pitch;
        store.quantPre = std::is_same<Stored, float>::value  ? QuantMode_t::NoQuant
                         : std::is_same<Stored, half>::value ? QuantMode_t::F322F16
                                                             : QuantMode_t::F322BF16;
        sumFlags_.BeginUsing(sumSlot_);
        AscendC::Fixpipe(to, sums_[sumSlot_], store);
        sumFlags_.EndUsing(sumSlot_);
    }

    __aicore__ inline void Finish(AscendC::TPipe& pipe) const
    {
        a_.Close(pipe);
        b_.Close(pipe);
        stepFlags_.Close(pipe);
        sumFlags_.Close(pipe);
    }

private:
    using Bits = typename std::conditional<sizeof(T) == 2, uint16_t, uint32_t>::type;
    static constexpr Bits kOne = sizeof(T) == 4 ? 0x3F800000 : std::is_same<T, half>::value ? 0x3C00 : 0x3F80;
    static constexpr uint32_t kStepDepth = kStepBytes / sizeof(T);
    // An Mmad on fewer fractals may still be writing its sums when the next one reads them.
    static constexpr uint32_t kSelfOrderingFractals = 10;

    __aicore__ inline static void Fill(const AscendC::LocalTensor<T>& step, uint32_t side, Bits value)
    {
        const uint16_t fractals = Padded(side) * kFractal * sizeof(T) / kFractalBytes;
        AscendC::InitConstValue(step.template ReinterpretCast<Bits>(),
                                AscendC::InitConstValueParams<Bits>(1, fractals, 0, value));
    }

    __aicore__ inline void MultiplyStep(const Tile& tile, uint64_t depthAt)
    {
        // The sums start as a column of ones times the bias, or times zeros. The bias table takes no bfloat16.
        if (depthAt == 0 && (hasBias_ || k_ == 0)) {
            const uint32_t step = BeginStep();
            Fill(aSteps_[step], tile.rows, kOne);
            if (hasBias_) {
                b_.LoadBias(bSteps_[step], tile.columns);
            } else {
                Fill(bSteps_[step], tile.columns, 0);
            }
            EndStep(step, tile, 1, true);
        }
        if (k_ != 0) {
            const uint32_t depth = AtMost(k_ - depthAt, kStepDepth);
            const uint32_t step = BeginStep();
            a_.Load(aSteps_[step], tile.rows, depth);
            b_.Load(bSteps_[step], tile.columns, depth);
            EndStep(step, tile, depth, depthAt == 0 && !hasBias_);
        }
    }

    __aicore__ inline uint32_t BeginStep()
    {
        const uint32_t step = steps_++ % kSlots;
        stepFlags_.BeginFilling(step);
        return step;
    }

    __aicore__ inline void EndStep(uint32_t step, const Tile& tile, uint32_t depth, bool isFirst)
    {
        AscendC::MmadParams product;
        product.m = tile.rows == 1 ? 2 : tile.rows;  // with one row, Mmad would read L0A in another layout
        product.n = tile.columns;
        product.k = depth;
        product.cmatrixInitVal = isFirst;
        product.kDirectionAlign = sizeof(T) == sizeof(float);
        stepFlags_.EndFilling(step);
        stepFlags_.BeginUsing(step);
        if (!isFirst && (product.m / kFractal) * (product.n / kFractal) < kSelfOrderingFractals) {
            AscendC::PipeBarrier<PIPE_M>();
        }
        AscendC::Mmad(sums_[sumSlot_], aSteps_[step], bSteps_[step], product);
        stepFlags_.EndUsing(step);
    }

    uint64_t k_ = 0;
    bool hasBias_ = false;
    Walk walk_;
    Panels<T, true> a_;
    Panels<T, false> b_;
    AscendC::LocalTensor<T> aSteps_[kSlots];
    AscendC::LocalTensor<T> bSteps_[kSlots];
    AscendC::LocalTensor<float> sums_[kSlots];
    Handover<AscendC::HardEvent::MTE1_M, AscendC::HardEvent::M_MTE1> stepFlags_;
    Handover<AscendC::HardEvent::M_FIX, AscendC::HardEvent::FIX_M> sumFlags_;
    uint32_t steps_ = 0;
    uint32_t sumSlots_ = 0;  // one, if a tile takes more than half of L0C
    uint32_t sumSlot_ = 0;
};

}  // namespace Product
