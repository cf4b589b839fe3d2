// A cube core's part of a matrix product: panels into L1, steps into L0A and L0B, sums in L0C, and tiles out.
#pragma once

#include <type_traits>

#include "product/factor.h"
#include "product/handover.h"

namespace Product {

template <typename T>
class Cube {
public:
    __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR a, GM_ADDR b, GM_ADDR bias, const TilingData& tiling)
    {
        tiling_ = tiling;
        walk_.Init(tiling, AscendC::GetBlockIdx());
        a_.Init(a, tiling.m, tiling.k, tiling.transposeA == 0);
        b_.Init(b, tiling.n, tiling.k, tiling.transposeB != 0);
        if (tiling.hasBias != 0) {
            bias_.Init(bias, tiling.n, 1, false);
        }
        for (uint32_t slot = 0; slot < kSlots; ++slot) {
            aPanels_[slot] = Allocate<T, AscendC::TPosition::A1>(pipe, tiling.tileRows * kPanelDepth);
            bPanels_[slot] = Allocate<T, AscendC::TPosition::B1>(pipe, tiling.tileColumns * kPanelDepth);
            biasPanels_[slot] = Allocate<T, AscendC::TPosition::B1>(pipe, tiling.tileColumns * kFractal);
            aSteps_[slot] = Allocate<T, AscendC::TPosition::A2>(pipe, tiling.tileRows * kStepDepth);
            bSteps_[slot] = Allocate<T, AscendC::TPosition::B2>(pipe, tiling.tileColumns * kStepDepth);
        }
        const uint32_t area = tiling.tileRows * tiling.tileColumns;
        sumSlots_ = AtMost(kTileElements / area, kSlots);
        for (uint32_t slot = 0; slot < sumSlots_; ++slot) {
            sums_[slot] = Allocate<float, AscendC::TPosition::CO1>(pipe, area);
        }
        panelFlags_.Open(pipe);
        stepFlags_.Open(pipe);
        sumFlags_.Open(pipe);
    }

    __aicore__ inline bool Has(uint64_t turn) const { return walk_.Has(turn); }

    // For each turn in order, each followed by Store. A panel is fetched while the one before it is multiplied.
    __aicore__ inline Tile Multiply(uint64_t turn)
    {
        const Tile tile = walk_.At(turn);
        if (turn == 0) {
            Fetch(tile, 0);
        }
        sumSlot_ = turn % sumSlots_;
        sumFlags_.BeginFilling(sumSlot_);
        uint64_t depthAt = 0;
        do {
            const uint32_t slot = (panels_ - 1) % kSlots;
            if (depthAt + kPanelDepth < tiling_.k) {
                Fetch(tile, depthAt + kPanelDepth);
            } else if (walk_.Has(turn + 1)) {
                Fetch(walk_.At(turn + 1), 0);
            }
            MultiplyPanel(tile, depthAt, slot);
            depthAt += kPanelDepth;
        } while (depthAt < tiling_.k);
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
        panelFlags_.Close(pipe);
        stepFlags_.Close(pipe);
        sumFlags_.Close(pipe);
    }

private:
    using Bits = typename std::conditional<sizeof(T) == 2, uint16_t, uint32_t>::type;
    static constexpr Bits kOne = sizeof(T) == 4 ? 0x3F800000 : std::is_same<T, half>::value ? 0x3C00 : 0x3F80;
    static constexpr uint32_t kPanelDepth = kPanelBytes / sizeof(T);
    static constexpr uint32_t kStepDepth = kStepBytes / sizeof(T);
    // An Mmad on fewer fractals may still be writing its sums when the next one reads them.
    static constexpr uint32_t kSelfOrderingFractals = 10;

    template <typename Element, AscendC::TPosition kPosition>
    __aicore__ inline static AscendC::LocalTensor<Element> Allocate(AscendC::TPipe& pipe, uint32_t elements)
    {
        AscendC::TBuf<kPosition> buffer;
        pipe.InitBuffer(buffer, elements * sizeof(Element));
        return buffer.template Get<Element>();
    }

    __aicore__ inline static void Fill(const AscendC::LocalTensor<T>& step, uint32_t side, Bits value)
    {
        const uint16_t fractals = Padded(side) * kFractal * sizeof(T) / kFractalBytes;
        AscendC::InitConstValue(step.template ReinterpretCast<Bits>(),
                                AscendC::InitConstValueParams<Bits>(1, fractals, 0, value));
    }

    __aicore__ inline void Fetch(const Tile& tile, uint64_t depthAt)
    {
        const uint32_t slot = panels_++ % kSlots;
        const uint32_t depth = AtMost(tiling_.k - depthAt, kPanelDepth);
        panelFlags_.BeginFilling(slot);
        if (depthAt == 0 && tiling_.hasBias != 0) {
            bias_.Fetch(biasPanels_[slot], tile.column, tile.columns, 0, 1);
        }
        if (depth != 0) {
            a_.Fetch(aPanels_[slot], tile.row, tile.rows, depthAt, depth);
            b_.Fetch(bPanels_[slot], tile.column, tile.columns, depthAt, depth);
        }
        panelFlags_.EndFilling(slot);
    }

    __aicore__ inline void MultiplyPanel(const Tile& tile, uint64_t depthAt, uint32_t slot)
    {
        const uint32_t depth = AtMost(tiling_.k - depthAt, kPanelDepth);
        bool isFirst = depthAt == 0;
        panelFlags_.BeginUsing(slot);
        // The sums start as a column of ones times the bias, or times zeros. The bias table takes no bfloat16.
        if (isFirst && (tiling_.hasBias != 0 || depth == 0)) {
            const uint32_t step = BeginStep();
            Fill(aSteps_[step], tile.rows, kOne);
            if (tiling_.hasBias != 0) {
                bias_.template Load<false>(bSteps_[step], biasPanels_[slot], tile.columns, 1, 0, 1);
            } else {
                Fill(bSteps_[step], tile.columns, 0);
            }
            EndStep(step, tile, 1, true);
            isFirst = false;
        }
        for (uint32_t first = 0; first < depth; first += kStepDepth) {
            const uint32_t count = AtMost(depth - first, kStepDepth);
            const uint32_t step = BeginStep();
            a_.template Load<true>(aSteps_[step], aPanels_[slot], tile.rows, depth, first, count);
            b_.template Load<false>(bSteps_[step], bPanels_[slot], tile.columns, depth, first, count);
            EndStep(step, tile, count, isFirst);
            isFirst = false;
        }
        panelFlags_.EndUsing(slot);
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

    TilingData tiling_;
    Walk walk_;
    Factor<T> a_;
    Factor<T> b_;
    Factor<T> bias_;
    AscendC::LocalTensor<T> aPanels_[kSlots];
    AscendC::LocalTensor<T> bPanels_[kSlots];
    AscendC::LocalTensor<T> biasPanels_[kSlots];
    AscendC::LocalTensor<T> aSteps_[kSlots];
    AscendC::LocalTensor<T> bSteps_[kSlots];
    AscendC::LocalTensor<float> sums_[kSlots];
    Handover<AscendC::HardEvent::MTE2_MTE1, AscendC::HardEvent::MTE1_MTE2> panelFlags_;
    Handover<AscendC::HardEvent::MTE1_M, AscendC::HardEvent::M_MTE1> stepFlags_;
    Handover<AscendC::HardEvent::M_FIX, AscendC::HardEvent::FIX_M> sumFlags_;
    uint32_t panels_ = 0;  // fetched so far
    uint32_t steps_ = 0;
    uint32_t sumSlots_ = 0;  // one, if a tile takes more than half of L0C
    uint32_t sumSlot_ = 0;
};

}  // namespace Product
