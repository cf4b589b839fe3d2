// y = 3x, with the fault that the attribute `fault` names planted in it. The tests read the names from here.
#pragma once

#include <cstdint>

enum class Fault : int64_t {
    None,
    BytesAsElements,
    ScratchOverBudget,
    LengthIgnoresStart,
    FixedLengthRead,
    RoundedUpWrite,
    NoEvent,
    FlagOnWrongPipe,
    QueueForTwoPipes,
    UnorderedStores,
    NegativeAxis,
    NarrowsUpward,
    IntegersThroughFloat,
    LargeQuotients,
    DropsFullTile,
    DropsOneElement,
    EmptyLeftover,
    Count32,
    Offset32,
    IgnoredTileSearch,
    RefusesEmpty,
    RefusesRank0,
    NoWorkspaceForRank0,
    WritesInput,
    TilingCrashes,
    TilingHangs,
    KernelCrashes,
    KeepsState,
    KernelAborts,
    RawWritePastEnd,
};

struct TripleTilingData {
    uint64_t total;
    uint64_t perCore;
    uint64_t tile;
    Fault fault;
};

// Not a power of two, so that no size is a boundary by luck.
constexpr uint64_t kTripleTile = 1696;
