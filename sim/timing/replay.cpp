// Runs a launch's trace in time, with the copies of all cores sharing the memory system. docs/timing-model.md describes
// the model, and scripts/opsmath/timing/replay.py calls it.
#include <optional>

#include "timing/channel.h"
#include "timing/scalar_unit.h"

namespace opsim::timing {
namespace {

class Replay final : private CopyStarter {
public:
    Replay(const Plan& plan, Ledger& ledger, MemorySystem& memory)
        : plan_(plan),
          ledger_(ledger),
          memory_(memory),
          banks_(plan.figures),
          channels_(kChannels, Channel(plan.figures.halfRateCopies))
    {
        for (uint32_t core = 0; core < std::min(plan.coreCount, plan.blockCount); ++core) {
            cores_.push_back(std::make_unique<CoreState>(core, ledger, static_cast<CopyStarter&>(*this)));
            BeginBlock(core, core, 0);
        }
    }

    void Run()
    {
        for (uint32_t core = 0; core < cores_.size(); ++core) {
            Advance(core);
        }
        while (true) {
            while (HoldMeeting()) {
            }
            const auto sooner = [](const Channel& one, const Channel& other) {
                return one.nextEnd() < other.nextEnd();
            };
            Channel& channel = *std::min_element(channels_.begin(), channels_.end(), sooner);
            if (!starting_.empty() && starting_.top().at < channel.nextEnd()) {
                ServeNextCopy();
            } else if (channel.nextEnd() < INFINITY) {
                now_ = channel.nextEnd();
                EndPart(channel.FinishNext());
            } else {
                return;
            }
        }
    }

private:
    struct Flight {
        const Copy* copy;
        double start;
        double latency;
        int parts;  // the channels that have yet to finish it
    };
    struct CoreState {
        CoreState(uint32_t core, Ledger& ledger, CopyStarter& starter) : pipes(core, ledger, starter) {}

        Pipes pipes;
        std::optional<ScalarUnit> unit;
        Flight flights[kMaxPipes];
    };

    void BeginBlock(uint32_t core, uint32_t block, double free)
    {
        CoreState& state = *cores_[core];
        state.unit.emplace(plan_, block, free, state.pipes, banks_, ledger_);
        expected_ += state.unit->WillMeet();
    }

    // Blocks beyond the chip's cores take the cores in turn.
    void Advance(uint32_t core)
    {
        std::optional<ScalarUnit>& unit = cores_[core]->unit;
        while (unit->Run() == ScalarUnit::State::Ended && unit->block() + cores_.size() < plan_.blockCount) {
            BeginBlock(core, unit->block() + cores_.size(), unit->clock());
        }
        if (unit->state() == ScalarUnit::State::AwaitsCores) {
            arrived_.push_back(core);
        }
    }

    // It is for the running blocks that have a meeting ahead. Returns whether they had all come.
    bool HoldMeeting()
    {
        if (arrived_.empty() || arrived_.size() < expected_) {
            return false;
        }
        std::vector<uint32_t> met = std::exchange(arrived_, {});
        std::sort(met.begin(), met.end());
        double time = 0;
        for (const uint32_t core : met) {
            time = std::max(time, cores_[core]->unit->clock());
        }
        for (const uint32_t core : met) {
            cores_[core]->unit->LeaveMeeting(time);
            expected_ -= !cores_[core]->unit->WillMeet();
            Advance(core);
        }
        return true;
    }

    void StartCopy(uint32_t core, uint32_t pipe, double start, const Copy& copy) override
    {
        cores_[core]->flights[pipe] = {&copy, start, 0, 0};
        memory_.Expect(copy);
        starting_.push({std::max(start, now_), serial_++, core, pipe, plan_.blocks[cores_[core]->unit->block()].cores});
    }

    void ServeNextCopy()
    {
        const Due due = starting_.top();
        starting_.pop();
        now_ = due.at;
        Flight& flight = cores_[due.core]->flights[due.pipe];
        const Demand demand = memory_.Serve(*flight.copy);
        flight.latency = demand.latency;
        for (int channel = 0; channel < kChannels; ++channel) {
            if (demand.times[channel] > 0) {
                channels_[channel].Add(due, demand.times[channel]);
                ++flight.parts;
            }
        }
    }

    void EndPart(const Due& due)
    {
        CoreState& state = *cores_[due.core];
        Flight& flight = state.flights[due.pipe];
        if (--flight.parts == 0) {
            state.pipes.EndCopy(due.pipe, std::max(now_, flight.start + flight.copy->link), flight.latency);
            Advance(due.core);
        }
    }

    const Plan& plan_;
    Ledger& ledger_;
    MemorySystem& memory_;
    Banks banks_;
    std::vector<Channel> channels_;
    std::vector<std::unique_ptr<CoreState>> cores_;
    std::priority_queue<Due> starting_;
    std::vector<uint32_t> arrived_;  // at the next meeting
    size_t expected_ = 0;
    uint64_t serial_ = 0;
    double now_ = 0;
};

}  // namespace

// Is given the records of each table in turn: sites, blocks, waits, spans, the channels' ideal times, and the bars.
using Receiver = void (*)(const void* records, uint64_t bytes);

extern "C" void opsim_replay(const Plan* plan, Receiver receive)
{
    Ledger ledger(*plan);
    MemorySystem memory(*plan);
    Replay(*plan, ledger, memory).Run();
    const auto give = [receive](const auto& table) { receive(std::data(table), std::size(table) * sizeof(table[0])); };
    give(ledger.sites);
    give(ledger.blocks);
    give(ledger.Waits());
    give(ledger.spans);
    give(memory.idealTimes);
    receive(&ledger.bars, sizeof(ledger.bars));
}

}  // namespace opsim::timing
