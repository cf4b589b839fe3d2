// Runs a kernel without its data and sums up the global memory that it would touch, so that --verify can try sizes
// that no host has room for. scripts/opsmath/verify/rehearsal.py reads the sums.
#include <algorithm>
#include <atomic>
#include <map>

#include "core/core.h"
#include "core/observer.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr int kRank = 0;
constexpr int64_t k32Bits = int64_t{1} << 32;

struct Budget {
    uint64_t shared = 0;             // steps, in equal parts for the cores that are not followed
    std::vector<uint32_t> followed;  // blocks
    uint64_t eachFollowed = 0;
};

std::atomic<bool> rehearsing{false};
Budget budget;
std::string report;

// Relative to the region's start.
struct Span {
    int64_t begin;
    int64_t end;
};

// One core's way through one region.
struct Walk {
    std::vector<Span> spans;  // in program order
    Span last = {};           // the hull of the last access
    int64_t stride = 0;       // from the access before that one
    int64_t wrappedAt = 0;    // where it would have gone on, had it not fallen back by a multiple of 2^32 bytes

    void NoteWrap(Span next)
    {
        for (const int64_t due : {last.end, last.begin + stride}) {
            if (due > next.begin && (due - next.begin) % k32Bits == 0 && wrappedAt == 0) {
                wrappedAt = due;
            }
        }
        stride = spans.empty() ? 0 : next.begin - last.begin;
        last = next;
    }
};

// How often one operation ran on one memory and one region.
struct Count {
    const Operation* operation;
    Space space;
    int region;
    int64_t times;
};

struct CoreRecord {
    void Note(const Operation* operation, Space space, int region)
    {
        for (Count& count : counts) {
            if (count.operation == operation && count.space == space && count.region == region) {
                ++count.times;
                return;
            }
        }
        counts.push_back({operation, space, region, 1});
    }

    std::vector<Walk> walks;  // for each region
    std::vector<Count> counts;
    int64_t steps = 0;
    bool finished = false;
    bool startsThreads = false;
};

class CoreRehearsal : public CoreObserver {
public:
    CoreRehearsal(Core& core, CoreRecord& record, int64_t limit) : core_(core), record_(record), limit_(limit) {}
    ~CoreRehearsal() override { record_.steps = steps_; }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        // All that a rehearsal is shown of a SIMT function.
        record_.startsThreads |=
            footprint.steeredByData && std::string_view(instruction.operation->name) == "asc_vf_call";
        int region = -1;
        for (const Access& access : footprint.accesses) {
            const Address& address = access.operand.address;
            if (address.space == Space::Global && address.owner < record_.walks.size() && access.rangeCount > 0) {
                Add(address.owner, footprint.RangesOf(access));
                region = address.owner;
            }
        }
        record_.Note(instruction.operation, instruction.dst.address.space, region);
        Spend();
    }

    // A loop over empty tiles may do nothing else.
    void OnSync(const SyncEvent& event) override
    {
        if (event.kind == SyncEvent::Kind::WaitFlag || event.kind == SyncEvent::Kind::BarrierAll) {
            Spend();
        }
    }

    void OnKernelEnd() override { record_.finished = true; }

private:
    void Add(uint16_t region, Footprint::RangeSpan ranges)
    {
        const auto base = reinterpret_cast<uint64_t>(core_.launch().regions[region].base);
        // Far beyond any tensor, and so near that sums of offsets cannot overflow.
        const auto offset = [base](uint64_t address) {
            return std::clamp(static_cast<int64_t>(address - base), -(int64_t{1} << 60), int64_t{1} << 60);
        };
        Walk& walk = record_.walks[region];
        walk.NoteWrap({offset(ranges.first->begin), offset(ranges.last[-1].end)});
        std::vector<Span>& spans = walk.spans;
        for (const Range& range : ranges) {
            const Span span{offset(range.begin), offset(range.end)};
            if (!spans.empty() && span.begin >= spans.back().begin && span.begin <= spans.back().end) {
                spans.back().end = std::max(spans.back().end, span.end);
            } else {
                spans.push_back(span);
                ++steps_;  // so that the limit bounds the memory too
            }
        }
    }

    void Spend()
    {
        if (++steps_ > limit_) {
            core_.Stop();
        }
    }

    Core& core_;
    CoreRecord& record_;
    int64_t limit_;
    int64_t steps_ = 0;
};

// What a set of spans comes to within a region.
struct Union {
    Union(std::vector<Span> spans, int64_t size)
    {
        std::sort(spans.begin(), spans.end(), [](Span one, Span other) { return one.begin < other.begin; });
        for (const Span span : spans) {
            stray = std::max({stray, span.end - size, -span.begin});
            const int64_t end = std::clamp(span.end, reach, size);
            const int64_t begin = std::clamp(span.begin, reach, end);
            widestGap = std::max(widestGap, begin - reach);
            covered += end - begin;
            firstGap = covered == end ? end : firstGap;
            reach = end;
        }
    }

    int64_t covered = 0;
    int64_t firstGap = 0;
    int64_t widestGap = 0;  // before `reach`
    int64_t reach = 0;
    int64_t stray = 0;
};

class Rehearsal : public LaunchObserver {
public:
    explicit Rehearsal(const Launch& launch) : launch_(launch), cores_(launch.CoreCount())
    {
        for (CoreRecord& core : cores_) {
            core.walks.resize(launch.regions.size());
        }
    }

    bool Rehearses() const override { return true; }

    std::unique_ptr<CoreObserver> Watch(Core& core) override
    {
        const uint64_t limit = IsFollowed(core.number()) ? budget.eachFollowed : budget.shared / cores_.size();
        return std::make_unique<CoreRehearsal>(core, cores_[core.number()], limit);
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
        int64_t steps = 0;
        bool startsThreads = false;
        bool finished = true;
        bool followedFinished = true;
        for (uint32_t block = 0; block < cores_.size(); ++block) {
            steps += cores_[block].steps;
            startsThreads |= cores_[block].startsThreads;
            finished &= cores_[block].finished;
            followedFinished &= cores_[block].finished || !IsFollowed(block);
        }
        report = Format(R"({"finished":%s,"followed_finished":%s,"blocks":%zu,"steps":%ld,)",
                        finished ? "true" : "false", followedFinished ? "true" : "false", cores_.size(), steps) +
                 R"("counts":{)" + Counts() + R"(},"regions":[)" + regions +
                 (startsThreads ? R"(],"starts_threads":true})" : "]}");
    }

private:
    static bool IsFollowed(uint32_t block)
    {
        return std::count(budget.followed.begin(), budget.followed.end(), block) != 0;
    }

    std::string Counts() const
    {
        std::map<std::string, int64_t> totals;
        for (const CoreRecord& core : cores_) {
            for (const Count& count : core.counts) {
                totals[Format("%s %d %d", count.operation->name, static_cast<int>(count.space), count.region)] +=
                    count.times;
            }
        }
        std::string json;
        for (const auto& [name, times] : totals) {
            json += Format(",%s:%ld", JsonString(name).c_str(), times);
        }
        return json.erase(0, 1);
    }

    // The fields of Coverage in rehearsal.py, in its order.
    std::string Coverage(size_t index) const
    {
        const Region& region = launch_.regions[index];
        const auto size = static_cast<int64_t>(region.bytes);
        std::vector<Span> spans;
        int64_t lastStart = 0;
        uint32_t lastBlock = 0;
        int64_t share = 0;
        size_t pieces = 0;
        for (uint32_t block = 0; block < cores_.size(); ++block) {
            const Walk& walk = cores_[block].walks[index];
            if (!walk.spans.empty() && walk.spans.front().begin >= lastStart) {
                lastStart = walk.spans.front().begin;
                lastBlock = block;
            }
            if (IsFollowed(block)) {
                share = std::max(share, Union(walk.spans, size).covered);
                pieces = std::max(pieces, walk.spans.size());
            }
            spans.insert(spans.end(), walk.spans.begin(), walk.spans.end());
        }
        // A core may well go back to the start of its share, for a second pass. It is then due in another's.
        int64_t wrappedAt = 0;
        for (const CoreRecord& core : cores_) {
            const int64_t due = core.walks[index].wrappedAt;
            const auto holds = [due](Span span) { return span.begin <= due && due < span.end; };
            if (wrappedAt == 0 && due > 0 && due < size && std::none_of(spans.begin(), spans.end(), holds)) {
                wrappedAt = due;
            }
        }
        const Union all(std::move(spans), size);
        return Format("[%s,%ld,%ld,%ld,%ld,%ld,%ld,%ld,%ld,%u,%ld,%zu]", JsonString(region.name).c_str(), size,
                      all.covered, all.firstGap, all.widestGap, all.reach, all.stray, wrappedAt, lastStart, lastBlock,
                      share, pieces);
    }

    const Launch& launch_;
    std::vector<CoreRecord> cores_;
};

const ObserverRegistration registration(kRank,
                                        [](const Launch& launch, const Chip&) -> std::unique_ptr<LaunchObserver> {
                                            return rehearsing ? std::make_unique<Rehearsal>(launch) : nullptr;
                                        });

}  // namespace
}  // namespace opsim

// Makes later launches rehearsals, or real ones again with `shared` of 0. The blocks in `followed` may each take
// `eachFollowed` steps, and every other one its part of `shared`. No launch may be running. Returns the last
// rehearsal's report as JSON, valid until the next call.
extern "C" const char* opsim_rehearse(uint64_t shared, const uint32_t* followed, uint64_t count, uint64_t eachFollowed)
{
    if (shared > 0) {
        opsim::report = R"({"finished":true,"followed_finished":true,"blocks":0,"steps":0,"counts":{},"regions":[]})";
    }
    opsim::budget = {shared, {followed, followed + count}, eachFollowed};
    opsim::rehearsing = shared > 0;
    return opsim::report.c_str();
}
