// What one core has done to global memory, for the check of races between cores.
#pragma once

#include "checks/core_clocks.h"
#include "checks/deferred_reads.h"
#include "checks/scalar_cache.h"

namespace opsim::core_races {

enum Use : uint8_t {
    kRead,
    kPoll,     // ReadGmByPassDCache
    kRefetch,  // GetValue straight after a flush of its line; a plain read, unless the core has spun on such
    kWrite,
    kSignal,     // WriteGmByPassDCache
    kClear,      // zeros, which every core writes before a software SyncAll, or before all accumulate
    kAtomic,     // accumulation
    kExchange,   // an atomic by which SIMT threads hand something over, and which others may be watching
    kStore,      // into the scalar cache
    kUnflushed,  // a store that was still in the cache when the core sent a signal. It lasts until its flush
    kDirtyLine,  // the whole line around either
};

constexpr bool Writes(Use use) { return use >= kWrite && use <= kStore; }

// A mark's tag has the epoch of the access on its pipe, and the stage in which it was issued.
constexpr uint32_t kNeverComplete = UINT32_MAX;
constexpr uint64_t TagOf(uint32_t epoch, uint32_t stage) { return uint64_t{epoch} << 32 | stage; }
constexpr uint32_t EpochIn(uint64_t tag) { return tag >> 32; }
constexpr uint32_t StageIn(uint64_t tag) { return static_cast<uint32_t>(tag); }

constexpr Range kNoHull = {UINT64_MAX, 0};
constexpr Range Hull(Range a, Range b) { return {Min(a.begin, b.begin), Max(a.end, b.end)}; }

// The last access of one use by one pipe to each byte of a region. Whatever is unordered with an earlier access, and
// does not precede it, is unordered with the last too.
struct Track {
    Track(uint16_t ofRegion, Use ofUse, Pipe onPipe) : region(ofRegion), use(ofUse), pipe(onPipe) {}

    void Expand() { deferred.MoveTo(pieces); }

    uint16_t region;
    Use use;
    Pipe pipe;
    uint32_t lastEpoch = 0;
    Range hull = kNoHull;
    CoreOrder::PipeClock knownToPipe;
    RangeMap pieces;
    DeferredReads deferred;
    size_t tidyAt = 64;
};

struct Tracks {
    Track& For(uint16_t region, Use use, Pipe pipe, const CoreOrder::PipeClock& knownToPipe = {})
    {
        for (auto track = all.rbegin(); track != all.rend(); ++track) {
            if ((*track)->region == region && (*track)->use == use && (*track)->pipe == pipe &&
                (*track)->knownToPipe == knownToPipe) {
                return **track;
            }
        }
        all.push_back(std::make_unique<Track>(region, use, pipe));
        all.back()->knownToPipe = knownToPipe;
        return *all.back();
    }

    std::vector<std::unique_ptr<Track>> all;
};

// Cores may also take turns by hand, through signals and polls in memory, each of which ends a stage. What precedes a
// core's last signal is taken to come before what follows another's first poll since the last SyncAll.
struct Handshakes {
    static constexpr uint32_t kSpinningRefetches = 8;

    // Through the scalar cache, a flush of a store is the signal and a refetch the poll. A kernel that lacks a SyncAll
    // does just the same, so they count only for a core that was seen to wait.
    bool HasSpun() const { return idleRefetches >= kSpinningRefetches; }

    uint32_t lastSignalStage = 0;
    uint32_t firstPollStage = UINT32_MAX;
    uint32_t lastFlushStage = 0;
    uint32_t firstRefetchStage = UINT32_MAX;
    uint32_t idleRefetches = 0;  // of bytes that it has refetched before, with no other access between
};

struct CoreLog {
    CoreOrder order;
    Handshakes handshakes;
    ScalarCache cache;
    Tracks round;
    bool hasEnded = false;

    // Of earlier rounds.
    Tracks past;
    Range pastHull = kNoHull;
    Epochs pastEpochs = {};
};

// The observer that keeps the log.
std::unique_ptr<CoreObserver> KeepLog(Core& core, const WritableMemory& writable, const SentSignals& sent,
                                      CoreLog& log);

}  // namespace opsim::core_races
