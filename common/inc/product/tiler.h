// Choosing the tile of a matrix product.
#pragma once

#include <algorithm>

#include "product/layout.h"
#include "schedule/platform.h"

namespace Product {

using Schedule::CeilDiv;
using Schedule::Min;
using Schedule::RoundUp;

// Rough rates of one cube core, which only have to rank the tiles.
constexpr double kHalfProductsPerCycle = 4096;
constexpr double kFloatProductsPerCycle = 1024;
constexpr double kBytesPerCycle = 100;
constexpr double kCyclesPerTile = 300;
constexpr uint32_t kL1Bytes = 512 * 1024;
constexpr uint32_t kPanelBytes = 512;  // of a row along K; shorter ones waste the bandwidth
constexpr uint64_t kMostBufferElements = 8192;

struct Plan {
    uint32_t cores;
    TilingData data;
};

inline uint64_t TileCount(const TilingData& data)
{
    return CeilDiv(data.m, data.tileRows) * CeilDiv(data.n, data.tileColumns);
}

// A large tile loads the least for each product, and small ones keep more cores busy.
inline double Cycles(const TilingData& data, uint32_t elementBytes, uint32_t cores)
{
    const double area = data.tileRows * data.tileColumns;
    const double multiplying = area / (elementBytes == sizeof(float) ? kFloatProductsPerCycle : kHalfProductsPerCycle);
    const double loading = (data.tileRows + data.tileColumns) * elementBytes / kBytesPerCycle;
    const double tile = data.k * std::max(multiplying, loading) + area * elementBytes / kBytesPerCycle + kCyclesPerTile;
    return CeilDiv(TileCount(data), cores) * tile;
}

// A copy pays for each row. So where a factor's rows lie along K, its panel is twice as deep if L1 has the room.
inline void ChoosePanels(TilingData& data, uint32_t elementBytes)
{
    const uint32_t depth = kPanelBytes / elementBytes;
    const uint32_t biasDepth = data.hasBias != 0 ? kFractal : 0;
    const auto fits = [&](uint32_t depthA, uint32_t depthB) {
        return kSlots * elementBytes * (data.tileRows * depthA + data.tileColumns * (depthB + biasDepth)) <= kL1Bytes;
    };
    data.panelDepthA = data.transposeA == 0 && fits(2 * depth, depth) ? 2 * depth : depth;
    data.panelDepthB = data.transposeB != 0 && fits(data.panelDepthA, 2 * depth) ? 2 * depth : depth;
}

// `problem` has everything but the tile and the panels.
inline Plan Split(TilingData problem, uint32_t elementBytes, uint32_t cores)
{
    Plan best{};
    double fewestCycles = 0;
    // Of two that are as good the first wins, whose rows are the longer.
    for (uint32_t columns = kLongestSide; columns >= kFractal; columns /= 2) {
        problem.tileColumns = Min(columns, RoundUp(Schedule::Max(problem.n, 1), kFractal));
        for (uint32_t rows = Min(kLongestSide, kTileElements / columns); rows >= kFractal; rows /= 2) {
            problem.tileRows = Min(rows, RoundUp(Schedule::Max(problem.m, 1), kFractal));
            const double cycles = Cycles(problem, elementBytes, cores);
            if (best.cores == 0 || cycles < fewestCycles) {
                fewestCycles = cycles;
                best = {static_cast<uint32_t>(std::clamp<uint64_t>(TileCount(problem), 1, cores)), problem};
            }
        }
    }
    ChoosePanels(best.data, elementBytes);
    return best;
}

// 0 if not even one row fits.
template <typename Buffers>
constexpr uint32_t BufferElements(uint32_t elementBytes, uint64_t usableBytes)
{
    const uint64_t widenedBytes = elementBytes == sizeof(float) ? 0 : sizeof(float);
    const uint64_t bytesEach = (kSlots + Buffers::kScratch) * sizeof(float) +
                               (Buffers::kMatrices + 1) * (kSlots * elementBytes + widenedBytes);
    return Schedule::RoundDown(Min(usableBytes / bytesEach, kMostBufferElements), kLongestSide);
}

}  // namespace Product
