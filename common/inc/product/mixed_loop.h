// The kernel of a matrix product with an elementwise epilogue. A cube core leaves each tile's float32 sums in one of
// two slots of the workspace, and its two vector cores finish half of the rows each.
#pragma once

#include "product/cube.h"
#include "product/epilogue.h"

namespace Product {

// Formula has `void Compute(const Elementwise::Tile<float, Buffers>&)`, in which x[0] is the product with its bias.
template <typename T, typename Buffers, typename Formula>
class MixedLoop {
public:
    __aicore__ inline void Init(GM_ADDR const (&x)[Buffers::kFirstMatrix + Buffers::kMatrices], GM_ADDR y,
                                GM_ADDR workspace, const TilingData& tiling)
    {
        uint32_t block = AscendC::GetBlockIdx();
        if ASCEND_IS_AIC {
            cube_.Init(pipe_, x[0], x[1], Buffers::kHasBias ? x[Buffers::kFirstMatrix - 1] : nullptr, tiling);
        } else {
            block /= kHelpers;
            walk_.Init(tiling, block);
            epilogue_.Init(pipe_, x, y, tiling);
        }
        pitch_ = tiling.tileColumns;
        const uint32_t area = tiling.tileRows * pitch_;
        auto* sums = reinterpret_cast<__gm__ float*>(AscendC::GetUserWorkspace(workspace));
        for (uint32_t slot = 0; slot < kSlots; ++slot) {
            slots_[slot].SetGlobalBuffer(sums + (block * kSlots + slot) * area, area);
        }
    }

    __aicore__ inline void Process(const Formula& formula = {})
    {
        if ASCEND_IS_AIC {
            Produce();
        } else {
            Consume(formula);
        }
    }

private:
    static constexpr uint8_t kCubeAndItsHelpers = 2;  // the mode of a flag
    // The first of a flag for each slot.
    static constexpr uint16_t kFilled = 0;
    static constexpr uint16_t kFreed = kSlots;

    __aicore__ inline void Produce()
    {
        for (uint64_t turn = 0; cube_.Has(turn); ++turn) {
            const uint16_t slot = turn % kSlots;
            const Tile tile = cube_.Multiply(turn);
            if (turn >= kSlots) {
                AscendC::CrossCoreWaitFlag(kFreed + slot);
            }
            cube_.Store(slots_[slot], pitch_, tile);
            AscendC::CrossCoreSetFlag<kCubeAndItsHelpers, PIPE_FIX>(kFilled + slot);
        }
        cube_.Finish(pipe_);
    }

    // A core that has no rows still takes part in the flags, since the cube core waits for both.
    __aicore__ inline void Consume(const Formula& formula)
    {
        for (uint64_t turn = 0; walk_.Has(turn); ++turn) {
            const uint16_t slot = turn % kSlots;
            const Tile tile = walk_.At(turn);
            const uint32_t share = (tile.rows + kHelpers - 1) / kHelpers;
            const uint32_t first = AscendC::GetSubBlockIdx() * share;
            const Tile part{tile.row + first, tile.column, AtMost(tile.rows - first, share), tile.columns};
            AscendC::CrossCoreWaitFlag(kFilled + slot);
            epilogue_.Apply(formula, slots_[slot][first * pitch_], pitch_, part);
            if (walk_.Has(turn + kSlots)) {
                AscendC::CrossCoreSetFlag<kCubeAndItsHelpers, PIPE_MTE2>(kFreed + slot);
            }
        }
    }

    AscendC::TPipe pipe_;
    Cube<T> cube_;
    Walk walk_;
    Epilogue<T, Buffers> epilogue_;
    AscendC::GlobalTensor<float> slots_[kSlots];
    uint32_t pitch_ = 0;
};

}  // namespace Product
