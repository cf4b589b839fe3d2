// Schedules the cores of one launch.
//
// Cores run in rounds. In a round each runs until it ends or waits for others; only when none can run are their signals
// delivered. Within a round, cores make their atomic writes in the order of their blocks. So neither results nor
// findings depend on the number of threads, and a round that releases no core is a deadlock.
#pragma once

#include <map>

#include "core/block_locals.h"
#include "core/monitor.h"
#include "core/report.h"
#include "core/running_core.h"
#include "core/signals.h"

namespace opsim {

constexpr uint32_t kTicksPerSecond = 10;

struct Settings {
    const Chip* chip;
    uint32_t threads;
    uint32_t tickLimit;  // 0 for none
    bool continuesOnError;
    bool printsAtOnce;  // instead of after the launch
};

class Execution : private LaunchReport {
public:
    Execution(const Launch& launch, const Settings& settings, std::vector<std::unique_ptr<LaunchObserver>> observers);

    // The two halves of a launch.
    void RunCores();
    LaunchResult Conclude();
    // Runs cores on the calling thread until the launch is over.
    void Work();
    // From the watchdog, kTicksPerSecond times a second.
    void Tick();

    // From the cores.
    void Add(uint32_t number, uint64_t order, Finding finding);
    void Fail();
    void Send(Sending sending);
    void Echo(std::string_view printed) const;
    std::string DescribeTimeLimit(const CoreTask& task) const;

    const Launch& launch() const { return launch_; }
    const FindingLog& log() const { return log_; }
    const Chip& chip() const { return *settings_.chip; }
    bool continuesOnError() const { return settings_.continuesOnError; }
    bool rehearses() const { return !observers_.empty() && observers_.back()->Rehearses(); }
    const std::vector<std::unique_ptr<LaunchObserver>>& observers() const { return observers_; }

private:
    void Add(uint32_t number, Finding finding) override;
    RunningCore* Pick();
    bool HasRoomForNextCore() const;
    void RunSlice(RunningCore& core);
    void Retire(RunningCore& core);
    void EndRound();
    void EndLaunch();

    const Launch& launch_;
    const Settings settings_;
    const std::vector<std::unique_ptr<LaunchObserver>> observers_;

    Monitor monitor_;
    std::vector<RunningCore*> live_;  // in the order of their numbers
    uint32_t nextCore_ = 0;
    uint32_t running_ = 0;
    uint64_t polls_ = 0;
    uint64_t idlePolls_ = 0;  // since a core last did anything else
    uint64_t launchFindings_ = 0;
    bool lostCore_ = false;  // one ended before its kernel did
    bool timedOut_ = false;
    bool failed_ = false;
    bool over_ = false;
    Signals signals_{launch_};
    BlockLocals blockLocals_{launch_};
    std::map<uint32_t, std::string> output_;
    FindingLog log_;
};

}  // namespace opsim
