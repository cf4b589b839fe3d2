#include "core/debugger.h"

#include <execinfo.h>

#include <cstdlib>
#include <cstring>
#include <set>
#include <tuple>
#include <utility>

#include "core/core.h"
#include "core/monitor.h"
#include "core/report.h"
#include "core/rules.h"

// gdb has a breakpoint on the function, and then reads the variable.
extern "C" {
const char* volatile opsim_stop_reason = "";
__attribute__((noipa)) void opsim_breakpoint() { asm volatile(""); }
}

namespace opsim {
namespace {

constexpr int kMostFramesSearched = 64;

bool IsBeingRun(const SourceLine& line)
{
    void* frames[kMostFramesSearched];
    return std::any_of(frames, frames + backtrace(frames, kMostFramesSearched),
                       [&](const void* frame) { return line == CallSite{frame} || line == PlaceInKernel({frame}); });
}

// True once. A crash and the time limit stop the debugger by themselves, as they happen.
bool IsNewFinding(const Finding& finding)
{
    static Monitor monitor;
    static auto* const seen = new std::set<std::tuple<const Rule*, std::string, uint32_t>>;
    const Locked locked(monitor);
    return finding.rule != &rules::kCrash && finding.rule != &rules::kTimeLimit &&
           seen->emplace(finding.rule, finding.at.file, finding.at.line).second;
}

// Counts the calls that may be the one meant, and stops at one of them.
class Seeker : public LaunchObserver {
public:
    struct Search {
        const Finding* finding;  // null for any call of any core
        uint32_t number;
        std::string why;
        uint64_t stopAt;  // counted from 1; 0 for none
    };

    Seeker(const Launch& launch, Search search, uint64_t* count = nullptr)
        : search_(std::move(search)), count_(count != nullptr ? *count : ownCount_)
    {
        const Finding* finding = search_.finding;
        for (const Region& region : launch.regions) {
            if (finding != nullptr && finding->bytes && region.name == finding->object) {
                const uint64_t start = ExtentOf(region).begin;
                bytes_ = {start + finding->bytes->begin, start + finding->bytes->end};
            }
        }
    }

    std::unique_ptr<CoreObserver> Watch(Core& core) override
    {
        const bool isMeant = search_.finding == nullptr || core.number() == search_.number;
        return isMeant ? std::make_unique<OnCore>(*this, core) : nullptr;
    }

private:
    class OnCore : public CoreObserver {
    public:
        OnCore(Seeker& seeker, Core& core) : seeker_(seeker), core_(core) { core.watcherOfAllocations = this; }
        ~OnCore() override { core_.watcherOfAllocations = nullptr; }

        void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
        {
            if (!seeker_.bytes_ || Touches(footprint, *seeker_.bytes_)) {
                seeker_.Consider(instruction.at);
            }
        }
        void OnSync(const SyncEvent& event) override
        {
            if (event.IsFlag() && event.id >= core_.kind().eventIds) {
                OnBufferUsed(event.id - core_.kind().eventIds, event.at);
            } else if (!seeker_.bytes_) {
                seeker_.Consider(event.at);
            }
        }
        void OnBufferCreated(uint16_t index) override { OnBufferUsed(index, core_.buffers()[index].createdAt); }
        void OnBufferAllocated(uint16_t index) override { OnBufferUsed(index, core_.buffers()[index].changedAt); }

    private:
        static bool Touches(const Footprint& footprint, Range bytes)
        {
            return std::any_of(footprint.ranges.begin(), footprint.ranges.end(),
                               [&](Range range) { return range.begin < bytes.end && bytes.begin < range.end; });
        }

        void OnBufferUsed(uint16_t index, CallSite at)
        {
            const Finding* finding = seeker_.search_.finding;
            if (finding == nullptr || finding->object.empty() || finding->object == core_.NameOfBuffer(index)) {
                seeker_.Consider(at);
            }
        }

        Seeker& seeker_;
        Core& core_;
    };

    void Consider(CallSite at)
    {
        const Finding* finding = search_.finding;
        if ((finding == nullptr || (finding->at == at && IsBeingRun(finding->at))) && ++count_ == search_.stopAt) {
            StopInDebugger(search_.why.c_str());
        }
    }

    const Search search_;
    std::optional<Range> bytes_;  // of global memory
    uint64_t ownCount_ = 0;
    uint64_t& count_;
};

std::string whyStopAtNextLaunch;

std::unique_ptr<LaunchObserver> SeekFirstCall(const Launch& launch, const Chip&)
{
    if (whyStopAtNextLaunch.empty()) {
        return nullptr;
    }
    return std::make_unique<Seeker>(launch, Seeker::Search{nullptr, 0, std::exchange(whyStopAtNextLaunch, {}), 1});
}

const ObserverRegistration kFirstCallRegistration{kStoppingRank, &SeekFirstCall};

}  // namespace

bool IsDebugged()
{
    static const bool kIsDebugged = [] {
        const char* setting = std::getenv("OPSMATH_SIM_DEBUG");
        return setting != nullptr && *setting != '\0' && std::strcmp(setting, "0") != 0;
    }();
    return kIsDebugged;
}

void StopInDebugger(const char* why)
{
    opsim_stop_reason = why;
    opsim_breakpoint();
}

void StopAtFinding(const std::string& core, const Finding& finding)
{
    if (IsBeingRun(finding.at) && IsNewFinding(finding)) {
        StopInDebugger(FindingLog::TextOf(core, finding).c_str());
    }
}

Revisits::Revisits(const Launch& launch) : launch_(launch)
{
    for (const Region& region : launch.regions) {
        memory_.emplace_back(region.base, region.base + region.bytes);
    }
}

// An input may lie in memory that cannot be written.
void Revisits::RestoreMemory() const
{
    for (size_t index = 0; index < memory_.size(); ++index) {
        char* const base = reinterpret_cast<char*>(launch_.regions[index].base);
        if (std::string_view(base, memory_[index].size()) != memory_[index]) {
            memory_[index].copy(base, memory_[index].size());
        }
    }
}

// At the last call that fits, since it is the last store that leaves its data, and the last flag that stays set.
void Revisits::StopAt(uint32_t number, const Finding& finding, Rerun rerun) const
{
    if (!IsNewFinding(finding)) {
        return;
    }
    const std::string why = FindingLog::TextOf(launch_.NameOfCore(number), finding);
    const auto seek = [&](uint64_t stopAt) {
        uint64_t count = 0;
        RestoreMemory();
        rerun(launch_, std::make_unique<Seeker>(launch_, Seeker::Search{&finding, number, why, stopAt}, &count));
        return count;
    };
    if (const uint64_t calls = seek(0); calls == 0 || seek(calls) < calls) {
        StopInDebugger((why + "This was found after the kernel had left that line.").c_str());
    }
}

}  // namespace opsim

void opsim_stop(const char* why) { opsim::StopInDebugger(why); }

void opsim_stop_at_next_launch(const char* why) { opsim::whyStopAtNextLaunch = why; }
