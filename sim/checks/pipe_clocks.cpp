// Happens-before among the pipes of one core.
#include "checks/pipe_clocks.h"

namespace opsim {
namespace {

uint64_t KeyOf(const SyncEvent& flag) { return uint64_t{flag.id} << 16 | IndexOf(flag.to) << 8 | IndexOf(flag.from); }

}  // namespace

PipeClocks::PipeClocks(uint32_t pipeCount) : pipeCount_(pipeCount)
{
    for (double& epoch : epochs_.of) {
        epoch = 1;
    }
}

inline void PipeClocks::Clock::Join(const Clock& other)
{
#pragma omp simd
    for (uint32_t pipe = 0; pipe < kMaxPipes; ++pipe) {
        of[pipe] = of[pipe] > other.of[pipe] ? of[pipe] : other.of[pipe];
    }
}

// Gives what is complete once the pipe has finished its work so far.
inline void PipeClocks::EndEpoch(Pipe pipe, Clock& complete)
{
    complete = clocks_[IndexOf(pipe)];
    complete.of[IndexOf(pipe)] = epochs_.of[IndexOf(pipe)]++;
}

inline void PipeClocks::Await(Pipe pipe, const Clock& complete)
{
    clocks_[IndexOf(pipe)].Join(complete);
    for (uint32_t other = 1; pipe == Pipe::Scalar && other < pipeCount_; ++other) {
        clocks_[other].Join(complete);
    }
}

__attribute__((noinline)) void PipeClocks::Order(Pipe from, Pipe to)
{
    Clock complete;
    EndEpoch(from, complete);
    Await(to, complete);
}

__attribute__((noinline)) void PipeClocks::OrderAll()
{
    for (Clock& clock : clocks_) {
        clock = epochs_;
    }
    for (double& epoch : epochs_.of) {
        ++epoch;
    }
}

__attribute__((noinline)) void PipeClocks::SetInNewPlace(const SyncEvent& event)
{
    flags_.emplace_back();
    Apply(event);
}

void PipeClocks::Apply(const SyncEvent& event)
{
    if (!event.IsFlag()) {
        if (event.kind == SyncEvent::Kind::Barrier) {
            Order(event.from, event.from);
        } else if (event.kind != SyncEvent::Kind::FlushCache) {
            OrderAll();
        }
        return;
    }
    // Queues wait for the flag that they set last as often as for any other, so the search starts there.
    const uint64_t key = KeyOf(event);
    Flag* const end = flags_.data() + pending_;
    Flag* flag = end;
    for (Flag* other = end; other != flags_.data();) {
        if ((--other)->key == key) {
            flag = other;
            break;
        }
    }
    if (event.kind == SyncEvent::Kind::SetFlag) {
        if (flag == flags_.data() + flags_.size()) {
            return SetInNewPlace(event);
        }
        // Setting a flag twice is a finding of its own. Keeping the later spares the author races that follow.
        pending_ += flag == end;
        flag->key = key;
        EndEpoch(event.from, flag->clock);
    } else if (flag != end) {
        Await(event.to, flag->clock);
        --pending_;
        if (flag + 1 != end) {
            *flag = end[-1];
        }
    }
}

// A later clock is a join of present ones and of epochs from the current one on, so it falls between no two of them.
uint64_t PipeClocks::LastAlike(Pipe pipe, uint64_t epoch) const
{
    uint64_t last = EpochOf(pipe);
    const auto consider = [&](const Clock& clock) {
        if (const uint64_t seen = static_cast<int64_t>(clock.of[IndexOf(pipe)]); seen >= epoch) {
            last = Min(last, seen);
        }
    };
    for (uint32_t other = 0; other < pipeCount_; ++other) {
        consider(clocks_[other]);
    }
    for (size_t index = 0; index < pending_; ++index) {
        consider(flags_[index].clock);
    }
    return last;
}

}  // namespace opsim
