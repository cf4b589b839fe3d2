// Pipe synchronisation: flags and barriers within one core.
#pragma once

#include "basic_api/qualifiers.h"
#include "opsim/instruction.h"

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
enum event_t : int { EVENT_ID0, EVENT_ID1, EVENT_ID2, EVENT_ID3, EVENT_ID4, EVENT_ID5, EVENT_ID6, EVENT_ID7 };

namespace opsim {

void RaiseFlag(pipe_t from, pipe_t to, int32_t eventId, CallSite at);
void AwaitFlag(pipe_t from, pipe_t to, int32_t eventId, CallSite at);
// Sets a flag and waits for it, with the id that FetchEventID would give, as some of the toolkit's calls do within.
void PassFlag(pipe_t from, pipe_t to, CallSite at);
void DrainPipe(pipe_t pipe, CallSite at);

constexpr uint8_t EventBetween(pipe_t from, pipe_t to) { return static_cast<uint8_t>(from << 4 | to); }

}  // namespace opsim

OPSIM_API inline void set_flag(pipe_t from, pipe_t to, int32_t eventId)
{
    opsim::RaiseFlag(from, to, eventId, OPSIM_CALLER);
}
OPSIM_API inline void wait_flag(pipe_t from, pipe_t to, int32_t eventId)
{
    opsim::AwaitFlag(from, to, eventId, OPSIM_CALLER);
}
OPSIM_API inline void pipe_barrier(pipe_t pipe) { opsim::DrainPipe(pipe, OPSIM_CALLER); }

namespace AscendC {

using TEventID = int8_t;

enum class HardEvent : uint8_t {
    MTE2_V = opsim::EventBetween(PIPE_MTE2, PIPE_V),
    V_MTE2 = opsim::EventBetween(PIPE_V, PIPE_MTE2),
    MTE3_V = opsim::EventBetween(PIPE_MTE3, PIPE_V),
    V_MTE3 = opsim::EventBetween(PIPE_V, PIPE_MTE3),
    V_V = opsim::EventBetween(PIPE_V, PIPE_V),
    MTE3_MTE2 = opsim::EventBetween(PIPE_MTE3, PIPE_MTE2),
    MTE2_MTE3 = opsim::EventBetween(PIPE_MTE2, PIPE_MTE3),
    S_V = opsim::EventBetween(PIPE_S, PIPE_V),
    V_S = opsim::EventBetween(PIPE_V, PIPE_S),
    S_MTE2 = opsim::EventBetween(PIPE_S, PIPE_MTE2),
    MTE2_S = opsim::EventBetween(PIPE_MTE2, PIPE_S),
    S_MTE3 = opsim::EventBetween(PIPE_S, PIPE_MTE3),
    MTE3_S = opsim::EventBetween(PIPE_MTE3, PIPE_S),
    MTE2_MTE1 = opsim::EventBetween(PIPE_MTE2, PIPE_MTE1),
    MTE1_MTE2 = opsim::EventBetween(PIPE_MTE1, PIPE_MTE2),
    MTE1_M = opsim::EventBetween(PIPE_MTE1, PIPE_M),
    M_MTE1 = opsim::EventBetween(PIPE_M, PIPE_MTE1),
    M_V = opsim::EventBetween(PIPE_M, PIPE_V),
    V_M = opsim::EventBetween(PIPE_V, PIPE_M),
    MTE3_MTE1 = opsim::EventBetween(PIPE_MTE3, PIPE_MTE1),
    MTE1_MTE3 = opsim::EventBetween(PIPE_MTE1, PIPE_MTE3),
    MTE1_V = opsim::EventBetween(PIPE_MTE1, PIPE_V),
    V_MTE1 = opsim::EventBetween(PIPE_V, PIPE_MTE1),
    MTE2_M = opsim::EventBetween(PIPE_MTE2, PIPE_M),
    M_MTE2 = opsim::EventBetween(PIPE_M, PIPE_MTE2),
    M_FIX = opsim::EventBetween(PIPE_M, PIPE_FIX),
    FIX_M = opsim::EventBetween(PIPE_FIX, PIPE_M),
    M_S = opsim::EventBetween(PIPE_M, PIPE_S),
    FIX_S = opsim::EventBetween(PIPE_FIX, PIPE_S),
    MTE2_FIX = opsim::EventBetween(PIPE_MTE2, PIPE_FIX),
    FIX_MTE2 = opsim::EventBetween(PIPE_FIX, PIPE_MTE2),
    MTE1_FIX = opsim::EventBetween(PIPE_MTE1, PIPE_FIX),
    FIX_MTE1 = opsim::EventBetween(PIPE_FIX, PIPE_MTE1),
    FIX_MTE3 = opsim::EventBetween(PIPE_FIX, PIPE_MTE3),
    FIX_FIX = opsim::EventBetween(PIPE_FIX, PIPE_FIX),
    FIX_V = opsim::EventBetween(PIPE_FIX, PIPE_V),
    V_FIX = opsim::EventBetween(PIPE_V, PIPE_FIX),
    MAX = UINT8_MAX,
};

enum class MemDsbT : uint8_t { ALL, DDR, UB, SEQ };

}  // namespace AscendC

namespace opsim {

constexpr pipe_t SourceOf(AscendC::HardEvent event) { return static_cast<pipe_t>(static_cast<int>(event) >> 4); }
constexpr pipe_t TargetOf(AscendC::HardEvent event) { return static_cast<pipe_t>(static_cast<int>(event) & 15); }

}  // namespace opsim

namespace AscendC {

template <HardEvent event>
OPSIM_API void SetFlag(int32_t eventID)
{
    opsim::RaiseFlag(opsim::SourceOf(event), opsim::TargetOf(event), eventID, OPSIM_CALLER);
}

template <HardEvent event>
OPSIM_API void WaitFlag(int32_t eventID)
{
    opsim::AwaitFlag(opsim::SourceOf(event), opsim::TargetOf(event), eventID, OPSIM_CALLER);
}

template <pipe_t pipe>
OPSIM_API void PipeBarrier()
{
    opsim::DrainPipe(pipe, OPSIM_CALLER);
}

template <MemDsbT memory>
OPSIM_API void DataSyncBarrier()
{
    opsim::DrainPipe(PIPE_S, OPSIM_CALLER);
}

// Holds back the compiler only.
inline void Barrier() { asm volatile("" ::: "memory"); }

template <pipe_t src, pipe_t dst>
class TQueSync {
public:
    OPSIM_API void SetFlag(TEventID id) { opsim::RaiseFlag(src, dst, id, OPSIM_CALLER); }
    OPSIM_API void WaitFlag(TEventID id) { opsim::AwaitFlag(src, dst, id, OPSIM_CALLER); }
};

}  // namespace AscendC
