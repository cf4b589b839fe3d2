// System: core numbers, the clock and the workspace.
#pragma once

#include "basic_api/constants.h"
#include "basic_api/pipe_sync.h"
#include "opsim/instruction.h"

namespace opsim {

int64_t ReadSystemCounter(CallSite at);

}  // namespace opsim

namespace AscendC {

int64_t GetBlockIdx();
int64_t GetBlockNum();
int64_t GetSubBlockIdx();
int64_t GetSubBlockNum();
inline int64_t GetTaskRatio() { return GetSubBlockNum(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }
inline void GetArchVersion(uint32_t& coreVersion)
{
    // The digits of __CCE_AICORE__, read as hexadecimal.
    coreVersion = __CCE_AICORE__ / 100 << 8 | __CCE_AICORE__ / 10 % 10 << 4 | __CCE_AICORE__ % 10;
}
constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
int64_t GetProgramCounter();

// Real time, at the rate of the chip's system counter.
OPSIM_API inline int64_t GetSystemCycle() { return opsim::ReadSystemCounter(OPSIM_CALLER); }

// Turns atomics off and restores the mask.
void InitSocState();

// Has no effect once the system workspace is set, as it is in a kernel that an operator launches.
void SetSysWorkspace(GM_ADDR workspace);
void SetSysWorkspaceForce(GM_ADDR workspace);
GM_ADDR GetUserWorkspace(GM_ADDR workspace);

// Hints to the caches and marks for the profiler change no result.
inline void ICachePreLoad(const int64_t /*preFetchLen*/) {}
inline int64_t GetICachePreloadStatus() { return 0; }
inline void MetricsProfStart() {}
inline void MetricsProfStop() {}

// Launches never overlap here, so the previous one has always ended.
template <pipe_t vectorPipe = PIPE_MTE3, pipe_t cubePipe = PIPE_FIX, bool force = false>
void SetNextTaskStart()
{
}

template <bool force = false>
void WaitPreTaskEnd()
{
}

enum class EngineType { AIC = 1, AIV = 2 };

template <EngineType engine, auto function, typename... Args>
void Async([[maybe_unused]] Args... args)
{
    if constexpr (static_cast<int32_t>(engine) == g_coreType) {
        function(args...);
    }
}

}  // namespace AscendC

GM_ADDR GetSysWorkSpacePtr();

// The addresses that the kernel was launched with, followed by the tiling data itself.
uint64_t get_para_base();

inline void asc_prof_start() {}
inline void asc_prof_stop() {}

int64_t get_block_idx();  // the same on all cores of a block, unlike GetBlockIdx
inline int64_t get_block_num() { return AscendC::GetBlockNum(); }
inline int64_t get_subblockid() { return AscendC::GetSubBlockIdx(); }
inline int64_t get_subblockdim() { return AscendC::GetSubBlockNum(); }

namespace AscendC {
using ::GetSysWorkSpacePtr;
}
