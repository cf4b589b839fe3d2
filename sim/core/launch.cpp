// Starting a launch: its settings from the environment, its observers, and the direct launch that Python calls.
#include "core/launch.h"

#include <sched.h>
#include <strings.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "core/debugger.h"
#include "core/execution.h"
#include "core/text.h"
#include "opsim/kernel_binary.h"
#include "opsim/recent_error.h"

namespace opsim {
namespace {

constexpr uint32_t kMaxBlocks = 65535;
constexpr double kMaxThreads = 1024;
constexpr double kDefaultTimeLimitSeconds = 20;
constexpr double kMaxTimeLimitSeconds = 1e8;

std::multimap<int, ObserverFactory>& Factories()
{
    static auto* factories = new std::multimap<int, ObserverFactory>;
    return *factories;
}

std::vector<std::unique_ptr<LaunchObserver>> MakeObservers(const Launch& launch, const Chip& chip)
{
    std::vector<std::unique_ptr<LaunchObserver>> observers;
    for (const auto& [rank, factory] : Factories()) {
        if (auto observer = factory(launch, chip)) {
            observers.push_back(std::move(observer));
            if (observers.back()->IsLast()) {
                break;
            }
        }
    }
    return observers;
}

int UsableProcessors()
{
    cpu_set_t processors;
    return sched_getaffinity(0, sizeof(processors), &processors) == 0 ? CPU_COUNT(&processors) : 1;
}

const char* Variable(const char* name)
{
    const char* text = std::getenv(name);
    return text != nullptr && *text != '\0' ? text : nullptr;
}

double NumberFrom(const char* name, double fallback, double min, double max, std::string& error)
{
    const char* text = Variable(name);
    if (text == nullptr) {
        return fallback;
    }
    char* end = nullptr;
    const double value = std::strtod(text, &end);
    if (*end == '\0' && value >= min && value <= max) {
        return value;
    }
    error = Format("%s is '%s'; it must be a number from %.0f to %.0f", name, text, min, max);
    return fallback;
}

Settings ReadSettings(const Launch& launch, std::string& error)
{
    static const int kProcessors = UsableProcessors();
    Settings settings = {};
    settings.chip = launch.chip != nullptr ? launch.chip : FindChip();
    if (settings.chip == nullptr) {
        error = TakeRecentError();
    }
    settings.threads = static_cast<uint32_t>(NumberFrom("OPSMATH_SIM_THREADS", kProcessors, 1, kMaxThreads, error));
    const double seconds =
        NumberFrom("OPSMATH_SIM_TIME_LIMIT", kDefaultTimeLimitSeconds, 0, kMaxTimeLimitSeconds, error);
    settings.tickLimit = static_cast<uint32_t>(std::ceil(seconds * kTicksPerSecond));
    if (const char* onError = Variable("OPSMATH_SIM_ON_ERROR")) {
        settings.continuesOnError = strcasecmp(onError, "continue") == 0;
        if (!settings.continuesOnError && strcasecmp(onError, "stop") != 0) {
            error = Format("OPSMATH_SIM_ON_ERROR is '%s'; it must be 'stop' or 'continue'", onError);
        }
    }
    if (IsDebugged()) {
        settings.threads = 1;
        settings.printsAtOnce = true;
    }
    return settings;
}

// Silently, and with no trace in the journal.
void Rerun(const Launch& launch, std::unique_ptr<LaunchObserver> first)
{
    std::string error;
    Settings settings = ReadSettings(launch, error);
    settings.printsAtOnce = false;
    auto observers = MakeObservers(launch, *settings.chip);
    observers.insert(observers.begin(), std::move(first));
    Execution(launch, settings, std::move(observers)).RunCores();
}

void RunCoresInDebugger(Execution& execution)
{
    const Revisits revisits(execution.launch());
    execution.RunCores();
    for (const FindingLog::Entry* entry : execution.log().Sorted()) {
        revisits.StopAt(entry->core, entry->finding, &Rerun);
    }
}

}  // namespace

std::string BlockShape::NameOf(uint32_t core) const
{
    return Format("%score %u", cubes == 0 ? "" : IsCube(core) ? "cube " : "vector ", IndexInKind(core));
}

const bool kRunsCubeSides = true;

ObserverRegistration::ObserverRegistration(int rank, ObserverFactory factory) { Factories().emplace(rank, factory); }

LaunchResult Run(const Launch& launch)
{
    std::string error;
    const Settings settings = ReadSettings(launch, error);
    if (launch.blockCount == 0 || launch.blockCount > kMaxBlocks) {
        error = Format("the block count is %u; it must be from 1 to %u", launch.blockCount, kMaxBlocks);
    }
    if (error.empty() && launch.shape.cubes != 0 && settings.chip->cube.pipeCount == 0) {
        error = Format("the simulator has no cube unit for the %s", settings.chip->family);
    }
    if (!error.empty()) {
        return RefuseLaunch(launch, error);
    }
    for (const KernelEntry entry : {launch.entry, launch.cubeEntry}) {
        if (entry != nullptr) {
            KeepLinesOf(reinterpret_cast<const void*>(entry));
        }
    }
    Execution execution(launch, settings, MakeObservers(launch, *settings.chip));
    if (IsDebugged() && !execution.rehearses()) {  // whose memory must not be touched
        RunCoresInDebugger(execution);
    } else {
        execution.RunCores();
    }
    return execution.Conclude();
}

}  // namespace opsim

// scripts/opsmath/direct.py has the same structures.
struct DirectRegion {
    const char* name;
    uint8_t* base;
    uint64_t bytes;
    opsim::Region::Role role;
};

struct DirectLaunch {
    const char* name;
    opsim::KernelEntry entry;
    uint8_t* const* arguments;
    uint32_t argumentCount;
    const DirectRegion* regions;
    uint32_t regionCount;
    uint32_t blockCount;
    uint64_t tilingKey;
    bool autoSync;
    const char* chip;  // its description, or null
    opsim::KernelEntry cubeEntry;
    opsim::BlockShape shape;
};

// Returns the launch's line of the journal, valid until the next call on this thread.
extern "C" const char* opsim_run_kernel(const DirectLaunch* direct)
{
    opsim::Launch launch;
    launch.operatorType = direct->name;
    launch.entry = direct->entry;
    launch.cubeEntry = direct->cubeEntry;
    launch.shape = direct->shape;
    launch.arguments.assign(direct->arguments, direct->arguments + direct->argumentCount);
    for (uint32_t index = 0; index < direct->regionCount; ++index) {
        const DirectRegion& region = direct->regions[index];
        launch.regions.push_back({region.name, region.base, region.bytes, region.role});
    }
    launch.blockCount = direct->blockCount;
    launch.tilingKey = direct->tilingKey;
    launch.autoSync = direct->autoSync;
    thread_local std::string record;
    if (direct->chip != nullptr && (launch.chip = opsim::DescribedChip(direct->chip)) == nullptr) {
        record = opsim::RefuseLaunch(launch, opsim::TakeRecentError()).record;
    } else {
        record = opsim::Run(launch).record;
    }
    return record.c_str();
}
