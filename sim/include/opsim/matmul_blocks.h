// The sizes of Matmul's base blocks, and how many of them a tiling keeps in L1. Host and constant tilings share this.
#pragma once

#include <cstdint>

#include "opsim/api_tilings.h"

namespace opsim::blocks {

constexpr int64_t kFractalRows = 16;
constexpr int64_t kSumBytes = 4;    // of an element in L0C or the bias table
constexpr int64_t kScaleBytes = 8;  // of a column's factor of quantisation

constexpr int64_t Count(int64_t extent, int64_t part) { return (extent + part - 1) / part; }
constexpr int64_t Aligned(int64_t extent, int64_t unit) { return Count(extent, unit) * unit; }

// A or B.
struct Input {
    int64_t bits;
    bool hasKInside;  // K is its contiguous axis: A as it is, or B transposed
    bool isInL1;      // the kernel put it there, so Matmul takes no buffers for it

    constexpr int64_t C0() const { return 256 / bits; }
    // The least extent that is whole fractals whichever way they lie.
    constexpr int64_t Unit() const { return C0() > kFractalRows ? C0() : kFractalRows; }
    constexpr int64_t Bytes(int64_t outer, int64_t k) const { return outer * k * bits / 8; }
    constexpr int64_t BytesInL1(int64_t outer, int64_t k) const
    {
        return isInL1 ? 0 : Bytes(hasKInside ? outer : Aligned(outer, C0()), k);
    }
};

constexpr int32_t BuffersIn(int64_t room, int64_t blockBytes) { return 2 * blockBytes <= room ? 2 : 1; }

constexpr int64_t BytesInL1(const AscendC::tiling::TCubeTiling& tiling, const Input& a, const Input& b)
{
    return tiling.depthA1 * a.BytesInL1(tiling.baseM, tiling.baseK) +
           tiling.depthB1 * b.BytesInL1(tiling.baseN, tiling.baseK);
}

// Of all the batches of one IterateBatch. A matrix with fewer groups, or fewer batches under NORMAL, is repeated.
constexpr double BatchBytesInL1(const AscendC::tiling::TCubeTiling& tiling, const Input& a, const Input& b,
                                bool isNormal)
{
    const double ofA = isNormal ? tiling.ALayoutInfoB : tiling.ALayoutInfoG;
    const double ofB = isNormal ? tiling.BLayoutInfoB : tiling.BLayoutInfoG;
    const auto bytes = [&](const Input& input, int64_t outer, double own, double other) {
        const double k = Aligned(tiling.singleCoreK, input.hasKInside ? input.C0() : kFractalRows);
        const double one = input.BytesInL1(Aligned(outer, input.hasKInside ? kFractalRows : 1), 8) * k / 8;
        return one * tiling.BatchNum * (own > 0 && own < other ? own / other : 1);
    };
    return bytes(a, tiling.singleCoreM, ofA, ofB) + bytes(b, tiling.singleCoreN, ofB, ofA);
}

// Sets the steps and depths from the single-core shape, the base block and the order. False if no block of each fits.
// stepM and stepN are 1, since any other value changes the order in which Iterate gives its blocks.
constexpr bool FillL1(AscendC::tiling::TCubeTiling& tiling, const Input& a, const Input& b, int64_t room)
{
    const int64_t allK = Count(tiling.singleCoreK, tiling.baseK);
    const int64_t rows = Count(tiling.singleCoreM, tiling.baseM), columns = Count(tiling.singleCoreN, tiling.baseN);
    const auto fits = [&](int64_t stepA, int64_t stepB, int64_t most) {
        stepA = a.isInL1 ? allK : stepA;
        stepB = b.isInL1 ? allK : stepB;
        // A matrix that is loaded once needs no second buffer.
        const int64_t depthA = stepA * (a.isInL1 || (stepA == allK && rows == 1) ? 1 : most);
        const int64_t depthB = stepB * (b.isInL1 || (stepB == allK && columns == 1) ? 1 : most);
        if (depthA > INT32_MAX || depthB > INT32_MAX) {
            return false;
        }
        tiling.stepM = tiling.stepN = 1;
        tiling.stepKa = stepA;
        tiling.stepKb = stepB;
        tiling.depthA1 = depthA;
        tiling.depthB1 = depthB;
        return BytesInL1(tiling, a, b) <= room;
    };
    if (fits(allK, allK, 2)) {
        return true;
    }
    // The matrix that stays while the other one passes is worth keeping whole. Powers of two keep rows aligned.
    const bool aStays = columns > 1 && (rows == 1 || tiling.iterateOrder == 1);
    const bool bStays = rows > 1 && !aStays;
    int64_t longest = 1;
    while (2 * longest < allK) {
        longest *= 2;
    }
    for (int64_t step = longest; step > 1; step /= 2) {
        if ((aStays && fits(allK, step, 2)) || (bStays && fits(step, allK, 2))) {
            return true;
        }
    }
    for (int64_t step = longest; step > 0; step /= 2) {
        if (fits(step, step, 2)) {
            return true;
        }
    }
    return fits(1, 1, 1);
}

// The steps and depths of OUTER_PRODUCT, which works on two neighbouring blocks across the direction of the order.
constexpr void PairBlocks(AscendC::tiling::TCubeTiling& tiling)
{
    tiling.stepM = tiling.iterateOrder == 1 ? 2 : 1;
    tiling.stepN = tiling.iterateOrder == 1 ? 1 : 2;
    tiling.stepKa = tiling.stepKb = 1;
    tiling.depthA1 = 2 * tiling.stepM;
    tiling.depthB1 = 2 * tiling.stepN;
}

}  // namespace opsim::blocks
