// Sessions, in which graphs run.
#pragma once

#include <cstring>
#include <ctime>

#include "graph/graph.h"
#include "opsim/host_fp16.h"

namespace opsim {
struct SessionState;
}

namespace ge {

using RunAsyncCallback = std::function<void(Status, std::vector<Tensor>&)>;

// Of the options only ge.exec.deviceId has an effect; each other one but ge.graphRunMode leaves a warning.
Status GEInitialize(const std::map<AscendString, AscendString>& options);
Status GEFinalize();

// What has gathered on this thread since the last call.
AscendString GEGetErrorMsgV2();
AscendString GEGetWarningMsgV2();
inline std::string GEGetErrorMsg() { return GEGetErrorMsgV2().GetString(); }
inline std::string GEGetWarningMsg() { return GEGetWarningMsgV2().GetString(); }

}  // namespace ge

namespace opsim {

inline std::map<ge::AscendString, ge::AscendString> AsOptions(const std::map<std::string, std::string>& options)
{
    std::map<ge::AscendString, ge::AscendString> converted;
    for (const auto& option : options) {
        converted[option.first.c_str()] = option.second.c_str();
    }
    return converted;
}

}  // namespace opsim

namespace ge {

// The forms with std::string are templates so that {} stays unambiguous.
template <typename Text>
Status GEInitialize(const std::map<std::string, Text>& options)
{
    return GEInitialize(opsim::AsOptions(options));
}

class Session {
    using Options = std::map<AscendString, AscendString>;

public:
    explicit Session(const Options& options);
    template <typename Text>
    explicit Session(const std::map<std::string, Text>& options) : Session(opsim::AsOptions(options))
    {
    }
    ~Session();

    // Takes the graph as it is now. Its mistakes are reported when it is built, which its first run does.
    Status AddGraph(uint32_t id, const Graph& graph, const Options& options = {});
    template <typename Text>
    Status AddGraph(uint32_t id, const Graph& graph, const std::map<std::string, Text>& options)
    {
        return AddGraph(id, graph, opsim::AsOptions(options));
    }
    Status AddGraphWithCopy(uint32_t id, const Graph& graph, const Options& options = {})
    {
        return AddGraph(id, graph, options);
    }
    Status RemoveGraph(uint32_t id);

    // Checks the graph and infers its shapes from the Data nodes' descriptions, which may hold -1 and -2.
    Status CompileGraph(uint32_t id);
    // Also infers them for these inputs, whose data is not read.
    Status BuildGraph(uint32_t id, const std::vector<Tensor>& inputs);
    bool IsGraphNeedRebuild(uint32_t id);

    Status RunGraph(uint32_t id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs);
    // The callback has been called by the time this returns.
    Status RunGraphAsync(uint32_t id, const std::vector<Tensor>& inputs, RunAsyncCallback callback);

    uint64_t GetSessionId() const;

private:
    std::unique_ptr<opsim::SessionState> state_;
};

}  // namespace ge
