// Happens-before among the pipes of one core.
//
// A pipe's work is cut into epochs, a new one after each flag that it sets and each barrier. A pipe's clock holds,
// for every pipe and for itself too, the latest epoch sure to be complete before its next instruction starts.
#pragma once

#include <vector>

#include "checks/ranges.h"
#include "core/observer.h"

namespace opsim {

class PipeClocks {
public:
    explicit PipeClocks(uint32_t pipeCount);

    uint64_t EpochOf(Pipe pipe) const { return epochs_.of[IndexOf(pipe)]; }

    // The latest epoch of `earlier` that is complete when an instruction issued now starts on `pipe`. The scalar pipe
    // issues all instructions, so whatever it has waited for, all have.
    uint64_t Complete(Pipe earlier, Pipe pipe) const
    {
        return Max(clocks_[IndexOf(pipe)].of[IndexOf(earlier)], clocks_[IndexOf(Pipe::Scalar)].of[IndexOf(earlier)]);
    }

    void Apply(const SyncEvent& event);

    // As a flag set and waited for at once; with one pipe twice, a barrier.
    void Order(Pipe from, Pipe to);

    // The last epoch that no clock, now or later, can tell from the given one.
    uint64_t LastAlike(Pipe pipe, uint64_t epoch) const;

private:
    struct Clock {
        uint64_t of[kMaxPipes];
    };
    struct Flag {
        Pipe from;
        Pipe to;
        uint32_t id;
        Clock clock;
    };

    void Join(Clock& clock, const Clock& other) const;
    Clock EndEpoch(Pipe pipe);
    Flag* Pending(const SyncEvent& event);

    uint32_t pipeCount_;
    Clock epochs_ = {};
    Clock clocks_[kMaxPipes] = {};
    std::vector<Flag> pending_;
};

}  // namespace opsim
