// Core synchronisation: SyncAll and flags between cores.
#pragma once

#include "basic_api/pipe_sync.h"
#include "basic_api/tensor.h"

namespace opsim {

// `trigger` is the pipe whose work the other cores wait for, and `held` the one that waits.
void MeetAllCores(bool vectorOnly, CallSite at, pipe_t trigger = PIPE_ALL, pipe_t held = PIPE_ALL);
void MeetThroughMemory(const Address& global, const Address& ub, int32_t usedCores, CallSite at);
void SetCrossCoreFlag(uint8_t mode, pipe_t pipe, uint16_t flagId, CallSite at);
void WaitForCrossCoreFlag(uint16_t flagId, CallSite at, pipe_t held = PIPE_S);
void SetBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, bool vectorOnly,
                  CallSite at);
void WaitForBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, bool vectorOnly,
                      CallSite at);
void PrepareBlockOrder(const Address& global, const Address& ub, CallSite at);
void WaitForPreviousBlock(CallSite at);
void ReleaseNextBlock(CallSite at);

}  // namespace opsim

namespace AscendC {

template <bool isAIVOnly = true>
OPSIM_API void SyncAll()
{
    opsim::MeetAllCores(isAIVOnly, OPSIM_CALLER);
}

template <bool isAIVOnly = true>
OPSIM_API void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                       const int32_t usedCores = 0)
{
    opsim::MeetThroughMemory(gmWorkspace.address, ubWorkspace.address, usedCores, OPSIM_CALLER);
}

template <bool isAIVOnly = true>
OPSIM_API void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                     int32_t blockIdx, int32_t eventID)
{
    opsim::SetBlockFlag(gmWorkspace.address, ubWorkspace.address, blockIdx, eventID, isAIVOnly, OPSIM_CALLER);
}

template <bool isAIVOnly = true>
OPSIM_API void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
                      int32_t blockIdx, int32_t eventID)
{
    opsim::WaitForBlockFlag(gmWorkspace.address, ubWorkspace.address, blockIdx, eventID, isAIVOnly, OPSIM_CALLER);
}

template <uint8_t modeId, pipe_t pipe>
OPSIM_API void CrossCoreSetFlag(uint16_t flagId)
{
    static_assert(OPSIM_HAS_CUBE || modeId == 0, "the simulator has no cube unit for the " OPSIM_CHIP_FAMILY
                                                 ": CrossCoreSetFlag supports mode 0 only");
    static_assert(!OPSIM_HAS_CUBE || modeId <= 2,
                  "the " OPSIM_CHIP_FAMILY " has CrossCoreSetFlag in modes 0, 1 and 2 only");
    static_assert(pipe != PIPE_S && pipe != PIPE_ALL, "CrossCoreSetFlag takes neither PIPE_S nor PIPE_ALL");
    opsim::SetCrossCoreFlag(modeId, pipe, flagId, OPSIM_CALLER);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
OPSIM_API void CrossCoreWaitFlag(uint16_t flagId)
{
    // The Atlas A2 ignores both parameters, and issues nothing more until the flag is set.
    opsim::WaitForCrossCoreFlag(flagId, OPSIM_CALLER, __NPU_ARCH__ == 3510 ? pipe : PIPE_S);
}

OPSIM_API inline void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace,
                                                    LocalTensor<int32_t>& ubWorkspace)
{
    opsim::PrepareBlockOrder(gmWorkspace.address, ubWorkspace.address, OPSIM_CALLER);
}

OPSIM_API inline void WaitPreBlock(GlobalTensor<int32_t>& /*gmWorkspace*/, LocalTensor<int32_t>& /*ubWorkspace*/)
{
    opsim::WaitForPreviousBlock(OPSIM_CALLER);
}

OPSIM_API inline void NotifyNextBlock(GlobalTensor<int32_t>& /*gmWorkspace*/, LocalTensor<int32_t>& /*ubWorkspace*/)
{
    opsim::ReleaseNextBlock(OPSIM_CALLER);
}

}  // namespace AscendC
