// What a replay is given. scripts/opsmath/timing/records.py has the same layouts. Times are in µs.
#pragma once

#include <cstdint>

namespace opsim::timing {

// sim/chips/a2.yaml gives the meaning and the source of each.
struct Figures {
    double clockMhz;
    double systemCounterMhz;
    double l2Bytes;
    double cacheLineBytes;
    double syncAllUs;
    double issueCycles;
    double scalarAccessCycles;
    double operationCycles;
    double divisionCycles;
    double includedOperations;
    double vectorStartCycles;
    double bankGroups;
    double bankSpanBytes;
    double readWriteConflictCycles;
    double coreReadGbS;
    double coreWriteGbS;
    double hbmReadLatencyUs;
    double l2ReadLatencyUs;
    double writeLatencyUs;
    double hbmPeakGbS;
    double hbmEfficiency;
    double l2ReadGbS;
    double l2WriteGbS;
    double halfRateCopies;
    double absorbedWriteCost;
    double writeBackCost;
    double l2KeepsAll;
    double l2KeepsNone;
    double lineBytes;
    double minCopyBytes;
    double misalignedBurstBytes;
};

// The faults that a replay can take out of a kernel. docs/timing-model.md says how each is.
enum class Mend : uint32_t {
    SingleBuffers,
    Barriers,
    NeedlessWaits,
    ScalarWaits,
    Meetings,
    SmallCopies,
    Misalignment,
    Rereads,
    BankConflicts,
    ShortVectors,
    ScalarWork,
};
constexpr uint32_t kMends = 1 + static_cast<uint32_t>(Mend::ScalarWork);

struct PipePlan {
    double bytesPerCycle;  // of a copy between two memories of the core; 0 for the vector pipe
    uint64_t stage;        // data flows from the lower to the higher: in, work, out
};

struct BlockPlan {
    double start;     // if its core is free by then
    double starting;  // the time for fetching its code
    double cores;     // that share its work: 1, but for a mend of the balance
    uint64_t firstChunk;
    uint64_t meetings;
    uint64_t autoSync;  // the scalar unit waits for the pipes that used a buffer
};

struct RegionPlan {
    enum class Caching : uint64_t { AsTraced, BypassReads, Always };
    int64_t address;
    int64_t bytes;
    uint64_t alias;  // the first region with this address
    Caching caching;
};

struct Plan {
    bool Has(Mend mend) const { return (mends >> static_cast<uint32_t>(mend) & 1) != 0; }

    Figures figures;
    double footprint;  // the bytes of global memory that pass through L2, each counted once
    const PipePlan* pipes;
    const BlockPlan* blocks;
    const RegionPlan* regions;
    uint64_t pipeCount;
    uint64_t blockCount;
    uint64_t regionCount;
    uint64_t siteCount;  // one more site stands for the start of the kernel
    uint64_t copyCount;
    uint64_t coreCount;
    uint64_t vectorPipe;
    uint64_t file;  // of the trace
    uint64_t warm;
    uint64_t mends;        // a bit for each
    uint64_t stride;       // one chunk of the trace in so many is replayed
    uint64_t barsPerSpan;  // 0 for no spans
};

}  // namespace opsim::timing
