// Happens-before among the pipes of one core.
#include "checks/pipe_clocks.h"

namespace opsim {

PipeClocks::PipeClocks(const CoreKind& kind) : pipeCount_(kind.pipeCount), firstQueueId_(kind.eventIds)
{
    for (double& epoch : epochs_.of) {
        epoch = 1;
    }
}

inline void PipeClocks::Clock::Join(const Clock& other)
{
    using Pair = double __attribute__((vector_size(16), may_alias));
#pragma GCC unroll 4
    for (uint32_t pipe = 0; pipe < kMaxPipes; pipe += 2) {
        Pair& own = reinterpret_cast<Pair&>(of[pipe]);
        const Pair given = reinterpret_cast<const Pair&>(other.of[pipe]);
        own = own > given ? own : given;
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

inline void PipeClocks::Apply(const SyncEvent& event, Flag& flag)
{
    // Setting a flag twice is a finding of its own. Keeping the later spares the author races that follow.
    if (event.kind == SyncEvent::Kind::SetFlag) {
        flag.isSet = true;
        EndEpoch(event.from, flag.clock);
    } else if (std::exchange(flag.isSet, false)) {
        Await(event.to, flag.clock);
    }
}

__attribute__((noinline)) void PipeClocks::ApplyToAnyFlag(const SyncEvent& event)
{
    const bool isMutex = event.id >= kFirstMutexFlag;
    if (event.id >= firstQueueId_ && !isMutex) {
        queueFlags_.resize(Max(queueFlags_.size(), event.id - firstQueueId_ + 1));
        return Apply(event, queueFlags_[event.id - firstQueueId_]);
    }
    const uint32_t pipes = isMutex ? 0 : IndexOf(event.from) * kMaxPipes + IndexOf(event.to);
    const uint32_t key = event.id * kMaxPipes * kMaxPipes + pipes;
    for (auto& [known, flag] : ownFlags_) {
        if (known == key) {
            return Apply(event, flag);
        }
    }
    Apply(event, ownFlags_.emplace_back(key, Flag{}).second);
}

void PipeClocks::Apply(const SyncEvent& event)
{
    if (event.IsFlag()) {
        const uint32_t buffer = event.id - firstQueueId_;
        buffer < queueFlags_.size() ? Apply(event, queueFlags_[buffer]) : ApplyToAnyFlag(event);
    } else if (event.kind == SyncEvent::Kind::Barrier) {
        Order(event.from, event.from);
    } else if (event.kind == SyncEvent::Kind::BarrierAll || event.kind == SyncEvent::Kind::MeetCores) {
        OrderAll();
    }
}

Epochs PipeClocks::Export(Pipe from)
{
    Clock clock;
    EndEpoch(from, clock);
    Epochs complete = {};
    for (uint32_t pipe = 0; pipe < pipeCount_; ++pipe) {
        complete[pipe] = static_cast<uint32_t>(static_cast<int64_t>(clock.of[pipe]));
        std::vector<uint32_t>& known = exported_[pipe];
        const auto place = std::lower_bound(known.begin(), known.end(), complete[pipe]);
        if (place == known.end() || *place != complete[pipe]) {
            known.insert(place, complete[pipe]);
        }
    }
    return complete;
}

// The scalar pipe has done its own work by the time that it issues the wait.
void PipeClocks::Import(Pipe to, const Epochs& complete)
{
    Clock clock = {};
    std::copy(complete.begin() + 1, complete.end(), clock.of + 1);
    Await(to, clock);
    Order(Pipe::Scalar, to);
}

// A later clock is a join of present and exported ones and of epochs from the current one on, so it falls between no
// two of them.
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
    for (const Flag& flag : queueFlags_) {
        if (flag.isSet) {
            consider(flag.clock);
        }
    }
    for (const auto& [key, flag] : ownFlags_) {
        if (flag.isSet) {
            consider(flag.clock);
        }
    }
    const std::vector<uint32_t>& exported = exported_[IndexOf(pipe)];
    const auto next = std::lower_bound(exported.begin(), exported.end(), epoch);
    return next != exported.end() ? Min(last, *next) : last;
}

}  // namespace opsim
