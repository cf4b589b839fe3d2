// The pipes of one core, each doing in order the tasks that the scalar unit has given it.
#pragma once

#include <memory>

#include "timing/ledger.h"
#include "timing/prices.h"

namespace opsim::timing {

// Counts a core's tasks from 1; 0 stands for none.
using TaskNumber = uint64_t;

class CopyStarter {
public:
    // Pipes::EndCopy is to be called when the copy has left its pipe.
    virtual void StartCopy(uint32_t core, uint32_t pipe, double start, const Copy& copy) = 0;

protected:
    ~CopyStarter() = default;
};

class Pipes {
public:
    // The scalar unit runs at most this many tasks ahead, which is what bounds the memory of a replay.
    static constexpr TaskNumber kWindow = 1024;

    Pipes(uint32_t core, Ledger& ledger, CopyStarter& starter) : core_(core), ledger_(ledger), starter_(starter) {}

    void BeginBlock(uint32_t block, const Mark& started);
    // `issued` tells when the scalar unit had issued it, and what had mostly kept it until then.
    TaskNumber AddWork(uint32_t pipe, uint32_t site, const Mark& issued, const Price& price);
    // Later work on `pipe` starts only when the task is done.
    void AddWait(uint32_t pipe, TaskNumber awaited);
    // `free` is when the copy left the pipe. Its data arrives a latency later, while the next copy is under way.
    void EndCopy(uint32_t pipe, double free, double latency);

    TaskNumber LastOf(uint32_t pipe) const { return pipes_[pipe].last; }
    bool IsRetired(TaskNumber number) const { return number <= retired_; }
    // Null until it is known when the task is done. It must not be retired.
    const Mark* DoneAt(TaskNumber number) const { return At(number).isDone ? &At(number).done : nullptr; }

    // The task that must be done, and then retired, before more can be added; 0 if there is room.
    TaskNumber InTheWay() const { return added_ - retired_ >= kWindow ? retired_ + 1 : 0; }
    void Retire() { ++retired_; }

private:
    struct Task {
        TaskNumber next;     // on its pipe
        TaskNumber awaited;  // 0 for work
        Mark done;           // and all before it on its pipe
        bool isDone;
        uint32_t site;
        Mark issued;
        double duration;
        Copy copy;
    };
    struct State {
        TaskNumber first = 0;  // that is not done
        TaskNumber last = 0;
        bool isCopying = false;
        double copyStart = 0;
        double free = 0;
        Mark end = {};    // of its last work
        Mark ready = {};  // the latest that it was told to wait for
    };

    // Twice the window, since a task in the window may wait for one that has left it, and a step adds several.
    static constexpr TaskNumber kSlots = 2 * kWindow + 4 * kMaxPipes;

    Task& At(TaskNumber number) const { return tasks_[number % kSlots]; }
    Task& Append(uint32_t pipe, TaskNumber awaited);
    bool Drain(uint32_t pipe);
    void EndWork(uint32_t pipe, double start, double free, double latency);
    void EndFirst(State& state);

    const uint32_t core_;
    Ledger& ledger_;
    CopyStarter& starter_;
    const std::unique_ptr<Task[]> tasks_{new Task[kSlots]};
    State pipes_[kMaxPipes];
    TaskNumber added_ = 0;
    TaskNumber retired_ = 0;
    uint32_t block_ = 0;
};

}  // namespace opsim::timing
