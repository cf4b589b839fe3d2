// What the tiler and the loop of a broadcasting operator agree on. Compiled for the host and for the kernel.
#pragma once

#include "lanes/types.h"
#include "schedule/sizes.h"

namespace Broadcasting {

constexpr uint32_t kMaxRank = 8;
constexpr uint32_t kQueueBuffers = 2;
// The vector unit addresses the UB in blocks, and works on a repeat at a time.
constexpr uint32_t kUbBlockBytes = 32;
constexpr uint32_t kRepeatBytes = 256;
constexpr uint32_t kMostRepeats = 255;
// A formula's count is a multiple of this: whole repeats of every computed type.
constexpr uint32_t kCountStep = 128;
// A transposition deals a tile to so many lanes of 16 bits.
constexpr uint32_t kLanes = 16;
// Tables are computed so many entries at a time.
constexpr uint32_t kTablePiece = 2048;

template <typename Buffers>
struct TilingData;

// The tensors and the temporaries of an operator. The tiler budgets the UB from this one declaration.
template <uint32_t kInputCount, uint32_t kScratchCount, Lanes::Widening kWideningUsed = Lanes::kForArithmetic,
          uint32_t kOutputCount = 1>
struct Buffers {
    static constexpr uint32_t kInputs = kInputCount;
    static constexpr uint32_t kOutputs = kOutputCount;
    static constexpr uint32_t kTensors = kInputs + kOutputs;
    // Tiles of the widest computed type that Compute may use as it likes.
    static constexpr uint32_t kScratch = kScratchCount;
    static constexpr Lanes::Widening kWidening = kWideningUsed;
    using TilingData = Broadcasting::TilingData<Buffers>;
};

enum class Move : uint16_t {
    kCopy,          // `count` bytes as they are
    kPickWords,     // `count` words of `bytes` each, from where the table says
    kPickBlocks,    // `count` blocks, from where the table says
    kFillBlocks,    // each of `count` words of `bytes` fills a block
    kPack,          // `count` rows of `bytes`, which begin with blocks, come to lie end to end
    kInterleave,    // kLanes runs of `bytes` become blocks that hold 16 bits of each
    kDeinterleave,  // and back
};

struct Step {
    Move move;
    uint16_t terms;  // of its table, which follow those of the steps before it
    uint32_t count;
    uint32_t bytes;
    uint32_t tableAt;
    uint16_t blockStep;  // where kPack finds a row's next block, and the next row
    uint16_t rowStep;
};

constexpr bool HasTable(const Step& step) { return step.move == Move::kPickWords || step.move == Move::kPickBlocks; }

// Entry i of a table is the sum of weight * floor(i / period) over its terms.
struct Term {
    float inversePeriod;
    float weight;
    float wrap;  // 0, or minus the period: later terms then see only the remainder of i
};

constexpr uint32_t kMostSteps = 3;

// How the piece of an input that a tile needs is expanded to that tile, inside the UB.
struct Recipe {
    uint32_t stepCount;
    Step steps[kMostSteps];
    Term terms[kMaxRank + 4];
};

// Every other input lies a repeat further on, wherever it is. Two of them are then read from different banks.
constexpr uint32_t SkewOf(uint32_t input) { return input % 2 * kRepeatBytes; }

// Places whose names end in "At" are bytes into a queue's buffer, or into the buffer of tiles.
struct TensorPlan {
    uint32_t elements;      // that a tile copies
    uint32_t lastElements;  // in the last tile along the axis that is cut
    uint32_t queueAt;
    uint32_t tileAt;  // where it is widened or expanded to; for an output, narrowed from
};

struct InputPlan {
    uint16_t held;  // the same piece serves several tiles in a row
    uint16_t bypassL2;
    uint32_t copyAt;  // where the formula gets a copy of what is held
    Recipe recipe;
};

// The tiles are numbered by nested loops, innermost first, and each core takes a run of those numbers.
template <typename Buffers>
struct TilingData {
    uint64_t smallCoreTiles;
    uint32_t bigCores;  // the first cores, which take one tile more
    uint16_t loops;
    uint16_t cutLoop;  // the loop along the axis that is cut
    uint64_t counts[kMaxRank];
    uint64_t strides[Buffers::kInputs + 1][kMaxRank];  // in elements: of each input, then of the outputs
    uint32_t inQueueBytes;
    uint32_t outQueueBytes;
    uint32_t stageAt[2];  // for what lies between two steps of a recipe
    uint32_t tilesBytes;
    uint32_t maskAt;
    uint32_t workAt;
    uint32_t scratchAt;
    uint32_t scratchPitch;
    TensorPlan tensors[Buffers::kTensors];
    InputPlan inputs[Buffers::kInputs];
};

}  // namespace Broadcasting
