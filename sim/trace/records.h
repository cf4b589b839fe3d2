// What a trace holds. scripts/opsmath/trace.py has the same layouts.
#pragma once

#include <cstdint>

namespace opsim {

// The first nine are an instruction and then the kinds of SyncEvent.
enum class StepKind : uint8_t {
    Instruction,
    SetFlag,
    WaitFlag,
    Barrier,
    BarrierAll,
    MeetCores,
    FlushCache,
    Send,     // `repeats` is the signal's id, and `hardwareSteps` the number of its senders
    Receive,  // likewise. `flag` is 1 if it ends a SyncAll
    ScalarWork = 254,
    ClockTicks = 255,
};

constexpr bool JoinsCores(StepKind kind)
{
    return kind == StepKind::MeetCores || kind == StepKind::Send || kind == StepKind::Receive;
}

struct Step {
    uint64_t repeats;
    uint32_t site;
    uint32_t flag;  // of an instruction: its entry in the FunctionLog, or 0
    uint32_t cyclesPerRepeat;
    uint32_t hardwareSteps;
    uint32_t touches;
    uint32_t queueSite;     // where the queue whose flag is waited for got its buffers
    uint16_t queueBuffers;  // how many; 0 for any other flag
    StepKind kind;
    uint8_t pipe;
    uint8_t toPipe;
    uint8_t rough;
    uint8_t unitFlag;
    uint8_t byLibrary;
};

struct Touch {
    int64_t begin;  // from the start of the local memory or of the region
    int64_t end;
    int64_t bytes;
    uint32_t step;  // 0 until the trace is unpacked
    uint32_t runs;
    uint32_t blockStride;
    uint32_t repeatStride;
    uint16_t owner;
    uint16_t queueBuffers;  // of the queue that holds it, or 0
    uint8_t space;
    uint8_t kind;
    uint8_t bits;
    uint8_t bypassL2;
};

}  // namespace opsim
