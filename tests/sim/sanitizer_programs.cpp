// Runs a program of steps given as data. Findings name step N as line N, counting from 1: the test appends
// ExecuteOnItsLine, which has STEP on each of its lines.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

enum class Op : int32_t {
    End,
    Load,
    Store,
    Accumulate,
    Fill,
    Add,
    Narrow,
    Widen,
    Get,
    Set,
    GetGlobal,
    SetGlobal,
    SetFlag,
    WaitFlag,
    Barrier,
    SyncAll,
};

// Places and lengths are in bytes. For flags and barriers, dst and src are pipes and length is the event.
struct Step {
    Op op;
    int32_t dst;
    int32_t src;
    int32_t length;
    int32_t core;  // -1 for all
    int32_t line;
};

OPSIM_API void Execute(const Step& step, const LocalTensor<uint8_t>& ub, GlobalTensor<uint8_t>& global)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    const auto floats = [&](int32_t place) { return ub[place].ReinterpretCast<float>(); };
    const auto halves = [&](int32_t place) { return ub[place].ReinterpretCast<half>(); };
    const DataCopyExtParams bytes{1, static_cast<uint32_t>(step.length), 0, 0, 0};
    const int32_t count = step.length / 4;
    switch (step.op) {
        case Op::Load: DataCopyPad(ub[step.dst], global[step.src], bytes, {}); break;
        case Op::Accumulate: SetAtomicAdd<int8_t>(); [[fallthrough]];
        case Op::Store:
            DataCopyPad(global[step.dst], ub[step.src], bytes);
            SetAtomicNone();
            break;
        case Op::Fill: Duplicate(floats(step.dst), 1.1f, count); break;  // no zero byte: cores may share zeros
        case Op::Add: Add(floats(step.dst), floats(step.dst), floats(step.src), count); break;
        case Op::Narrow: Cast(halves(step.dst), floats(step.src), RoundMode::CAST_NONE, count); break;
        case Op::Widen: Cast(floats(step.dst), halves(step.src), RoundMode::CAST_NONE, count); break;
        case Op::Get: ub.GetValue(step.src); break;
        case Op::Set: ub.SetValue(step.dst, 1); break;
        case Op::GetGlobal: global.GetValue(step.src); break;
        case Op::SetGlobal: global.SetValue(step.dst, 1); break;
        case Op::SetFlag: set_flag(pipe_t(step.src), pipe_t(step.dst), step.length); break;
        case Op::WaitFlag: wait_flag(pipe_t(step.src), pipe_t(step.dst), step.length); break;
        case Op::Barrier: pipe_barrier(pipe_t(step.dst)); break;
        case Op::SyncAll: SyncAll(); break;
        case Op::End: break;
    }
}

#define STEP \
    case __LINE__: return Execute(step, ub, global);
void ExecuteOnItsLine(const Step& step, const LocalTensor<uint8_t>& ub, GlobalTensor<uint8_t>& global);

}  // namespace

extern "C" __global__ __aicore__ void RunProgram(GM_ADDR memory, GM_ADDR program)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 16384);
    GlobalTensor<uint8_t> global;
    global.SetGlobalBuffer(memory);
    for (const Step* step = reinterpret_cast<const Step*>(program); step->op != Op::End; ++step) {
        if (step->core < 0 || step->core == GetBlockIdx()) {
            ExecuteOnItsLine(*step, buffer.Get<uint8_t>(), global);
        }
    }
}
