// The kernel of a broadcasting operator, all but its formula.
#pragma once

#include "broadcasting/moves.h"
#include "broadcasting/tile.h"
#include "broadcasting/walk.h"
#include "lanes/arithmetic.h"

namespace Broadcasting {

template <uint32_t kIndex, typename First, typename... Rest>
struct TypeAt : TypeAt<kIndex - 1, Rest...> {};

template <typename First, typename... Rest>
struct TypeAt<0, First, Rest...> {
    using Type = First;
};

// Dtypes are those of the inputs, then of the outputs. Formula has `Compute(outputs..., inputs..., tile)`, whose
// tensors are flat, of their computed types, and apart from each other. It may overwrite the inputs.
template <typename Buffers, typename Formula, typename... Dtypes>
class Loop {
    static_assert(sizeof...(Dtypes) == Buffers::kTensors, "name the dtype of each input, then of each output");

public:
    __aicore__ inline void Init(GM_ADDR const (&tensors)[Buffers::kTensors], const TilingData<Buffers>& tiling)
    {
        tiling_ = &tiling;
        for (uint32_t i = 0; i < Buffers::kTensors; ++i) {
            global_[i].SetGlobalBuffer(tensors[i]);
        }
        for (uint32_t i = 0; i < kInputs; ++i) {
            if (tiling.inputs[i].bypassL2 != 0) {
                global_[i].SetL2CacheHint(AscendC::CacheMode::CACHE_MODE_DISABLE);
            }
        }
        // One queue serves all inputs, since a kernel can have only four such queues.
        pipe_.InitBuffer(inQueue_, kQueueBuffers, tiling.inQueueBytes);
        pipe_.InitBuffer(tileBuffer_, tiling.tilesBytes);
        pipe_.InitBuffer(outQueue_, kQueueBuffers, tiling.outQueueBytes);
        tiles_ = tileBuffer_.template Get<uint8_t>();
    }

    __aicore__ inline void Process(const Formula& formula = {})
    {
        bool first = true;
        for (Walk<Buffers> walk(*tiling_); !walk.Done(); walk.Next(), first = false) {
            CopyIn(walk, first);
            if (first) {
                FillTables();  // while the first copies are under way
            }
            Compute(formula, walk, std::make_index_sequence<kInputs>(), std::make_index_sequence<Buffers::kOutputs>());
            CopyOut(walk);
        }
    }

private:
    static constexpr uint32_t kInputs = Buffers::kInputs;

    template <uint32_t kIndex>
    using Stored = typename TypeAt<kIndex, Dtypes...>::Type;
    template <uint32_t kIndex>
    using Computed = Lanes::Computed<Stored<kIndex>, Buffers::kWidening>;
    template <uint32_t kIndex>
    static constexpr bool kWidened = !Lanes::kSame<Stored<kIndex>, Computed<kIndex>>;

    static constexpr uint32_t Widest()
    {
        constexpr uint32_t bytes[] = {sizeof(Lanes::Computed<Dtypes, Buffers::kWidening>)...};
        uint32_t widest = 0;
        for (uint32_t i = 1; i < Buffers::kTensors; ++i) {
            widest = bytes[i] > bytes[widest] || (i < kInputs && bytes[i] == bytes[widest]) ? i : widest;
        }
        return widest;
    }

    // DataCopyPad counts in bytes, so a ragged tail touches nothing outside the tensor.
    __aicore__ inline static AscendC::DataCopyExtParams Exactly(uint32_t bytes) { return {1, bytes, 0, 0, 0}; }

    __aicore__ inline void CopyIn(const Walk<Buffers>& walk, bool first)
    {
        constexpr uint32_t bytes[] = {sizeof(Dtypes)...};
        Bytes queued = inQueue_.AllocTensor<uint8_t>();
        for (uint32_t i = 0; i < kInputs; ++i) {
            fresh_[i] = first || walk.Offset(i) != fetched_[i];
            fetched_[i] = walk.Offset(i);
            if (fresh_[i]) {
                AscendC::DataCopyPad(queued[tiling_->tensors[i].queueAt], global_[i][fetched_[i] * bytes[i]],
                                     Exactly(walk.Elements(i) * bytes[i]), AscendC::DataCopyPadExtParams<uint8_t>());
            }
        }
        inQueue_.EnQue(queued);
    }

    __aicore__ inline void FillTables()
    {
        for (const InputPlan& input : tiling_->inputs) {
            const Term* terms = input.recipe.terms;
            for (uint32_t i = 0; i < input.recipe.stepCount; ++i) {
                const Step& step = input.recipe.steps[i];
                if (HasTable(step)) {
                    FillTable(TableOf(step), step, terms, Stage(0, 0), Stage(1, 0));
                    terms += step.terms;
                }
            }
        }
    }

    template <size_t... kIn, size_t... kOut>
    __aicore__ inline void Compute(const Formula& formula, const Walk<Buffers>& walk, std::index_sequence<kIn...>,
                                   std::index_sequence<kOut...>)
    {
        constexpr bool kAllWidened = (kWidened<kIn> && ...);
        const auto tile =
            TileOf<Computed<Widest()>>((walk.Elements(kInputs) + kCountStep - 1) / kCountStep * kCountStep);
        Bytes in = inQueue_.DeQue<uint8_t>();
        const Bytes x[] = {Input<kIn>(in, walk.Elements(kIn), tile.count)...};
        if constexpr (kAllWidened) {
            inQueue_.FreeTensor(in);
        }
        Bytes out = outQueue_.AllocTensor<uint8_t>();
        formula.Compute(Result<kInputs + kOut>(out, tile.count)..., Flat<Computed<kIn>>(x[kIn], tile.count)..., tile);
        if constexpr (!kAllWidened) {
            inQueue_.FreeTensor(in);
        }
        (NarrowResult<kInputs + kOut>(out, tile.count), ...);
        outQueue_.EnQue(out);
    }

    template <typename T>
    __aicore__ inline Tile<T, Buffers> TileOf(uint32_t count) const
    {
        Tile<T, Buffers> tile{count, tiles_[tiling_->maskAt], Lanes::Bits<T>(tiles_[tiling_->workAt]), {}};
        if constexpr (Buffers::kScratch > 0) {
            for (uint32_t i = 0; i < Buffers::kScratch; ++i) {
                tile.scratch[i] = Flat<T>(tiles_[tiling_->scratchAt + i * tiling_->scratchPitch], count);
            }
        }
        return tile;
    }

    // Widened and expanded. An input that needs neither stays in the queue.
    template <uint32_t kIndex>
    __aicore__ inline Bytes Input(const Bytes& queued, uint32_t elements, uint32_t count) const
    {
        const InputPlan& input = tiling_->inputs[kIndex];
        const uint32_t steps = input.recipe.stepCount;
        const Bytes expanded = tiles_[tiling_->tensors[kIndex].tileAt];
        Bytes from = queued[tiling_->tensors[kIndex].queueAt];
        if (fresh_[kIndex]) {
            if constexpr (kWidened<kIndex>) {
                const Bytes to = steps == 0 ? expanded : Stage(1, kIndex);
                Lanes::Widen(Lanes::Bits<Computed<kIndex>>(to), Lanes::Bits<Stored<kIndex>>(from), elements);
                from = to;
            }
            for (uint32_t i = 0; i < steps; ++i) {
                const Bytes to = i + 1 == steps ? expanded : Stage(i % 2, kIndex);
                Perform<Computed<kIndex>>(input.recipe.steps[i], to, from, TableOf(input.recipe.steps[i]));
                from = to;
            }
        }
        if (input.held != 0) {
            from = tiles_[input.copyAt];
            CopyBytes(from, expanded, count * sizeof(Computed<kIndex>));
        }
        return from;
    }

    template <uint32_t kIndex>
    __aicore__ inline Tensor<Computed<kIndex>> Result(const Bytes& queued, uint32_t count) const
    {
        const TensorPlan& output = tiling_->tensors[kIndex];
        return Flat<Computed<kIndex>>(kWidened<kIndex> ? tiles_[output.tileAt] : queued[output.queueAt], count);
    }

    template <uint32_t kIndex>
    __aicore__ inline void NarrowResult([[maybe_unused]] const Bytes& queued, [[maybe_unused]] uint32_t count) const
    {
        if constexpr (kWidened<kIndex>) {
            const auto stored = Lanes::Bits<Stored<kIndex>>(queued[tiling_->tensors[kIndex].queueAt]);
            Lanes::Narrow(stored, Result<kIndex>(queued, count), count);
        }
    }

    __aicore__ inline void CopyOut(const Walk<Buffers>& walk)
    {
        constexpr uint32_t bytes[] = {sizeof(Dtypes)...};
        Bytes queued = outQueue_.DeQue<uint8_t>();
        for (uint32_t i = kInputs; i < Buffers::kTensors; ++i) {
            AscendC::DataCopyPad(global_[i][walk.Offset(i) * bytes[i]], queued[tiling_->tensors[i].queueAt],
                                 Exactly(walk.Elements(i) * bytes[i]));
        }
        outQueue_.FreeTensor(queued);
    }

    // High-level APIs go by a tensor's size, which must not reach into its neighbour.
    template <typename T>
    __aicore__ inline static Tensor<T> Flat(const Bytes& bytes, uint32_t count)
    {
        Tensor<T> tensor = Lanes::Bits<T>(bytes);
        tensor.SetSize(count);
        return tensor;
    }

    __aicore__ inline Bytes Stage(uint32_t stage, uint32_t input) const
    {
        return tiles_[tiling_->stageAt[stage] + SkewOf(input)];
    }

    __aicore__ inline Table TableOf(const Step& step) const { return Lanes::Bits<uint32_t>(tiles_[step.tableAt]); }

    AscendC::TPipe pipe_;
    AscendC::TQue<AscendC::TPosition::VECIN, 1> inQueue_;
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
    AscendC::TBuf<AscendC::TPosition::VECCALC> tileBuffer_;
    Bytes tiles_;
    AscendC::GlobalTensor<uint8_t> global_[Buffers::kTensors];
    const TilingData<Buffers>* tiling_ = nullptr;
    uint64_t fetched_[kInputs] = {};  // where the piece of each input that the UB has begins
    bool fresh_[kInputs] = {};
};

}  // namespace Broadcasting
