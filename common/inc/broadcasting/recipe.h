// Choosing the instructions that expand a piece of an input to a flat tile.
//
// Picking single words is five to ten times slower than moving blocks, so as little as possible is done that way.
#pragma once

#include "broadcasting/expansion.h"

namespace Broadcasting {

// So many expansions are taken to share the cost of a table.
constexpr uint64_t kUsesOfATable = 2;

// How many runs of so many bytes make a multiple of `step`, a power of two.
inline uint64_t RunsToAlign(uint64_t bytes, uint64_t step = kUbBlockBytes)
{
    return step >> __builtin_ctzll(bytes | step);
}

// Gives each of `count` slabs of the source blocks of its own, in which it is expanded.
inline void Sow(Expansion& expansion, const Pattern& seed, uint64_t count)
{
    const uint64_t pitch = Schedule::RoundUp(seed.bytes, kUbBlockBytes);
    if (seed.bytes == kUbBlockBytes && seed.rank == 2 && seed.sourceBytes <= sizeof(uint32_t)) {
        expansion.FillBlocks(count, seed.sourceBytes);
    } else if (seed.rank > 1 || (count > 1 && pitch != seed.bytes)) {
        expansion.PickWords(seed, count, pitch);
    }
}

// A seed is the axes inside `axis`, which repeats, with so many `copies` along it. Seeds are repeated block by block,
// and the gaps that this leaves after each row are closed.
inline Expansion FromSeeds(const Pattern& pattern, uint32_t axis, uint64_t copies)
{
    Pattern seed(pattern.lengths[0]);
    seed.Append(pattern, 1, axis);
    const uint64_t length = pattern.lengths[axis], seedsInLine = Schedule::CeilDiv(length, copies);
    const uint64_t lineBytes = seed.bytes * length;
    seed.Append(copies, true);
    const uint64_t pitch = Schedule::RoundUp(seed.bytes, kUbBlockBytes);
    Expansion expansion(pattern.sourceBytes);
    Sow(expansion, seed, pattern.sourceBytes / seed.sourceBytes);

    // Packing can itself repeat one block, or one seed.
    const bool oneBlock = seed.bytes == kUbBlockBytes, oneSeed = axis + 1 == pattern.rank;
    Pattern blocks(pitch);
    blocks.Append(oneBlock || oneSeed ? 1 : seedsInLine, true);
    blocks.Append(pattern, axis + 1, pattern.rank);
    if (blocks.rank > 1) {
        expansion.PickBlocks(blocks);
    }
    if (oneBlock) {
        expansion.Pack(pattern.bytes / lineBytes, lineBytes, 0, 1);
    } else if (oneSeed) {
        expansion.Pack(seedsInLine, seed.bytes, 1, 0);
    } else if (blocks.bytes != pattern.bytes) {
        const uint64_t rowBytes = copies == 1 ? seed.bytes : lineBytes;
        expansion.Pack(pattern.bytes / rowBytes, rowBytes, 1, (copies == 1 ? 1 : seedsInLine) * pitch / kUbBlockBytes);
    }
    return expansion;
}

// The outermost axis, which runs, is dealt to lanes that all have one pattern. Interleaved, each word is a block.
inline Expansion InLanes(const Pattern& pattern)
{
    const uint64_t slabs = pattern.lengths[pattern.rank - 1];
    Pattern all(pattern.lengths[0] * kLanes);
    all.Append(pattern, 1, pattern.rank - 1);
    // Lanes that are an odd number of blocks apart lie in different banks.
    const uint64_t aligned = RunsToAlign(pattern.sourceBytes / slabs);
    all.Append((Schedule::CeilDiv(slabs, kLanes * aligned) | 1) * aligned, false);
    Expansion expansion(pattern.sourceBytes);
    expansion.Transpose(Move::kInterleave, all.sourceBytes);
    expansion.PickBlocks(all);
    expansion.Transpose(Move::kDeinterleave, all.bytes);
    return expansion;
}

// Of the ways that padding does not blow up.
inline void KeepCheaper(Expansion& best, const Expansion& other, uint64_t tileBytes)
{
    const uint64_t room = Schedule::Min(2 * tileBytes + kRepeatBytes, kMostRepeats * kRepeatBytes);
    const bool fits = other.mostBytes <= room;
    if (fits && other.cycles * kUsesOfATable + other.tableCycles < best.cycles * kUsesOfATable + best.tableCycles) {
        best = other;
    }
}

inline Expansion Cheapest(const Pattern& pattern)
{
    Expansion best(pattern.sourceBytes);
    Sow(best, pattern, 1);
    uint64_t insideBytes = 1;
    for (uint32_t axis = 1; axis < pattern.rank; axis += 2) {
        insideBytes *= pattern.lengths[axis - 1];
        KeepCheaper(best, FromSeeds(pattern, axis, 1), pattern.bytes);
        KeepCheaper(best, FromSeeds(pattern, axis, RunsToAlign(insideBytes)), pattern.bytes);
        insideBytes *= pattern.lengths[axis];
    }
    if (pattern.rank > 1 && !Pattern::Repeats(pattern.rank - 1)) {
        KeepCheaper(best, InLanes(pattern), pattern.bytes);
    }
    return best;
}

}  // namespace Broadcasting
