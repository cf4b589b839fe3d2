// What the author of a reduction writes: what is done to each element, how values combine, and what is done to results.
#pragma once

#include "lanes/arithmetic.h"
#include "lanes/fold.h"
#include "reduction/layout.h"

namespace Reduction {

template <typename T>
using Computed = std::conditional_t<(sizeof(T) < 4), float, T>;

constexpr float kInfinity = __builtin_inff();
constexpr float kLargest = 0x1.fffffep127F;

// What each function of a formula may use as it likes. Nothing in it lasts until the next call.
template <typename T, typename Buffers>
struct Spare {
    AscendC::LocalTensor<T> scratch[Buffers::kScratch > 0 ? Buffers::kScratch : 1];
    AscendC::LocalTensor<T> work;  // for the functions of lanes/arithmetic.h
    // Whole repeats, as Compare needs. What is computed past the data is never used.
    uint32_t count;
    float length;  // the elements behind each result
};

// Prepare leaves in x[0] the values to combine, and may overwrite the other inputs.
template <typename T, typename Buffers>
struct Elements : Spare<T, Buffers> {
    AscendC::LocalTensor<T> x[Buffers::kInputs];
};

// Combine sets y, which lies apart from a and b. Those two may overlap, and must not be changed.
template <typename T, typename Buffers>
struct Pairs : Spare<T, Buffers> {
    AscendC::LocalTensor<T> y, a, b;
};

// Finish changes y in place.
template <typename T, typename Buffers>
struct Results : Spare<T, Buffers> {
    AscendC::LocalTensor<T> y;
};

// The formula that only combines. Any other has these two functions too: static, or const if they read its members.
// With kOwn it also has Combine, and kIdentity, the value that changes nothing when it is combined with another.
struct Plain {
    template <typename Tile>
    __aicore__ inline static void Prepare(const Tile&)
    {
    }

    template <typename Tile>
    __aicore__ inline static void Finish(const Tile&)
    {
    }
};

template <uint32_t kIndex, typename T, typename Buffers>
__aicore__ inline AscendC::LocalTensor<T> Scratch(const Spare<T, Buffers>& tile)
{
    static_assert(kIndex < Buffers::kScratch, "too few scratch tiles: raise their count in <op>_tiling_data.h");
    return tile.scratch[kIndex];
}

// The same tile, as the mask of Compare and Select or as the sharedTmpBuffer of a high-level API.
template <uint32_t kIndex, typename T, typename Buffers>
__aicore__ inline AscendC::LocalTensor<uint8_t> ScratchBytes(const Spare<T, Buffers>& tile)
{
    return Lanes::Bits<uint8_t>(Scratch<kIndex>(tile));
}

// The declared way of combining, as the fold that lanes/fold.h takes.
template <typename T, typename Buffers, typename Formula>
struct Combiner {
    static constexpr Combining kHow = Buffers::kCombining;
    static constexpr bool kLowest = kHow == kMinimum || kHow == kIndexOfMinimum;
    using Fold =
        std::conditional_t<kHow == kSum, Lanes::Sum, std::conditional_t<kLowest, Lanes::Minimum, Lanes::Maximum>>;

    __aicore__ inline static T Identity()
    {
        if constexpr (kHow == kOwn) {
            return Formula::kIdentity;
        } else {
            constexpr T identity = Fold::template Identity<T>();
            return identity;
        }
    }

    __aicore__ inline void Combine(const Lanes::Tensor<T>& y, const Lanes::Tensor<T>& a, const Lanes::Tensor<T>& b,
                                   uint32_t count) const
    {
        if constexpr (kHow == kOwn) {
            Pairs<T, Buffers> pairs{spare, y, a, b};
            pairs.count = count;
            formula.Combine(pairs);
        } else if constexpr (kHow == kSum) {
            Lanes::Add(y, a, b, count, spare.work);
        } else if constexpr (kLowest) {
            Lanes::Min(y, a, b, count, spare.work);
        } else {
            Lanes::Max(y, a, b, count, spare.work);
        }
    }

    const Formula& formula;
    const Spare<T, Buffers>& spare;
};

}  // namespace Reduction
