// Records what each core does, for the timing model and for --verify. scripts/opsmath/trace.py reads the records.
#include <algorithm>
#include <map>
#include <utility>

#include "checks/check.h"
#include "core/monitor.h"
#include "trace/scalar_tally.h"
#include "trace/sites.h"
#include "trace/spool.h"

namespace opsim {
namespace {

constexpr int kRankAfterChecks = 1000;

// As Manner in trace.py.
enum class Manner : int { Checked, Light, Rehearsed };

struct Traffic {
    uint64_t copies = 0;
    uint64_t read = 0;
    uint64_t written = 0;
    uint64_t cachedRead = 0;  // the parts of those that do not bypass L2
    uint64_t cachedWritten = 0;
};

struct BlockSummary {
    uint64_t firstChunk = Spool::kNoChunk;
    uint64_t steps = 0;
    uint64_t touches = 0;
    uint64_t meetings = 0;
    bool accessesElements = false;
    uint64_t signals = 0;  // sent and received
};

// Multiply-adds, by the left matrix's type and the cycles that a fractal takes.
using Products = std::map<std::pair<DType, uint32_t>, uint64_t>;

// What the cores of a launch share.
struct LaunchTrace {
    // The tables that the kernel reads become regions after the launch's own.
    uint16_t IndexOfTable(const Region& table)
    {
        const Locked locked(monitor);
        const auto same = [&](const Region& region) { return region.base == table.base; };
        const size_t index = std::find_if(regions.begin(), regions.end(), same) - regions.begin();
        if (index == regions.size()) {
            regions.push_back(table);
        }
        return static_cast<uint16_t>(index);
    }

    std::shared_ptr<Spool> spool;
    Manner manner;
    std::vector<Region> regions;
    std::vector<BlockSummary> blocks;
    std::vector<Traffic> traffic = {};  // for each region
    Products products = {};
    SiteTable sites = {};
    std::unique_ptr<FunctionLog> functions = {};
    std::atomic<bool> needsData{false};
    std::atomic<bool> strays{false};  // an address lies in no region
    Monitor monitor = {};
};

// Whether the trace could come out otherwise if this instruction had its data.
bool IsSteeredByData(const Instruction& instruction, const Footprint& footprint, const Registers& registers)
{
    if (footprint.steeredByData) {
        return true;
    }
    if (instruction.operation->unit == Unit::Vector) {
        return instruction.lanes.form == Lanes::Form::Register
                   ? !registers.maskIsKnown
                   : instruction.lanes.form == Lanes::Form::Count && registers.counterMask;
    }
    const bool isScalar = instruction.operation->unit == Unit::Scalar;
    return std::any_of(footprint.accesses.begin(), footprint.accesses.end(), [isScalar](const Access& access) {
        const Address& address = access.operand.address;
        const bool reads = access.kind == AccessKind::Read;
        if (address.space != Space::Global) {
            return isScalar && reads;
        }
        // A rehearsal has the kernel's tables as they began. It cannot stop a write through a pointer.
        return TableNumbered(address.owner) != nullptr ? !reads : isScalar;
    });
}

class CoreTracer final : public CoreObserver, public FunctionTracer {
public:
    CoreTracer(Core& core, LaunchTrace& whole) : core_(core), whole_(whole), sites_(whole.sites), writer_(*whole.spool)
    {
        // A wait on the system counter then lasts as many reads as ticks, however busy the host is.
        core.countedClock = true;
        core.tally = &tally_;
        tally_.tracer = this;
    }

    ~CoreTracer() override
    {
        core_.tally = nullptr;
        summary_.firstChunk = writer_.Finish();
        const Locked locked(whole_.monitor);
        whole_.blocks[core_.number()] = summary_;
        for (const auto& [kind, multiplyAdds] : products_) {
            whole_.products[kind] += multiplyAdds;
        }
        whole_.traffic.resize(whole_.regions.size());
        for (size_t region = 0; region < traffic_.size(); ++region) {
            for (const auto sum :
                 {&Traffic::copies, &Traffic::read, &Traffic::written, &Traffic::cachedRead, &Traffic::cachedWritten}) {
                whole_.traffic[region].*sum += traffic_[region].*sum;
            }
        }
    }

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        if (whole_.manner == Manner::Rehearsed &&
            (whole_.needsData || IsSteeredByData(instruction, footprint, core_.registers))) {
            whole_.needsData = true;
            return core_.Stop();
        }
        if (tally_.meter != nullptr) {
            return JoinLocalTouches(footprint);
        }
        AddClockTicks();
        AddScalarWork();
        touches_.clear();
        for (const Access& access : footprint.accesses) {
            if (access.rangeCount > 0) {
                AddTouch(access, footprint);
            }
        }
        Step step = StepOf(StepKind::Instruction, sites_.NumberOf(instruction.operation->name, instruction.at));
        step.repeats = footprint.cost.repeats;
        step.cyclesPerRepeat = footprint.cost.cyclesPerRepeat;
        step.hardwareSteps = footprint.cost.steps;
        step.rough = footprint.cost.rough;
        step.unitFlag = footprint.cost.unitFlag;
        step.byLibrary = tally_.libraryDepth > 0;
        if (footprint.cost.multiplyAdds > 0) {
            products_[{instruction.src[0].dtype, step.cyclesPerRepeat}] += footprint.cost.multiplyAdds;
        }
        step.pipe = step.toPipe = static_cast<uint8_t>(footprint.pipe);
        step.touches = static_cast<uint32_t>(touches_.size());
        summary_.accessesElements |= footprint.pipe == Pipe::Scalar && step.touches > 0;
        Write(step);
    }

    void OnSync(const SyncEvent& event) override
    {
        // In the order of SyncEvent::Kind.
        static constexpr const char* kNames[] = {"SetFlag",     "WaitFlag", "PipeBarrier",
                                                 "PipeBarrier", "SyncAll",  "DataCacheCleanAndInvalid"};
        // Only some of a mixed launch's cores may meet, so its SyncAll is timed as the signal that follows.
        const bool meetsBySignals = core_.launch().shape.IsMixed();
        const CoreSignal* const signal = event.signal;
        const bool isUnitFlag = event.IsFlag() && event.id >= kFirstUnitFlag;  // its instructions tell of it
        if (isUnitFlag || (signal != nullptr && signal->isMeeting && !meetsBySignals)) {
            return;
        }
        AddClockTicks();
        if (tally_.IsMuch()) {
            AddScalarWork();
        }
        const int kind = static_cast<int>(event.kind);
        const char* const name = signal != nullptr ? signal->call : kNames[kind];
        Step step = StepOf(static_cast<StepKind>(1 + kind), sites_.NumberOf(name, event.at));
        step.flag = event.id;
        step.pipe = static_cast<uint8_t>(event.from);
        step.toPipe = static_cast<uint8_t>(event.to);
        if (step.kind == StepKind::WaitFlag && event.id >= core_.kind().eventIds && event.id < kFirstMutexFlag) {
            const Buffer& buffer = core_.buffers()[event.id - core_.kind().eventIds];
            step.queueBuffers = QueueBuffers(&buffer);
            step.queueSite = sites_.NumberOf("InitBuffer", buffer.createdAt);
        }
        if (signal != nullptr) {
            step.repeats = signal->id;
            step.hardwareSteps = signal->senders;
            step.flag = signal->isMeeting;
            ++summary_.signals;
        } else if (step.kind == StepKind::MeetCores && meetsBySignals) {
            step.kind = StepKind::BarrierAll;
        }
        summary_.meetings += step.kind == StepKind::MeetCores;
        Write(step);
    }

    void OnKernelEnd() override
    {
        AddClockTicks();
        // A block that only finds that it has nothing to do stays without a step.
        if (tally_.IsMuch()) {
            AddScalarWork();
        }
    }

    void BeginFunction(std::unique_ptr<FunctionMeter> meter, bool needsData) override
    {
        if (needsData && whole_.manner == Manner::Rehearsed) {
            whole_.needsData = true;
            core_.Stop();
        }
        AddClockTicks();
        AddScalarWork();
        touches_.clear();
        tally_.meter = std::move(meter);
    }

    void EndFunction(const char* name, CallSite at, uint32_t entry, uint64_t work,
                     const std::vector<RegionUse>& uses) override
    {
        for (const RegionUse& use : uses) {
            const auto base = reinterpret_cast<uint64_t>(core_.launch().regions[use.region].base);
            CountCopy(use.region, use.bytes, use.kind, false);
            touches_.push_back({static_cast<int64_t>(use.hull.begin - base), static_cast<int64_t>(use.hull.end - base),
                                static_cast<int64_t>(use.bytes), 0, 1, 1, kBlocksPerRepeat, use.region, 0,
                                static_cast<uint8_t>(Space::Global), static_cast<uint8_t>(use.kind), 8, false});
        }
        Step step = StepOf(StepKind::Instruction, sites_.NumberOf(name, at), work);
        step.flag = entry;
        step.cyclesPerRepeat = step.hardwareSteps = 1;
        step.pipe = step.toPipe = static_cast<uint8_t>(core_.kind().vectorPipe);
        step.touches = static_cast<uint32_t>(touches_.size());
        Write(step);
        clockReads_ = core_.clockReads;  // a function's own reads are no wait of the scalar unit
        tally_.meter.reset();
    }

    FunctionLog& Log(std::unique_ptr<FunctionLog> (*make)()) override
    {
        const Locked locked(whole_.monitor);
        if (whole_.functions == nullptr) {
            whole_.functions = make();
        }
        return *whole_.functions;
    }

private:
    // One touch stands for all of a function's accesses of one kind to one buffer.
    void JoinLocalTouches(const Footprint& footprint)
    {
        for (const Access& access : footprint.accesses) {
            if (access.rangeCount == 0 || !IsLocal(access.operand.address.space)) {
                continue;
            }
            AddTouch(access, footprint);
            const Touch added = touches_.back();
            Touch* joined = touches_.data();
            while (joined->owner != added.owner || joined->kind != added.kind) {
                ++joined;
            }
            if (joined != &touches_.back()) {
                joined->begin = std::min(joined->begin, added.begin);
                joined->end = std::max(joined->end, added.end);
                joined->bytes += added.bytes;
                touches_.pop_back();
            }
        }
    }

    static Step StepOf(StepKind kind, uint32_t site, uint64_t repeats = 0)
    {
        Step step = {};
        step.kind = kind;
        step.site = site;
        step.repeats = repeats;
        return step;
    }

    void Write(const Step& step)
    {
        writer_.Write(step, touches_.data());
        ++summary_.steps;
        summary_.touches += step.touches;
    }

    void AddScalarWork()
    {
        tally_.Take([&](SourceLine at, ScalarTally::Kind kind, uint64_t count) {
            Step step = StepOf(StepKind::ScalarWork, sites_.NumberOf("plain C++", at), count);
            step.flag = static_cast<uint32_t>(kind);
            Write(step);
        });
    }

    void AddClockTicks()
    {
        const uint64_t reads = core_.clockReads - std::exchange(clockReads_, core_.clockReads);
        if (reads > 1) {
            tally_.Clear();  // the ticks include the loop that waits for them
            Write(StepOf(StepKind::ClockTicks, sites_.NumberOf("GetSystemCycle", SourceLine("", 0)), reads - 1));
        }
    }

    // The buffers of a queue follow each other.
    uint16_t QueueBuffers(const Buffer* buffer) const
    {
        if (buffer == nullptr || !buffer->inQueue) {
            return 0;
        }
        const Buffer* const end = core_.buffers().data() + core_.buffers().size();
        while (buffer + 1 != end && buffer[1].ordinal == buffer->ordinal + 1) {
            ++buffer;
        }
        return buffer->ordinal + 1;
    }

    void AddTouch(const Access& access, const Footprint& footprint)
    {
        const Operand& operand = access.operand;
        const Address& address = operand.address;
        Range hull = {UINT64_MAX, 0};
        uint64_t bytes = 0;
        for (const Range& range : footprint.RangesOf(access)) {
            hull = {std::min(hull.begin, range.begin), std::max(hull.end, range.end)};
            bytes += range.end - range.begin;
        }
        const Region* region = RegionOf(core_.launch(), address);
        const uint64_t base = region != nullptr ? reinterpret_cast<uint64_t>(region->base) : 0;
        uint16_t owner = address.owner;
        if (region != nullptr) {
            owner = owner < core_.launch().regions.size() ? owner : whole_.IndexOfTable(*region);
            if (footprint.pipe != Pipe::Scalar) {
                CountCopy(owner, bytes, access.kind, address.bypassL2);
            }
        } else if (address.space == Space::Global) {
            owner = Address::kNoOwner;
            whole_.strays = true;
        }
        touches_.push_back({static_cast<int64_t>(hull.begin - base), static_cast<int64_t>(hull.end - base),
                            static_cast<int64_t>(bytes), 0, access.rangeCount, operand.blockStride,
                            operand.repeatStride, owner, QueueBuffers(access.buffer),
                            static_cast<uint8_t>(address.space), static_cast<uint8_t>(access.kind),
                            static_cast<uint8_t>(BitsOf(operand.dtype)), address.bypassL2});
    }

    void CountCopy(uint16_t region, uint64_t bytes, AccessKind kind, bool bypassesL2)
    {
        traffic_.resize(std::max<size_t>(traffic_.size(), region + 1));
        Traffic& traffic = traffic_[region];
        const bool reads = kind == AccessKind::Read;
        ++traffic.copies;
        (reads ? traffic.read : traffic.written) += bytes;
        (reads ? traffic.cachedRead : traffic.cachedWritten) += bypassesL2 ? 0 : bytes;
    }

    Core& core_;
    LaunchTrace& whole_;
    SiteCache sites_;
    StepWriter writer_;
    ScalarTally tally_;
    BlockSummary summary_;
    std::vector<Touch> touches_;  // of the current instruction
    std::vector<Traffic> traffic_;
    Products products_;
    uint64_t clockReads_ = 0;
};

Monitor sessionMonitor;
std::shared_ptr<Spool> currentSpool;  // null unless launches are traced
Manner currentManner = Manner::Checked;
std::vector<std::string> finished;

class LaunchTracer : public LaunchObserver {
public:
    explicit LaunchTracer(const Launch& launch)
        : launch_(launch),
          trace_{currentSpool, currentManner, launch.regions, std::vector<BlockSummary>(launch.CoreCount())}
    {
    }

    bool Rehearses() const override { return trace_.manner == Manner::Rehearsed; }
    bool IsLast() const override { return trace_.manner != Manner::Checked; }

    std::unique_ptr<CoreObserver> Watch(Core& core) override { return std::make_unique<CoreTracer>(core, trace_); }

    void OnLaunchEnd() override
    {
        std::string regions;
        trace_.traffic.resize(trace_.regions.size());
        for (size_t index = 0; index < trace_.regions.size(); ++index) {
            const Region& region = trace_.regions[index];
            const Traffic& traffic = trace_.traffic[index];
            regions +=
                Format("%s[%s,%lu,%lu,%d,%lu,%lu,%lu,%lu,%lu]", index == 0 ? "" : ",", JsonString(region.name).c_str(),
                       reinterpret_cast<uint64_t>(region.base), region.bytes, static_cast<int>(region.role),
                       traffic.copies, traffic.read, traffic.written, traffic.cachedRead, traffic.cachedWritten);
        }
        std::string blocks;
        for (const BlockSummary& block : trace_.blocks) {
            blocks += Format("%s[%lu,%lu,%lu,%lu,%d,%lu]", blocks.empty() ? "" : ",", block.firstChunk, block.steps,
                             block.touches, block.meetings, block.accessesElements, block.signals);
        }
        std::string products;
        for (const auto& [kind, multiplyAdds] : trace_.products) {
            products += Format(R"(%s["%s",%u,%u,%lu])", products.empty() ? "" : ",", NameOf(kind.first),
                               BitsOf(kind.first), kind.second, multiplyAdds);
        }
        std::string json = Format(R"({"operator":%s,"auto_sync":%d,"needs_data":%d,"strays":%d,"errno":%d,)",
                                  JsonString(launch_.operatorType).c_str(), launch_.autoSync, trace_.needsData.load(),
                                  trace_.strays.load(), trace_.spool->error());
        json += Format(R"("cubes":%d,"vectors":%d,"products":[%s],)", launch_.shape.cubes, launch_.shape.vectors,
                       products.c_str());
        if (trace_.functions != nullptr) {
            json += R"("functions":)" + trace_.functions->Json() + ",";
        }
        json += R"("regions":[)" + regions + R"(],"blocks":[)" + blocks + R"(],"sites":)" + trace_.sites.Json() + "}";
        const Locked locked(sessionMonitor);
        if (trace_.spool == currentSpool) {
            finished.push_back(std::move(json));
        }
    }

private:
    const Launch& launch_;
    LaunchTrace trace_;
};

template <bool kChecked>
std::unique_ptr<LaunchObserver> WatchIfTracing(const Launch& launch, const Chip&)
{
    const Locked locked(sessionMonitor);
    const bool isDue = currentSpool != nullptr && kChecked == (currentManner == Manner::Checked);
    return isDue ? std::make_unique<LaunchTracer>(launch) : nullptr;
}

const ObserverRegistration checkedRegistration(kRankAfterChecks, WatchIfTracing<true>);
const ObserverRegistration lightRegistration(kLightTraceRank, WatchIfTracing<false>);

}  // namespace
}  // namespace opsim

// Traces later launches into `file`, or none with -1, and forgets the traces so far.
extern "C" void opsim_trace_reset(int file, opsim::Manner manner)
{
    const opsim::Locked locked(opsim::sessionMonitor);
    opsim::finished.clear();
    opsim::currentSpool = file < 0 ? nullptr : std::make_shared<opsim::Spool>(file);
    opsim::currentManner = manner;
}

// A traced launch as JSON, with the places of its steps in the file; null past the last. Valid until the next launch.
extern "C" const char* opsim_trace_launch(size_t index)
{
    const opsim::Locked locked(opsim::sessionMonitor);
    return index < opsim::finished.size() ? opsim::finished[index].c_str() : nullptr;
}
