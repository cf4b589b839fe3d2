// The kernel of an operator along an axis, all but its formula.
#pragma once

#include "along_axis/int64.h"
#include "along_axis/staging.h"

namespace AlongAxis {

// Formula has `void Compute(Lines<Lanes::Computed<T>, Buffers>&)`, static or const.
// The kernel's type is KERNEL_TYPE_MIX_AIV_1_0, since its cores may have to meet.
template <typename T, typename Buffers, typename Formula>
class Loop {
public:
    __aicore__ inline void Init(GM_ADDR const (&inputs)[Buffers::kInputs + Buffers::kWeights], GM_ADDR y,
                                GM_ADDR workspace, const TilingData& tiling)
    {
        lines_.math_.tiling = tiling;
        lines_.valueCount = tiling.values;
        lines_.length = tiling.floatLength;
        for (uint32_t i = 0; i < Buffers::kInputs + Buffers::kWeights; ++i) {
            inputs_[i].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(inputs[i]));
            if (i < Buffers::kInputs && tiling.bypassL2 != 0) {
                inputs_[i].SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
            }
        }
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
        if (tiling.parts > 1) {
            GM_ADDR totals = AscendC::GetUserWorkspace(workspace);
            lines_.parts_.workspace.SetGlobalBuffer(reinterpret_cast<__gm__ Computed*>(totals));
        }
        if (tiling.groups != 0) {
            Allocate(tiling);
        }
    }

    __aicore__ inline void Process(const Formula& formula = {})
    {
        const TilingData& tiling = lines_.math_.tiling;
        const uint64_t units = tiling.groups * tiling.parts;
        const uint64_t cores = AscendC::GetBlockNum();
        // Lines that one core has get all their passes at once, while L2 still holds them.
        const uint64_t together = tiling.parts > 1 ? units : cores;
        for (uint64_t first = AscendC::GetBlockIdx(); first < units; first += together) {
            for (uint32_t known = 0; known != kFinished; known = lines_.knownAfter_) {
                if (known != 0 && tiling.parts > 1) {
                    AscendC::SyncAll();
                }
                for (uint64_t unit = first; unit < Schedule::Min(units, first + together); unit += cores) {
                    Pass(formula, unit, known);
                }
            }
        }
    }

private:
    using Stage = Staging<T, Buffers>;
    using Computed = typename Stage::Computed;
    using Tensor = typename Stage::Tensor;
    using Stored = typename Stage::Stored;

    __aicore__ inline Tensor NewTensor(uint32_t elements)
    {
        AscendC::TBuf<AscendC::TPosition::VECCALC>& buffer = buffers_[usedBuffers_++];
        pipe_.InitBuffer(buffer, elements * sizeof(Computed));
        return buffer.template Get<Computed>();
    }

    // The queues come first and their tiles last, so that a Cast between them stays clear of bank conflicts.
    __aicore__ inline void Allocate(const TilingData& tiling)
    {
        const uint32_t elements = tiling.tileElements + kSlack;
        for (uint32_t i = 0; i < Buffers::kInputs; ++i) {
            pipe_.InitBuffer(inQueues_[i], kQueueBuffers, elements * sizeof(T));
        }
        pipe_.InitBuffer(outQueue_, kQueueBuffers, elements * sizeof(T));
        lines_.math_.work = NewTensor(WorkElements(tiling.layout, tiling.tileElements) + kSlack);
        if constexpr (Buffers::kWeights > 0) {
            // One repeat further on, a weight is read from other banks than the tile that it meets.
            for (Tensor& weight : lines_.weight) {
                weight = NewTensor(elements)[kPerRepeat];
            }
        }
        if constexpr (Buffers::kScratch > 0) {
            for (Tensor& scratch : lines_.scratch_) {
                scratch = NewTensor(elements);
            }
        }
        if (Stage::IsNeeded(tiling)) {
            for (Tensor& x : lines_.x) {
                x = NewTensor(elements);
            }
            lines_.y = NewTensor(elements);
        }
        lines_.math_.spread = NewTensor(tiling.spreadElements + kSlack);
        lines_.values_ = NewTensor(2 * Buffers::kTotals * tiling.values);
    }

    // One pass over one part of a group of lines.
    __aicore__ inline void Pass(const Formula& formula, uint64_t unit, uint32_t known)
    {
        const TilingData& tiling = lines_.math_.tiling;
        const uint64_t group = tiling.parts > 1 ? unit / tiling.parts : unit;
        const uint64_t band = tiling.strips > 1 ? group / tiling.strips : group;
        const uint64_t slab = band * tiling.slabs;
        const uint64_t column = (group - band * tiling.strips) * tiling.columns;
        lines_.parts_.group = group;
        lines_.parts_.part = unit - group * tiling.parts;
        const uint64_t begin = lines_.parts_.part * tiling.partLength;
        const uint64_t end = Schedule::Min(begin + tiling.partLength, tiling.length);

        Tile& tile = lines_.math_.tile;
        tile.slabs = Schedule::Min(tiling.slabs, tiling.outer - slab);
        tile.columns = Schedule::Min(tiling.columns, tiling.inner - column);
        for (tile.position = begin; tile.position < end; tile.position += tiling.positions) {
            tile.offset = (slab * tiling.length + tile.position) * tiling.inner + column;
            SetPositions<Buffers>(tile, Schedule::Min(tiling.positions, end - tile.position), tiling);
            if constexpr (Buffers::kWeights > 0) {
                // Whole lines lie alike in every tile.
                if (tile.positions != tiling.length || unit == static_cast<uint64_t>(AscendC::GetBlockIdx())) {
                    LoadWeights();
                }
            }
            lines_.Begin(known, tile.position == begin);
            ComputeTile(formula);
        }
        if (tiling.parts > 1 && lines_.knownAfter_ != kFinished) {
            lines_.parts_.Publish(lines_.knownAfter_ - 1, lines_.Total(lines_.knownAfter_ - 1), tiling);
        }
    }

    __aicore__ inline Stored CopyIn(uint32_t queue, const AscendC::GlobalTensor<T>& from, const Pieces& pieces)
    {
        const Stored copied = inQueues_[queue].template AllocTensor<T>();
        CopyPieces<true>(copied, from, pieces);
        inQueues_[queue].EnQue(copied);
        return inQueues_[queue].template DeQue<T>();
    }

    __aicore__ inline void LoadWeights()
    {
        const Stage stage(lines_.math_);
        for (uint32_t i = 0; i < Buffers::kWeights; ++i) {
            Stored copied = CopyIn(0, inputs_[Buffers::kInputs + i][lines_.math_.tile.position], stage.WeightPieces());
            stage.UnpackWeight(lines_.weight[i], copied, lines_.y);
            inQueues_[0].FreeTensor(copied);
        }
    }

    __aicore__ inline void ComputeTile(const Formula& formula)
    {
        const Tile& tile = lines_.math_.tile;
        const Pieces pieces = PiecesOf<Buffers>(tile, lines_.math_.tiling);
        const Stage stage(lines_.math_);
        const bool staged = Stage::IsNeeded(lines_.math_.tiling);
        Stored x[Buffers::kInputs];
        for (uint32_t i = 0; i < Buffers::kInputs; ++i) {
            x[i] = CopyIn(i, inputs_[i][tile.offset], pieces);
            if (staged) {
                stage.Unpack(lines_.x[i], x[i], lines_.y);
                inQueues_[i].FreeTensor(x[i]);
            } else if constexpr (!Stage::kWidened) {
                lines_.x[i] = x[i];
            }
        }
        Stored y = outQueue_.template AllocTensor<T>();
        if constexpr (!Stage::kWidened) {
            lines_.y = staged ? lines_.y : y;
        }
        formula.Compute(lines_);
        for (uint32_t i = 0; !staged && i < Buffers::kInputs; ++i) {
            inQueues_[i].FreeTensor(x[i]);
        }
        if (lines_.knownAfter_ == kFinished) {
            stage.Pack(y, lines_.y, lines_.x[0]);
            outQueue_.EnQue(y);
            y = outQueue_.template DeQue<T>();
            CopyPieces<false>(y, y_[tile.offset], pieces);
        }
        outQueue_.FreeTensor(y);
    }

    AscendC::TPipe pipe_;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> inQueues_[Buffers::kInputs];
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
    // The tiles, the work tile, the spread buffer and the values.
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffers_[Buffers::kTensors + Buffers::kWeights + Buffers::kScratch + 3];
    uint32_t usedBuffers_ = 0;
    AscendC::GlobalTensor<T> inputs_[Buffers::kInputs + Buffers::kWeights];
    AscendC::GlobalTensor<T> y_;
    Lines<Computed, Buffers> lines_;
};

template <typename Buffers, typename Formula>
class Loop<int64_t, Buffers, Formula> : public Loop<int32_t, InWords<Buffers>, OnWords<Buffers, Formula>> {
public:
    __aicore__ inline void Process(const Formula& formula = {})
    {
        Loop<int32_t, InWords<Buffers>, OnWords<Buffers, Formula>>::Process({formula});
    }
};

}  // namespace AlongAxis
