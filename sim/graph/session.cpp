// Initialisation, sessions and their messages.
#include <atomic>
#include <mutex>

#include "core/chip.h"
#include "ge/ge_api.h"
#include "graph/plan.h"
#include "opsim/recent_error.h"

namespace opsim {

struct SessionState {
    struct Entry {
        Plan plan;
        std::string mistake;
        bool compiled = false;
    };

    Entry& Find(uint32_t graph)
    {
        const auto found = graphs.find(graph);
        OPSIM_FAIL_IF(found == graphs.end(), kInvalidParameter, "the session has no graph %u", graph);
        return found->second;
    }

    // Null once the failure is recorded.
    const Plan* Compiled(uint32_t graph)
    {
        Entry& entry = Find(graph);
        OPSIM_FAIL_IF(!entry.mistake.empty(), kInvalidParameter, "%s", entry.mistake.c_str());
        std::vector<std::optional<ge::TensorDesc>> descs;
        for (const Feed& feed : entry.plan.inputs) {
            descs.push_back(feed.desc);
        }
        entry.compiled = entry.compiled || InferAll(entry.plan, descs);
        return entry.compiled ? &entry.plan : nullptr;
    }

    uint64_t id = 0;
    std::map<ge::AscendString, ge::AscendString> options;
    std::mutex mutex;
    std::map<uint32_t, Entry> graphs;
};

namespace {

using Options = std::map<ge::AscendString, ge::AscendString>;

constexpr const char* kDeviceOption = "ge.exec.deviceId";
std::atomic<bool> engineInitialised{false};
std::atomic<int32_t> defaultDevice{0};
thread_local std::string warnings;

void WarnOfUnused(const Options& options)
{
    for (const auto& option : options) {
        const std::string warning = Format("the option %s has no effect in the simulator\n", option.first.GetString());
        if (option.first != kDeviceOption && option.first != "ge.graphRunMode" &&
            warnings.find(warning) == std::string::npos) {
            warnings += warning;
        }
    }
}

int32_t DeviceIn(const Options& options)
{
    const auto option = options.find(kDeviceOption);
    if (option == options.end()) {
        return defaultDevice;
    }
    uint32_t count = 0;
    aclrtGetDeviceCount(&count);
    for (uint32_t device = 0; device < count; ++device) {
        if (option->second == std::to_string(device).c_str()) {
            return device;
        }
    }
    throw Failure(kInvalidParameter, Format("%s is '%s', but the devices are 0 to %u", kDeviceOption,
                                            option->second.GetString(), count - 1));
}

// Examples seldom ask for the message when a call fails, so it goes to standard error as well.
template <typename Action>
ge::Status Attempt(const char* api, Action action)
{
    try {
        if (action()) {
            return ge::SUCCESS;
        }
    } catch (const Failure& failure) {
        RecordError("%s", failure.what());
    }
    const std::string message = ge::GEGetErrorMsg();
    fprintf(stderr, "%s failed: %s\n", api, message.c_str());
    RecordError("%s", message.c_str());
    return ge::FAILED;
}

template <typename Action>
ge::Status InSession(SessionState& session, const char* api, Action action)
{
    const std::lock_guard lock(session.mutex);
    return Attempt(api, [&] {
        OPSIM_FAIL_IF(!engineInitialised, kInvalidParameter, "GEInitialize has not been called, or GEFinalize has");
        return action();
    });
}

class DeviceInUse {
public:
    explicit DeviceInUse(int32_t device) : device_(device)
    {
        OPSIM_FAIL_IF(aclrtSetDevice(device) != ACL_SUCCESS, kRuntimeError, "device %d cannot be used", device);
    }
    ~DeviceInUse() { aclrtResetDevice(device_); }

private:
    int32_t device_;
};

}  // namespace
}  // namespace opsim

namespace ge {

Status GEInitialize(const std::map<AscendString, AscendString>& options)
{
    return opsim::Attempt(__func__, [&] {
        opsim::WarnOfUnused(options);
        opsim::defaultDevice = opsim::DeviceIn(options);
        return opsim::engineInitialised = opsim::FindChip() != nullptr;
    });
}

Status GEFinalize()
{
    opsim::engineInitialised = false;
    opsim::defaultDevice = 0;
    return SUCCESS;
}

AscendString GEGetErrorMsgV2() { return opsim::TakeRecentError(); }
AscendString GEGetWarningMsgV2() { return std::exchange(opsim::warnings, "").c_str(); }

Session::Session(const Options& options) : state_(std::make_unique<opsim::SessionState>())
{
    static std::atomic<uint64_t> sessions{0};
    state_->id = sessions++;
    state_->options = options;
    opsim::WarnOfUnused(options);
}

Session::~Session() = default;

uint64_t Session::GetSessionId() const { return state_->id; }

Status Session::AddGraph(uint32_t id, const Graph& graph, const Options& options)
{
    return opsim::InSession(*state_, __func__, [&] {
        const auto [entry, isNew] = state_->graphs.try_emplace(id);
        OPSIM_FAIL_IF(!isNew, opsim::kInvalidParameter, "the session already has a graph %u", id);
        opsim::WarnOfUnused(options);
        try {
            entry->second.plan = opsim::MakePlan(graph.SimulatedEnds());
        } catch (const opsim::Failure& failure) {
            entry->second.mistake = failure.what();
        }
        return true;
    });
}

Status Session::RemoveGraph(uint32_t id)
{
    return opsim::InSession(*state_, __func__, [&] {
        state_->Find(id);
        return state_->graphs.erase(id) != 0;
    });
}

Status Session::CompileGraph(uint32_t id)
{
    return opsim::InSession(*state_, __func__, [&] { return state_->Compiled(id) != nullptr; });
}

Status Session::BuildGraph(uint32_t id, const std::vector<Tensor>& inputs)
{
    return opsim::InSession(*state_, __func__, [&] {
        std::vector<std::optional<TensorDesc>> descs;
        for (const Tensor& input : inputs) {
            descs.push_back(input.GetTensorDesc());
        }
        const opsim::Plan* plan = state_->Compiled(id);
        return plan && (inputs.empty() || opsim::InferAll(*plan, descs));
    });
}

bool Session::IsGraphNeedRebuild(uint32_t id)
{
    const std::lock_guard lock(state_->mutex);
    return state_->graphs.count(id) == 0;
}

Status Session::RunGraph(uint32_t id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs)
{
    return opsim::InSession(*state_, __func__, [&] {
        const opsim::Plan* plan = state_->Compiled(id);
        const opsim::DeviceInUse device(opsim::DeviceIn(state_->options));
        return plan && opsim::Execute(*plan, inputs, outputs);
    });
}

Status Session::RunGraphAsync(uint32_t id, const std::vector<Tensor>& inputs, RunAsyncCallback callback)
{
    if (!callback) {
        opsim::RecordError("RunGraphAsync needs a callback");
        return FAILED;
    }
    std::vector<Tensor> outputs;
    const Status status = RunGraph(id, inputs, outputs);
    callback(status, outputs);
    return SUCCESS;
}

}  // namespace ge
