// Values on their way from a tile to results. Each step reads one of two buffers and writes the other.
#pragma once

#include "lanes/fold.h"
#include "reduction/tables.h"

namespace Reduction {

static_assert(Lanes::kFoldSlack + kRepeat <= kTileSlack);

// A transposition would part the two words of an int64, so no tile is transposed in an operator that has them.
template <typename T, bool kTransposes = sizeof(T) == 4>
class Pile {
public:
    // The table has `blockOffsets` entries for each 4 bytes of T, and then those for single elements.
    __aicore__ inline void Init(const Tensor<T>& first, const Tensor<T>& second, const Tensor<int32_t>& table,
                                uint32_t blockOffsets)
    {
        held_ = first;
        free_ = second;
        blockTable_ = table;
        elementTable_ = table[blockOffsets * kWords];
    }

    __aicore__ inline const Tensor<T>& Values() const { return values_; }
    __aicore__ inline const Tensor<T>& Free() const { return free_; }

    // `values` have been written into the free buffer.
    __aicore__ inline void Take(const Tensor<T>& values)
    {
        values_ = values;
        const Tensor<T> freed = held_;
        held_ = free_;
        free_ = freed;
    }

    __aicore__ inline void MakeTables(const Pass& pass) const
    {
        if (pass.byBlocks.lines > 1) {
            MakeOffsets(blockTable_, pass.byBlocks, sizeof(T), kUbBlock * sizeof(uint32_t), Bits<float>(free_));
        }
        if (pass.byElements.rows != 0) {
            MakeOffsets(elementTable_, pass.byElements, sizeof(T), sizeof(uint32_t), Bits<float>(free_));
        }
    }

    // From [lines][rows][group] to [rows][width].
    __aicore__ inline void Regroup(const Pass& pass, const Round& round)
    {
        const uint32_t words = round.rows * round.width * kWords;
        if constexpr (kTransposes) {
            if (pass.layout == kTransposed) {
                Transpose<false>(free_, values_, words / kSegments);
                Take(free_);
            }
        }
        if (&round == &pass.byElements) {
            AscendC::Gather(Bits<uint32_t>(free_), Bits<uint32_t>(values_), Bits<uint32_t>(elementTable_), 0, words);
            Take(free_);
        } else if (round.lines > 1) {
            AscendC::Gatherb(Bits<uint32_t>(free_), Bits<uint32_t>(values_), Bits<uint32_t>(blockTable_),
                             words / kRepeat, AscendC::GatherRepeatParams());
            Take(free_);
        }
    }

    // Afterwards the free buffer still holds the rows.
    template <typename Fold>
    __aicore__ inline void Combine(const Fold& fold, const Round& round)
    {
        Take(Lanes::FoldColumns(fold, values_, round.rows, round.width, free_));
    }

    // Undoes for the results what Regroup did to their order.
    __aicore__ inline void RestoreOrder(const Pass& pass)
    {
        if constexpr (kTransposes) {
            if (pass.layout == kTransposed) {
                Transpose<true>(free_, values_, pass.byBlocks.width / kSegments);
                Take(free_);
            }
        }
    }

private:
    static constexpr uint32_t kWords = sizeof(T) / sizeof(uint32_t);

    Tensor<T> values_, held_, free_;
    Tensor<int32_t> blockTable_, elementTable_;
};

}  // namespace Reduction
