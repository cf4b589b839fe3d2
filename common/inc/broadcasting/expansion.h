// A recipe as it is put together, with what it needs of the UB and of time.
#pragma once

#include "broadcasting/pattern.h"

namespace Broadcasting {

// Its tables have no places yet. Cycles are rough, from the manual's rates, and serve only to choose.
class Expansion {
public:
    explicit Expansion(uint64_t sourceBytes = 0) : bytes{sourceBytes} {}

    void Copy() { Add(Move::kCopy, bytes[0], 0, bytes[0], bytes[0], bytes[0] / kRepeatBytes); }

    void FillBlocks(uint64_t words, uint64_t wordBytes)
    {
        const uint64_t written = words * kUbBlockBytes;
        Add(Move::kFillBlocks, words, wordBytes, 0, written, written / kRepeatBytes);
    }

    // Expands so many slabs of the source, each to `pitch` bytes.
    void PickWords(const Pattern& slab, uint64_t slabs, uint64_t pitch)
    {
        const uint64_t word = slab.lengths[0] % sizeof(uint32_t) == 0 ? sizeof(uint32_t) : sizeof(uint16_t);
        const uint64_t words = slabs * pitch / word;
        const uint32_t first = terms_;
        if (slabs > 1) {
            AddTerm(pitch / word, static_cast<float>(slab.sourceBytes), true);
        }
        Add(Move::kPickWords, words, word, slabs * slab.sourceBytes, slabs * pitch, words / kWordsPickedPerCycle);
        AddTerms(slab, word, first);
    }

    void PickBlocks(const Pattern& pattern)
    {
        const uint64_t blocks = pattern.bytes / kUbBlockBytes;
        Add(Move::kPickBlocks, blocks, 0, pattern.sourceBytes, pattern.bytes, 3 * pattern.bytes / kRepeatBytes);
        AddTerms(pattern, kUbBlockBytes, terms_);
    }

    // The steps are in blocks of the source: within a row, and from one row to the next.
    void Pack(uint64_t rows, uint64_t rowBytes, uint64_t blockStep, uint64_t rowStep)
    {
        Add(Move::kPack, rows, rowBytes, 0, rows * rowBytes, 2 * rows * Schedule::CeilDiv(rowBytes, kRepeatBytes));
        Last().blockStep = static_cast<uint16_t>(blockStep);
        Last().rowStep = static_cast<uint16_t>(rowStep);
    }

    void Transpose(Move move, uint64_t allBytes)
    {
        const uint64_t laneBytes = allBytes / kLanes;
        const uint64_t lanesInABank = uint64_t{1} << __builtin_ctzll(laneBytes / kUbBlockBytes | kLanes);
        Add(move, 0, laneBytes, allBytes, allBytes,
            Schedule::Max(lanesInABank, 2) * allBytes / kRepeatBytes + kListCycles);
    }

    Recipe recipe{};
    uint64_t bytes[kMostSteps + 1] = {};  // of the source, and of each step's result. Steps may run past a tile's end
    uint64_t mostBytes = 0;
    uint64_t cycles = 0;       // for each expansion
    uint64_t tableCycles = 0;  // and once

private:
    static constexpr uint64_t kStartCycles = 23;
    static constexpr uint64_t kListCycles = 64;       // to list the blocks of a transposition
    static constexpr uint64_t kCountingCycles = 200;  // to number the entries of a table
    static constexpr uint64_t kWordsPickedPerCycle = 5;
    static constexpr uint64_t kTermEntriesPerCycle = 12;

    Step& Last() { return recipe.steps[recipe.stepCount - 1]; }

    void AddTerm(uint64_t period, float weight, bool wraps)
    {
        const auto real = static_cast<float>(period);
        recipe.terms[terms_++] = {1.0F / real, weight, wraps ? -real : 0.0F};
    }

    // An axis that repeats takes back the distance that the axes inside it have run.
    void AddTerms(const Pattern& pattern, uint64_t unit, uint32_t first)
    {
        uint64_t period = 1, covered = unit;
        for (uint32_t axis = 0; axis < pattern.rank; ++axis) {
            const uint64_t length = axis == 0 ? pattern.lengths[0] / unit : pattern.lengths[axis];
            // Where a run is one unit, its term and the next cancel.
            if (axis > 1 || pattern.lengths[0] != unit) {
                AddTerm(period, static_cast<float>(covered) * (Pattern::Repeats(axis) ? -1.0F : 1.0F), false);
            }
            period *= length;
            covered *= Pattern::Repeats(axis) ? 1 : length;
        }
        Last().terms = static_cast<uint16_t>(terms_ - first);
        tableCycles +=
            kCountingCycles + (terms_ - first + 1) * (Last().count / kTermEntriesPerCycle + 3 * kStartCycles);
    }

    void Add(Move move, uint64_t count, uint64_t size, uint64_t read, uint64_t written, uint64_t stepCycles)
    {
        bytes[recipe.stepCount] = Schedule::Max(bytes[recipe.stepCount], read);
        recipe.steps[recipe.stepCount++] = {move, 0, static_cast<uint32_t>(count), static_cast<uint32_t>(size), 0,
                                            0,    0};
        bytes[recipe.stepCount] = written;
        mostBytes = Schedule::Max(mostBytes, written);
        cycles += kStartCycles + stepCycles;
    }

    uint32_t terms_ = 0;
};

}  // namespace Broadcasting
