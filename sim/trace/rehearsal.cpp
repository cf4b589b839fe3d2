// Runs a kernel without its data and sums up the global memory that it would touch, so that --verify can try sizes
// that no host has room for. scripts/opsmath/verify/huge.py reads the sums.
#include <algorithm>
#include <atomic>

#include "core/core.h"
#include "core/observer.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr int kRank = 0;

std::atomic<uint64_t> instructionBudget{0};
std::string report;

// Relative to the region's start.
struct Span {
    int64_t begin;
    int64_t end;
};

struct CoreRecord {
    std::vector<std::vector<Span>> spans;  // for each region, in program order
    bool cutShort = false;
};

class CoreRehearsal : public CoreObserver {
public:
    CoreRehearsal(Core& core, CoreRecord& record, int64_t budget) : core_(core), record_(record), budget_(budget) {}

    void OnInstruction(const Instruction&, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            const Address& address = access.operand.address;
            if (address.space == Space::Global && address.owner < record_.spans.size()) {
                Add(address.owner, footprint.RangesOf(access));
            }
        }
        Spend();
    }

    // A loop over empty tiles may do nothing else.
    void OnSync(const SyncEvent& event) override
    {
        if (event.kind == SyncEvent::Kind::WaitFlag) {
            Spend();
        }
    }

private:
    void Add(uint16_t region, Footprint::RangeSpan ranges)
    {
        const auto base = reinterpret_cast<uint64_t>(core_.launch().regions[region].base);
        std::vector<Span>& spans = record_.spans[region];
        for (const Range& range : ranges) {
            const Span span{static_cast<int64_t>(range.begin - base), static_cast<int64_t>(range.end - base)};
            if (!spans.empty() && span.begin >= spans.back().begin && span.begin <= spans.back().end) {
                spans.back().end = std::max(spans.back().end, span.end);
            } else {
                spans.push_back(span);
                --budget_;  // which so bounds the memory too
            }
        }
    }

    void Spend()
    {
        if (--budget_ < 0) {
            record_.cutShort = true;
            core_.Stop();
        }
    }

    Core& core_;
    CoreRecord& record_;
    int64_t budget_;
};

class Rehearsal : public LaunchObserver {
public:
    explicit Rehearsal(const Launch& launch) : launch_(launch), cores_(launch.blockCount)
    {
        for (CoreRecord& core : cores_) {
            core.spans.resize(launch.regions.size());
        }
    }

    bool Rehearses() const override { return true; }

    std::unique_ptr<CoreObserver> Watch(Core& core) override
    {
        return std::make_unique<CoreRehearsal>(core, cores_[core.block()], instructionBudget / cores_.size());
    }

    void OnLaunchEnd() override
    {
        std::string regions;
        for (size_t index = 0; index < launch_.regions.size(); ++index) {
            const Region::Role role = launch_.regions[index].role;
            if (role == Region::Role::Input || role == Region::Role::Output) {
                regions += (regions.empty() ? "" : ",") + Coverage(index);
            }
        }
        const bool cutShort = std::any_of(cores_.begin(), cores_.end(), [](const auto& core) { return core.cutShort; });
        report = Format(R"({"finished":%s,"regions":[%s]})", cutShort ? "false" : "true", regions.c_str());
    }

private:
    // Name, size, bytes covered, the first gap, the farthest reach outside, and the farthest start of a core.
    std::string Coverage(size_t index) const
    {
        const Region& region = launch_.regions[index];
        const auto size = static_cast<int64_t>(region.bytes);
        std::vector<Span> all;
        int64_t lastStart = 0;
        for (const CoreRecord& core : cores_) {
            const std::vector<Span>& spans = core.spans[index];
            lastStart = std::max(lastStart, spans.empty() ? 0 : spans.front().begin);
            all.insert(all.end(), spans.begin(), spans.end());
        }
        std::sort(all.begin(), all.end(), [](Span one, Span other) { return one.begin < other.begin; });
        int64_t covered = 0;
        int64_t firstGap = 0;
        int64_t stray = 0;
        int64_t reached = 0;
        for (const Span span : all) {
            stray = std::max({stray, span.end - size, -span.begin});
            const int64_t end = std::clamp(span.end, reached, size);
            covered += end - std::clamp(span.begin, reached, end);
            firstGap = covered == end ? end : firstGap;
            reached = end;
        }
        return Format("[%s,%ld,%ld,%ld,%ld,%ld]", JsonString(region.name).c_str(), size, covered, firstGap, stray,
                      lastStart);
    }

    const Launch& launch_;
    std::vector<CoreRecord> cores_;
};

const ObserverRegistration registration(kRank,
                                        [](const Launch& launch, const Chip&) -> std::unique_ptr<LaunchObserver> {
                                            return instructionBudget > 0 ? std::make_unique<Rehearsal>(launch)
                                                                         : nullptr;
                                        });

}  // namespace
}  // namespace opsim

// Makes later launches rehearsals of at most `budget` steps, or real ones again with 0. Returns the last rehearsal's
// report as JSON, valid until the next call.
extern "C" const char* opsim_rehearse(uint64_t budget)
{
    if (budget > 0) {
        opsim::report = R"({"finished":true,"regions":[]})";
    }
    opsim::instructionBudget = budget;
    return opsim::report.c_str();
}
