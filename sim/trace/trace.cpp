// Records what each core does, for the timing model and for --verify. scripts/opsmath/trace.py reads the records.
#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <tuple>
#include <utility>

#include "core/core.h"
#include "core/observer.h"
#include "core/text.h"
#include "trace/scalar_tally.h"

namespace opsim {
namespace {

constexpr int kRank = 1000;  // after the checks
constexpr uint8_t kInstruction = 0;
constexpr uint8_t kScalarWork = 254;
constexpr uint8_t kClockTicks = 255;
// About 1 GB; past it a launch is marked as truncated.
constexpr int64_t kMaxSteps = 10'000'000;

struct Step {
    uint64_t repeats;
    uint32_t site;
    uint32_t flag;
    uint32_t cyclesPerRepeat;
    uint32_t hardwareSteps;
    uint8_t kind;  // kInstruction, kScalarWork, kClockTicks, or 1 + SyncEvent::Kind
    uint8_t pipe;
    uint8_t toPipe;
    uint8_t rough;
};

struct Touch {
    uint64_t begin;  // from the start of the local memory or of the region
    uint64_t end;
    uint64_t bytes;
    uint32_t step;
    uint32_t runs;
    uint32_t blockStride;
    uint32_t repeatStride;
    uint16_t owner;
    uint8_t space;
    uint8_t kind;
    uint8_t bits;
    uint8_t bypassL2;
};

struct CoreTrace {
    std::vector<Step> steps;
    std::vector<Touch> touches;
    std::map<std::tuple<const char*, const char*, uint32_t>, uint32_t> sites;  // by operation, file and line
    std::string sitesJson;
};

struct LaunchTrace {
    std::string json;
    std::vector<CoreTrace> cores;
    std::atomic<int64_t> room{kMaxSteps};
};

std::atomic<bool> tracing{false};
std::mutex finishedMutex;
std::vector<std::unique_ptr<LaunchTrace>> finished;

class CoreTracer : public CoreObserver {
public:
    CoreTracer(Core& core, LaunchTrace& whole) : core_(core), whole_(whole), trace_(whole.cores[core.block()])
    {
        // A wait on the system counter then lasts as many reads as ticks, however busy the host is.
        core.countedClock = true;
        core.tally = &tally_;
    }
    ~CoreTracer() override { core_.tally = nullptr; }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        AddClockTicks();
        AddScalarWork();
        if (--whole_.room < 0) {
            return;
        }
        for (const Access& access : footprint.accesses) {
            if (access.rangeCount > 0) {
                AddTouch(access, footprint);
            }
        }
        const Cost& cost = footprint.cost;
        const auto pipe = static_cast<uint8_t>(footprint.pipe);
        trace_.steps.push_back({cost.repeats, SiteOf(instruction.operation->name, instruction.at), 0,
                                cost.cyclesPerRepeat, cost.steps, kInstruction, pipe, pipe, cost.rough});
    }

    void OnSync(const SyncEvent& event) override
    {
        AddClockTicks();
        if (tally_.IsMuch()) {
            AddScalarWork();
        }
        if (--whole_.room >= 0) {
            trace_.steps.push_back({0, SiteOf("", event.at), event.id, 0, 0,
                                    static_cast<uint8_t>(1 + static_cast<int>(event.kind)),
                                    static_cast<uint8_t>(event.from), static_cast<uint8_t>(event.to), false});
        }
    }

    void OnKernelEnd() override
    {
        AddClockTicks();
        // A block that only finds that it has nothing to do stays without a step.
        if (tally_.IsMuch()) {
            AddScalarWork();
        }
    }

private:
    void AddScalarWork()
    {
        tally_.Take([&](SourceLine at, ScalarTally::Kind kind, uint64_t count) {
            if (--whole_.room >= 0) {
                trace_.steps.push_back(
                    {count, SiteOf("plain C++", at), static_cast<uint32_t>(kind), 0, 0, kScalarWork, 0, 0, false});
            }
        });
    }

    void AddClockTicks()
    {
        const uint64_t reads = core_.clockReads - std::exchange(clockReads_, core_.clockReads);
        if (reads > 1) {
            tally_.Clear();  // the ticks include the loop that waits for them
            trace_.steps.push_back(
                {reads - 1, SiteOf("GetSystemCycle", SourceLine("", 0)), 0, 0, 0, kClockTicks, 0, 0, false});
        }
    }

    void AddTouch(const Access& access, const Footprint& footprint)
    {
        const Operand& operand = access.operand;
        const Address& address = operand.address;
        Touch touch{UINT64_MAX,
                    0,
                    0,
                    static_cast<uint32_t>(trace_.steps.size()),
                    access.rangeCount,
                    operand.blockStride,
                    operand.repeatStride,
                    address.owner,
                    static_cast<uint8_t>(address.space),
                    static_cast<uint8_t>(access.kind),
                    static_cast<uint8_t>(BitsOf(operand.dtype)),
                    address.bypassL2};
        for (const Range& range : footprint.RangesOf(access)) {
            touch.begin = std::min(touch.begin, range.begin);
            touch.end = std::max(touch.end, range.end);
            touch.bytes += range.end - range.begin;
        }
        if (const Region* region = RegionOf(core_.launch(), address)) {
            const auto base = reinterpret_cast<uint64_t>(region->base);
            touch.begin -= base;
            touch.end -= base;
        }
        trace_.touches.push_back(touch);
    }

    uint32_t SiteOf(const char* name, CallSite call)
    {
        const auto [entry, added] = sitesByCall_.try_emplace({name, call.returnAddress});
        if (added) {
            entry->second = SiteOf(name, SourceLine(call));
        }
        return entry->second;
    }

    uint32_t SiteOf(const char* name, SourceLine at)
    {
        const auto [entry, added] = trace_.sites.try_emplace({name, at.file, at.line}, trace_.sites.size());
        if (added) {
            trace_.sitesJson += Format("%s[%s,%s,%u]", entry->second == 0 ? "" : ",", JsonString(name).c_str(),
                                       JsonString(at.file).c_str(), at.line);
        }
        return entry->second;
    }

    Core& core_;
    ScalarTally tally_;
    LaunchTrace& whole_;
    CoreTrace& trace_;
    uint64_t clockReads_ = 0;
    std::map<std::pair<const char*, const void*>, uint32_t> sitesByCall_;
};

class LaunchTracer : public LaunchObserver {
public:
    explicit LaunchTracer(const Launch& launch) : launch_(launch) { trace_->cores.resize(launch.blockCount); }

    std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<CoreTracer>(core, *trace_); }

    void OnLaunchEnd() override
    {
        std::string regions;
        for (const Region& region : RegionsWithTables()) {
            regions += Format("%s[%s,%lu,%lu,%d]", regions.empty() ? "" : ",", JsonString(region.name).c_str(),
                              reinterpret_cast<uint64_t>(region.base), region.bytes, static_cast<int>(region.role));
        }
        std::string cores;
        for (const CoreTrace& core : trace_->cores) {
            cores +=
                Format(R"(%s{"steps":[%lu,%zu],"touches":[%lu,%zu],"sites":[%s]})", cores.empty() ? "" : ",",
                       reinterpret_cast<uint64_t>(core.steps.data()), core.steps.size(),
                       reinterpret_cast<uint64_t>(core.touches.data()), core.touches.size(), core.sitesJson.c_str());
        }
        trace_->json = Format(R"({"operator":%s,"auto_sync":%s,"truncated":%s,"regions":[%s],"cores":[%s]})",
                              JsonString(launch_.operatorType).c_str(), launch_.autoSync ? "true" : "false",
                              trace_->room < 0 ? "true" : "false", regions.c_str(), cores.c_str());
        const std::lock_guard lock(finishedMutex);
        finished.push_back(std::move(trace_));
    }

private:
    // The tables that the kernel has read become regions after the launch's own.
    std::vector<Region> RegionsWithTables()
    {
        std::vector<Region> regions = launch_.regions;
        std::map<uint16_t, uint16_t> indices;
        for (CoreTrace& core : trace_->cores) {
            for (Touch& touch : core.touches) {
                if (const Region* table = TableNumbered(touch.owner); table && Space{touch.space} == Space::Global) {
                    const auto [entry, added] = indices.try_emplace(touch.owner, regions.size());
                    if (added) {
                        regions.push_back(*table);
                    }
                    touch.owner = entry->second;
                }
            }
        }
        return regions;
    }

    const Launch& launch_;
    std::unique_ptr<LaunchTrace> trace_ = std::make_unique<LaunchTrace>();
};

const ObserverRegistration registration(kRank,
                                        [](const Launch& launch, const Chip&) -> std::unique_ptr<LaunchObserver> {
                                            return tracing ? std::make_unique<LaunchTracer>(launch) : nullptr;
                                        });

}  // namespace
}  // namespace opsim

// Turns tracing on or off, and forgets the traces so far.
extern "C" void opsim_trace_reset(bool on)
{
    const std::lock_guard lock(opsim::finishedMutex);
    opsim::finished.clear();
    opsim::tracing = on;
}

// A traced launch as JSON, with the addresses of its records; null past the last. Valid until the next reset.
extern "C" const char* opsim_trace_launch(size_t index)
{
    const std::lock_guard lock(opsim::finishedMutex);
    return index < opsim::finished.size() ? opsim::finished[index]->json.c_str() : nullptr;
}
