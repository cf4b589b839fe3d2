// Happens-before among the pipes of one core.
#include "checks/pipe_clocks.h"

namespace opsim {

PipeClocks::PipeClocks(uint32_t pipeCount) : pipeCount_(pipeCount)
{
    for (uint64_t& epoch : epochs_.of) {
        epoch = 1;
    }
}

void PipeClocks::Join(Clock& clock, const Clock& other) const
{
    for (uint32_t pipe = 0; pipe < pipeCount_; ++pipe) {
        clock.of[pipe] = Max(clock.of[pipe], other.of[pipe]);
    }
}

// Returns what is complete once the pipe has finished its work so far.
PipeClocks::Clock PipeClocks::EndEpoch(Pipe pipe)
{
    Clock clock = clocks_[IndexOf(pipe)];
    Join(clock, clocks_[IndexOf(Pipe::Scalar)]);
    clock.of[IndexOf(pipe)] = epochs_.of[IndexOf(pipe)]++;
    return clock;
}

void PipeClocks::Order(Pipe from, Pipe to) { Join(clocks_[IndexOf(to)], EndEpoch(from)); }

PipeClocks::Flag* PipeClocks::Pending(const SyncEvent& event)
{
    for (Flag& flag : pending_) {
        if (flag.id == event.id && flag.from == event.from && flag.to == event.to) {
            return &flag;
        }
    }
    return nullptr;
}

void PipeClocks::Apply(const SyncEvent& event)
{
    switch (event.kind) {
        case SyncEvent::Kind::SetFlag:
            // Setting a flag twice is a finding of its own. Keeping the later spares the author races that follow.
            if (Flag* flag = Pending(event)) {
                flag->clock = EndEpoch(event.from);
            } else {
                pending_.push_back({event.from, event.to, event.id, EndEpoch(event.from)});
            }
            break;
        case SyncEvent::Kind::WaitFlag:
            if (Flag* flag = Pending(event)) {
                Join(clocks_[IndexOf(event.to)], flag->clock);
                *flag = pending_.back();
                pending_.pop_back();
            }
            break;
        case SyncEvent::Kind::Barrier: Order(event.from, event.from); break;
        case SyncEvent::Kind::FlushCache: break;
        default:
            for (Clock& clock : clocks_) {
                clock = epochs_;
            }
            for (uint64_t& epoch : epochs_.of) {
                ++epoch;
            }
    }
}

// A later clock is a join of present ones and of epochs from the current one on, so it falls between no two of them.
uint64_t PipeClocks::LastAlike(Pipe pipe, uint64_t epoch) const
{
    uint64_t last = EpochOf(pipe);
    const auto consider = [&](const Clock& clock) {
        if (clock.of[IndexOf(pipe)] >= epoch) {
            last = Min(last, clock.of[IndexOf(pipe)]);
        }
    };
    for (const Clock& clock : clocks_) {
        consider(clock);
    }
    for (const Flag& flag : pending_) {
        consider(flag.clock);
    }
    return last;
}

}  // namespace opsim
