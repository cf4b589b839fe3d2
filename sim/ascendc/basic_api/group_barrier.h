// Group barriers: one group of cores waits for another.
#pragma once

#include "basic_api/tensor.h"

namespace opsim {

struct CoreGroups {
    static constexpr uint64_t kBytesPerCore = 512;

    uint64_t WorkspaceBytes() const { return kBytesPerCore * (arriving > waiting ? arriving : waiting); }

    const uint8_t* workspace;
    uint32_t arriving;
    uint32_t waiting;
    // How often this core has done either.
    uint32_t arrivals = 0;
    uint32_t waits = 0;
};

void ArriveForGroup(CoreGroups& groups, uint32_t index, CallSite at);
void WaitForGroup(CoreGroups& groups, uint32_t index, CallSite at);

}  // namespace opsim

namespace AscendC {

enum class PipeMode : uint8_t { SCALAR_MODE = 0, MTE3_MODE = 1, MAX };

template <PipeMode pipeMode>
class GroupBarrier {
    static_assert(pipeMode == PipeMode::MTE3_MODE, "GroupBarrier takes only PipeMode::MTE3_MODE");

public:
    GroupBarrier(GM_ADDR groupWorkspace, uint32_t arriveSizeIn, uint32_t waitSizeIn)
        : groups_{groupWorkspace, arriveSizeIn, waitSizeIn}
    {
    }

    OPSIM_API void Arrive(uint32_t arriveIndex) { opsim::ArriveForGroup(groups_, arriveIndex, OPSIM_CALLER); }
    OPSIM_API void Wait(uint32_t waitIndex) { opsim::WaitForGroup(groups_, waitIndex, OPSIM_CALLER); }
    uint64_t GetWorkspaceLen() { return groups_.WorkspaceBytes(); }

private:
    opsim::CoreGroups groups_;
};

}  // namespace AscendC
