// Happens-before between cores.
//
// A signal carries the epochs of its sender's pipes that are complete when it leaves, and all that its sender has
// received. The scalar pipe counts in stages, which each signal ends.
#pragma once

#include <map>

#include "checks/check.h"
#include "checks/pipe_clocks.h"

namespace opsim {

// For some cores, the work that is known to be complete.
class CoreClock {
public:
    const Epochs& Of(uint32_t core) const;
    void Join(uint32_t core, const Epochs& complete);
    void Join(const CoreClock& other);

private:
    struct Entry {
        uint32_t core;
        Epochs complete;
    };
    std::vector<Entry> entries_;  // by core
};

inline void Join(Epochs& own, const Epochs& other)
{
    for (uint32_t pipe = 0; pipe < kMaxPipes; ++pipe) {
        own[pipe] = std::max(own[pipe], other[pipe]);
    }
}

// A signal of an earlier round that some core may still receive.
struct SentSignal {
    CoreClock clock;
    CallSite at;
    uint32_t receivers;
};
using SentSignals = std::map<uint64_t, SentSignal>;

// Where one core stands against the others.
class CoreOrder {
public:
    using PipeClock = std::shared_ptr<const CoreClock>;

    uint32_t stage() const { return stage_; }
    uint32_t NextStage() { return ++stage_; }

    void Send(const SyncEvent& event, PipeClocks& pipes);
    // Also tells the pipes what they have thereby waited for, and reports a flag whose sets may come too early.
    void Receive(Core& core, const SyncEvent& event, PipeClocks& pipes, const SentSignals& sent);

    // What all pipes have waited for. It stays the same throughout a round.
    const CoreClock& known() const { return known_; }
    // What one has waited for besides, where a wait holds up a single pipe. Mostly null.
    const PipeClock& KnownTo(Pipe pipe, const PipeClocks& pipes)
    {
        return single_ != nullptr ? CatchUp(pipe, pipes) : kNothing;
    }

    void EndRound(uint32_t core, SentSignals& sent);

private:
    // A flag's counter goes no higher.
    static constexpr uint32_t kMostSets = 15;
    static inline const PipeClock kNothing;

    struct Outgoing {
        uint64_t id;
        CallSite at;
        uint32_t receivers;
        Epochs complete;
        PipeClock knownToPipe;
    };
    struct FlagWaits {
        uint64_t count;
        uint32_t stages[kMostSets];  // of the latest, in a ring
        uint8_t mode;
        CallSite at;
        bool isReported;
    };
    struct SinglePipeWaits {
        struct Wait {
            uint64_t epoch;
            CoreClock clock;
        };
        std::vector<Wait> of[kMaxPipes];
        size_t passed[kMaxPipes][kMaxPipes];  // by the pipe that comes after them, then by the one that waited
        PipeClock known[kMaxPipes];
    };

    const PipeClock& CatchUp(Pipe pipe, const PipeClocks& pipes);
    void CountWait(Core& core, const SyncEvent& event, const SentSignal& set);

    uint32_t stage_ = 1;
    CoreClock known_;
    std::vector<Outgoing> outgoing_;    // in this round
    std::optional<uint64_t> received_;  // likewise
    std::vector<FlagWaits> flags_;      // by id
    std::unique_ptr<SinglePipeWaits> single_;
};

}  // namespace opsim
