// Launching a kernel of the program itself. Nothing declares its tensors, so its regions are the live allocations.
#include "opsim/kernel_launch.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <mutex>

#include "acl/device.h"
#include "acl/handles.h"
#include "acl/memory.h"
#include "acl/program_trace.h"
#include "acl/status.h"
#include "acl/stream.h"
#include "core/chip.h"
#include "core/current_core.h"
#include "core/report.h"
#include "core/running_core.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr size_t kMostAllocations = 30000;  // with the arguments, below the first number of a table

// Owns all that the launch needs, since it runs after the call has returned.
class ProgramsLaunch {
public:
    ProgramsLaunch(const LaunchSite& site, const Twin& twin, KernelEntry entry, const void* call, size_t callBytes)
        : allocations_(DeviceAllocations())
    {
        launch_.operatorType = site.kernel;
        launch_.entry = launch_.cubeEntry = entry;
        launch_.shape = {twin.cubes, twin.vectors};
        launch_.blockCount = static_cast<uint32_t>(std::min<uint64_t>(site.config.grid.Count(), UINT32_MAX));
        launch_.dynamicUbBytes = site.config.dynamicUbBytes;
        launch_.autoSync = site.autoSync;
        launch_.arguments.resize((callBytes + sizeof(uint8_t*) - 1) / sizeof(uint8_t*));
        std::memcpy(launch_.arguments.data(), call, callBytes);
    }

    void AddArgument(const std::string& name, const KernelArgument& argument, bool isWorkspace)
    {
        for (size_t offset = 0; offset + sizeof(uint8_t*) <= argument.bytes; offset += sizeof(uint8_t*)) {
            uint8_t* pointer = nullptr;
            std::memcpy(&pointer, static_cast<const uint8_t*>(argument.value) + offset, sizeof(pointer));
            if (isWorkspace && argument.isPointer && pointer != nullptr) {
                launch_.systemWorkspace = pointer -= CurrentChip().systemWorkspaceBytes;
            }
            if (const auto allocation = AllocationAt(pointer); allocation && allocation->onDevice) {
                const bool isScratch = isWorkspace || strcasestr(name.c_str(), "workspace") != nullptr;
                AddRegion(allocation, argument.isPointer ? name : Format("the pointer at byte %zu of ", offset) + name,
                          isScratch ? Region::Role::Workspace : Region::Role::Output);
                named_.push_back(allocation);
            } else if (argument.isPointer && pointer != nullptr) {
                // Passing it is no fault, only using it.
                launch_.regions.push_back(
                    {name + ", which is not from aclrtMalloc or has been freed", pointer, 0, Region::Role::Output});
            }
        }
    }

    LaunchResult Execute()
    {
        if (allocations_->size() > kMostAllocations) {
            return Refuse(Format("the simulator follows at most %zu live allocations", kMostAllocations));
        }
        // The kernel may find their addresses in memory.
        for (const auto& allocation : *allocations_) {
            AddRegion(allocation, "an allocation", Region::Role::Output);
        }
        const LaunchResult result = Run(launch_);
        WriteProgramTrace();  // now, since the program may yet abort
        const auto isFreed = [](const auto& allocation) { return allocation->freed.load(); };
        if (!result.failed && std::any_of(named_.begin(), named_.end(), isFreed)) {
            return FailLaunch(launch_, "aclrtFree released its memory before it ended; synchronise the stream first");
        }
        return result;
    }

    LaunchResult Refuse(const std::string& cause) const { return RefuseLaunch(launch_, cause); }

private:
    void AddRegion(const std::shared_ptr<Allocation>& allocation, std::string name, Region::Role role)
    {
        if (std::find(named_.begin(), named_.end(), allocation) == named_.end()) {
            launch_.regions.push_back(
                {std::move(name), allocation->base, allocation->bytes, role, &allocation->written});
        }
    }

    std::shared_ptr<const Allocations> allocations_;  // all that were live at the call
    Allocations named_;                               // by an argument
    Launch launch_;
};

// The kernels that start cube cores.
class Twins {
public:
    static Twins& All()
    {
        static auto* twins = new Twins;
        return *twins;
    }

    void Add(AnyFunction function, const Twin& twin, AnyFunction like)
    {
        const std::lock_guard lock(mutex_);
        known_[function] = {twin, like};
    }

    Twin Of(AnyFunction function)
    {
        const std::lock_guard lock(mutex_);
        const auto found = known_.find(function);
        if (found == known_.end()) {
            return {};
        }
        const auto& [twin, like] = found->second;
        const auto model = like == nullptr ? found : known_.find(like);
        return model == known_.end() ? Twin{}
                                     : Twin{twin.onCube, model->second.first.cubes, model->second.first.vectors};
    }

private:
    std::mutex mutex_;
    std::map<AnyFunction, std::pair<Twin, AnyFunction>> known_;
};

// Empty if there is none.
std::string ObjectionTo(const LaunchConfig& config)
{
    if (config.reserved != nullptr) {
        return "the second value in <<<>>> must be 0 or nullptr; the stream is the third";
    }
    const Chip* chip = FindChip();
    if (chip == nullptr) {
        return {};  // the launch says why
    }
    if (config.architecture != chip->architecture) {
        return Format("the kernel was compiled for dav-%u, and OPSMATH_SIM_CHIP is %s, which is dav-%u",
                      config.architecture, chip->name, chip->architecture);
    }
    const uint32_t ubBytes = chip->core.MemoryOf(Space::Ub).bytes;
    if (config.architecture == 3510 && config.dynamicUbBytes > ubBytes) {
        return Format("<<<>>> asks for %lu bytes of dynamic UB, and the UB has %u", config.dynamicUbBytes, ubBytes);
    }
    return {};
}

// A program may end without waiting for its kernels, whose findings would then be lost.
void FinishLaunches()
{
    if (CoreOnThisThread() == nullptr) {
        for (const auto& [handle, stream] : Handles<Stream>::Live().All()) {
            stream->Close(false);
        }
        WriteProgramTrace();
    }
}

// From the start, since the program may also call operators.
[[maybe_unused]] const bool kIsTraced = BeginProgramTrace() && std::atexit(&FinishLaunches) == 0;

}  // namespace

Twin TwinOf(AnyFunction function) { return Twins::All().Of(function); }

bool IsOnCubeCore() { return RunningCore::Current().IsCube(); }

void* EnterWorkspace(const void* workspace)
{
    const auto address = reinterpret_cast<uintptr_t>(workspace);
    RunningCore& core = RunningCore::Current();
    core.kernel.systemWorkspace = reinterpret_cast<uint8_t*>(address);
    return address == 0 ? nullptr : reinterpret_cast<void*>(address + core.chip().systemWorkspaceBytes);
}

int EnqueueProgramsKernel(const LaunchSite& site, const Twin& twin, KernelEntry entry, const void* call,
                          size_t callBytes, std::initializer_list<KernelArgument> arguments)
{
    [[maybe_unused]] static const int registered = std::atexit(&FinishLaunches);
    const auto launch = std::make_shared<ProgramsLaunch>(site, twin, entry, call, callBytes);
    const bool isNamed = site.arguments.size() == arguments.size();
    for (size_t index = 0; index < arguments.size(); ++index) {
        launch->AddArgument(isNamed ? site.arguments.begin()[index] : Format("argument %zu", index + 1),
                            arguments.begin()[index], arguments.size() - index == site.workspaceFromEnd);
    }
    if (const std::string objection = ObjectionTo(site.config); !objection.empty()) {
        launch->Refuse(objection);
        return NoteLastError(ACL_ERROR_INVALID_PARAM);
    }
    const aclError status = Enqueue(site.config.stream, [launch] { return launch->Execute(); });
    if (status != ACL_SUCCESS) {
        launch->Refuse(TakeRecentError());  // <<<>>> has no result, so nobody else would tell
    }
    return status;
}

uintptr_t PastSystemWorkspace(uintptr_t workspace) { return workspace + CurrentChip().systemWorkspaceBytes; }

void CopyCall(void* to, const void* from, size_t bytes) { std::memcpy(to, from, bytes); }

}  // namespace opsim

void opsim_add_twin(opsim::AnyFunction function, opsim::AnyFunction onCube, int cubes, int vectors,
                    opsim::AnyFunction like)
{
    opsim::Twins::All().Add(function, {onCube, static_cast<uint8_t>(cubes), static_cast<uint8_t>(vectors)}, like);
}
