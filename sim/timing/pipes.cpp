#include "timing/pipes.h"

namespace opsim::timing {

void Pipes::BeginBlock(uint32_t block, const Mark& started)
{
    block_ = block;
    retired_ = added_;
    for (State& state : pipes_) {
        state = {};
        state.end = state.ready = started;
    }
}

inline Pipes::Task& Pipes::Append(uint32_t pipe, TaskNumber awaited)
{
    State& state = pipes_[pipe];
    Task& task = At(++added_);
    task.next = 0;
    task.awaited = awaited;
    task.isDone = false;
    (state.first == 0 ? state.first : At(state.last).next) = added_;
    state.last = added_;
    return task;
}

TaskNumber Pipes::AddWork(uint32_t pipe, uint32_t site, const Mark& issued, const Price& price)
{
    Task& task = Append(pipe, 0);
    task.site = site;
    task.issued = issued;
    task.duration = price.duration;
    task.copy = price.copy;
    if (pipes_[pipe].first == added_) {
        Drain(pipe);
    }
    return added_;
}

void Pipes::AddWait(uint32_t pipe, TaskNumber awaited)
{
    if (!IsRetired(awaited)) {
        Append(pipe, awaited);
        if (pipes_[pipe].first == added_) {
            Drain(pipe);
        }
    }
}

void Pipes::EndCopy(uint32_t pipe, double free, double latency)
{
    pipes_[pipe].isCopying = false;
    EndWork(pipe, pipes_[pipe].copyStart, free, latency);
    for (bool movedOn = true; movedOn;) {
        movedOn = false;
        for (uint32_t each = 1; each < kMaxPipes; ++each) {
            movedOn |= pipes_[each].first != 0 && Drain(each);
        }
    }
}

// Does all that can be timed without the other cores. Returns whether there was any.
bool Pipes::Drain(uint32_t pipe)
{
    State& state = pipes_[pipe];
    const TaskNumber before = state.first;
    while (state.first != 0 && !state.isCopying) {
        const Task& task = At(state.first);
        if (task.awaited != 0) {
            const Mark* done = DoneAt(task.awaited);
            if (done == nullptr) {
                break;
            }
            state.ready = done->time > state.ready.time ? *done : state.ready;
            EndFirst(state);
            continue;
        }
        const Mark& latest = state.ready.time > task.issued.time ? state.ready : task.issued;
        const double start = std::max(state.free, latest.time);
        if (start > state.end.time) {
            ledger_.AddWait(task.site, pipe, latest, start - state.end.time);
        }
        if (task.copy.bytes > 0) {
            state.isCopying = true;
            state.copyStart = start;
            starter_.StartCopy(core_, pipe, start, task.copy);
        } else {
            EndWork(pipe, start, start + task.duration, 0);
        }
    }
    return state.first != before;
}

inline void Pipes::EndWork(uint32_t pipe, double start, double free, double latency)
{
    State& state = pipes_[pipe];
    const uint32_t site = At(state.first).site;
    // A pipe completes in order. Pipelined copies overlap, and the overlap counts once.
    const double end = std::max(state.end.time, free + latency);
    ledger_.AddBar(block_, pipe, site, std::max(start, state.end.time), end);
    state.free = free;
    state.end = {end, site, pipe};
    EndFirst(state);
}

inline void Pipes::EndFirst(State& state)
{
    Task& task = At(state.first);
    task.done = state.ready.time > state.end.time ? state.ready : state.end;
    task.isDone = true;
    state.first = task.next;
}

}  // namespace opsim::timing
