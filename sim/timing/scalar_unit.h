// Follows one block's steps. The scalar unit issues everything in order, and runs ahead unless made to wait.
#pragma once

#include "timing/uses.h"

namespace opsim::timing {

class ScalarUnit {
public:
    enum class State : uint8_t { AwaitsPipes, AwaitsCores, Ended };

    // `free` is when the core's last block ended.
    ScalarUnit(const Plan& plan, uint32_t block, double free, Pipes& pipes, Banks& banks, Ledger& ledger);

    // Goes on until it must wait for a copy or for other cores.
    State Run();
    void LeaveMeeting(double time);

    uint32_t block() const { return block_; }
    double clock() const { return clock_; }
    State state() const { return state_; }
    bool WillMeet() const { return meetingsLeft_ > 0; }

private:
    struct Flag {
        std::vector<TaskNumber> pending;  // what each SetFlag that nobody has waited for stands for
        TaskNumber previous = 0;
    };
    // What concerns the flags from one pipe to another.
    struct Link {
        std::vector<Flag> flags;  // by id
        uint32_t lastId = UINT32_MAX;
        TaskNumber skipped = 0;  // by a mend, since the last instruction
        uint32_t skippedAt = 0;
        TaskNumber needed = 0;  // the latest task that any data had to wait for
    };
    // The site that has taken most of the scalar unit's time since a pipe last got an instruction, by a running vote.
    struct Hindrance {
        uint32_t site;
        double lead;
    };

    void Prepare(const Step& step);
    bool FinishWaiting();
    void Perform(const Step& step);
    void Issue(const Step& step);
    void WaitForHazards(const Step& step);
    void ForgetFlags();
    void WaitForFlag(const Step& step);
    void WaitForData(TaskNumber task, uint32_t pipe, uint32_t site);
    void WaitForAllPipes();
    void Work(uint32_t site, double time);
    void Stall(const Mark& until);
    void Hinder(uint32_t site, double time);
    Flag& FlagOf(const Step& step);
    bool FlowsBack(uint32_t from, uint32_t to) const { return plan_.pipes[from].stage > plan_.pipes[to].stage; }

    const Plan& plan_;
    const uint32_t block_;
    Pipes& pipes_;
    Ledger& ledger_;
    // In place of the waits that a mend takes out, each instruction waits for the data that it uses.
    const bool followsData_;
    const bool followsBuffers_;
    StepReader reader_;
    Prices prices_;
    Uses uses_;
    Link links_[kMaxPipes][kMaxPipes];
    Hindrance hindrances_[kMaxPipes] = {};
    TaskNumber lastAwaited_[kMaxPipes] = {};
    std::vector<TaskNumber> awaited_;  // before the current step is performed
    double clock_;
    uint64_t meetingsLeft_;
    uint32_t site_;  // of the current step
    bool hasStep_ = false;
    bool isEnding_ = false;
    State state_ = State::AwaitsPipes;
};

}  // namespace opsim::timing
