// Happens-before among the pipes of one core.
//
// A pipe's work is cut into epochs, a new one after each flag that it sets and each barrier. A pipe's clock holds,
// for every pipe and for itself too, the latest epoch sure to be complete before its next instruction starts. The
// scalar pipe issues all instructions, so whatever it has waited for, all have.
#pragma once

#include <array>
#include <utility>
#include <vector>

#include "checks/ranges.h"
#include "core/observer.h"

namespace opsim {

// By pipe, the latest epoch that is complete.
using Epochs = std::array<uint32_t, kMaxPipes>;

class PipeClocks {
public:
    explicit PipeClocks(const CoreKind& kind);

    uint64_t EpochOf(Pipe pipe) const { return static_cast<int64_t>(epochs_.of[IndexOf(pipe)]); }

    // The latest epoch of `earlier` that is complete when an instruction issued now starts on `pipe`.
    uint64_t Complete(Pipe earlier, Pipe pipe) const
    {
        return static_cast<int64_t>(clocks_[IndexOf(pipe)].of[IndexOf(earlier)]);
    }

    void Apply(const SyncEvent& event);

    // As a flag set and waited for at once; with one pipe twice, a barrier.
    void Order(Pipe from, Pipe to);

    // The two ends of an order that leads through other cores: what is complete once the pipe has done its work so far,
    // and a pipe's wait for that.
    Epochs Export(Pipe from);
    void Import(Pipe to, const Epochs& complete);

    // The last epoch that no clock, now or later, can tell from the given one.
    uint64_t LastAlike(Pipe pipe, uint64_t epoch) const;

private:
    // Doubles count exactly to 2^53, and every host can take their maximum in vector code.
    struct alignas(16) Clock {
        double of[kMaxPipes];
        void Join(const Clock& other);
    };
    struct Flag {
        Clock clock;
        bool isSet;
    };

    void EndEpoch(Pipe pipe, Clock& complete);
    void Await(Pipe pipe, const Clock& complete);
    void Apply(const SyncEvent& event, Flag& flag);
    void ApplyToAnyFlag(const SyncEvent& event);
    void OrderAll();

    uint32_t pipeCount_;
    uint32_t firstQueueId_;
    Clock epochs_ = {};
    Clock clocks_[kMaxPipes] = {};
    std::vector<Flag> queueFlags_;                     // by buffer, which has one at a time
    std::vector<std::pair<uint32_t, Flag>> ownFlags_;  // the kernel's, by pipes and id
    std::vector<uint32_t> exported_[kMaxPipes];        // in order
};

}  // namespace opsim
