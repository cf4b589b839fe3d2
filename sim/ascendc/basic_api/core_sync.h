// Core synchronisation: SyncAll and flags between cores.
#pragma once

#include "basic_api/pipe_sync.h"
#include "basic_api/tensor.h"

namespace opsim {

void MeetAllCores(bool vectorOnly, SourceLine at);
void MeetThroughMemory(const Address& global, const Address& ub, int32_t usedCores, SourceLine at);
void SetCrossCoreFlag(uint16_t flagId, SourceLine at);
void WaitForCrossCoreFlag(uint16_t flagId, SourceLine at);
void SetBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, SourceLine at);
void WaitForBlockFlag(const Address& global, const Address& ub, int32_t block, int32_t eventId, SourceLine at);

}  // namespace opsim

namespace AscendC {

template <bool isAIVOnly = true>
void SyncAll(opsim::SourceLine at = {})
{
    opsim::MeetAllCores(isAIVOnly, at);
}

template <bool isAIVOnly = true>
void SyncAll(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace,
             const int32_t usedCores = 0, opsim::SourceLine at = {})
{
    opsim::MeetThroughMemory(gmWorkspace.address, ubWorkspace.address, usedCores, at);
}

template <bool isAIVOnly = true>
void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
           int32_t eventID, opsim::SourceLine at = {})
{
    opsim::SetBlockFlag(gmWorkspace.address, ubWorkspace.address, blockIdx, eventID, at);
}

template <bool isAIVOnly = true>
void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>& ubWorkspace, int32_t blockIdx,
            int32_t eventID, opsim::SourceLine at = {})
{
    opsim::WaitForBlockFlag(gmWorkspace.address, ubWorkspace.address, blockIdx, eventID, at);
}

template <uint8_t modeId, pipe_t pipe>
void CrossCoreSetFlag(uint16_t flagId, opsim::SourceLine at = {})
{
    static_assert(modeId == 0, "the simulator has no cube unit: CrossCoreSetFlag supports mode 0 only");
    static_assert(pipe != PIPE_S && pipe != PIPE_ALL, "CrossCoreSetFlag takes neither PIPE_S nor PIPE_ALL");
    opsim::SetCrossCoreFlag(flagId, at);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
void CrossCoreWaitFlag(uint16_t flagId, opsim::SourceLine at = {})
{
    opsim::WaitForCrossCoreFlag(flagId, at);
}

void InitDetermineComputeWorkspace(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace,
                                   opsim::SourceLine at = {});
void WaitPreBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace, opsim::SourceLine at = {});
void NotifyNextBlock(GlobalTensor<int32_t>& gmWorkspace, LocalTensor<int32_t>& ubWorkspace, opsim::SourceLine at = {});

}  // namespace AscendC
