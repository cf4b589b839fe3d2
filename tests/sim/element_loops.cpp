// Runs a program of scalar loops, copies and barriers that is given as data.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

enum class Op : int32_t {
    End,
    Get,
    Set,
    GetGlobal,
    SetGlobal,
    Bump,
    BumpGlobal,
    Load,
    Store,
    Fill,
    Barrier,
    Flush,
    Requeue,
    SyncAll
};

// A loop visits `count` elements from `first`. A copy takes as many blocks, from the block of `first`.
struct Step {
    Op op;
    int32_t core;  // -1 for all
    int32_t first;
    int32_t stride;
    int32_t count;
};

// Each access has a line of its own, as in RunLoops.
void AccessRaw(Op op, uint32_t* ub, uint32_t* global, int32_t index, uint32_t turn)
{
    [[maybe_unused]] volatile uint32_t seen;
    switch (op) {
        case Op::Get: seen = ub[index]; break;
        case Op::Set: ub[index] = turn; break;
        case Op::GetGlobal: seen = global[index]; break;
        case Op::SetGlobal: global[index] = turn; break;
        case Op::Bump: ub[index + 1] = ub[index] + 1; break;
        default: global[index + 1] = global[index] + 1; break;
    }
}

}  // namespace

extern "C" __global__ __aicore__ void RunLoops(GM_ADDR memory, GM_ADDR program, uint32_t elements, bool raw)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queue;
    pipe.InitBuffer(queue, 1, elements * sizeof(uint32_t));
    LocalTensor<uint32_t> held = queue.AllocTensor<uint32_t>();
    LocalTensor<uint32_t> ub = held;
    GlobalTensor<uint32_t> global;
    global.SetGlobalBuffer(reinterpret_cast<uint32_t*>(memory));

    for (const Step* step = reinterpret_cast<const Step*>(program); step->op != Op::End; ++step) {
        if (step->core >= 0 && step->core != GetBlockIdx()) {
            continue;
        }
        for (int32_t turn = 0, index = step->first; step->op < Op::Load && turn < step->count;
             ++turn, index += step->stride) {
            if (raw) {
                AccessRaw(step->op, reinterpret_cast<uint32_t*>(ub.GetPhyAddr()), global.GetPhyAddr(0), index, turn);
                continue;
            }
            switch (step->op) {
                case Op::Get: ub.GetValue(index); break;
                case Op::Set: ub.SetValue(index, turn); break;
                case Op::GetGlobal: global.GetValue(index); break;
                case Op::SetGlobal: global.SetValue(index, turn); break;
                case Op::Bump: ub.SetValue(index + 1, ub.GetValue(index) + 1); break;
                default: global.SetValue(index + 1, global.GetValue(index) + 1); break;
            }
        }
        const uint32_t block = step->first / 8 * 8;
        const uint32_t length = step->count * 8;
        switch (step->op) {
            case Op::Load: DataCopy(ub[block], global[block], length); break;
            case Op::Store: DataCopy(global[block], ub[block], length); break;
            case Op::Fill: Duplicate(ub[block], 7U, length); break;
            case Op::Barrier: PipeBarrier<PIPE_ALL>(); break;
            case Op::Flush: DataCacheCleanAndInvalid<uint32_t, CacheLine::ENTIRE_DATA_CACHE>(global); break;
            case Op::Requeue:  // with a count, `ub` is left stale
                queue.FreeTensor(held);
                held = queue.AllocTensor<uint32_t>();
                ub = step->count == 0 ? held : ub;
                break;
            case Op::SyncAll: SyncAll(); break;
            default: break;
        }
    }
    queue.FreeTensor(held);
}

extern "C" __global__ __aicore__ void TwoWriters(GM_ADDR memory)
{
    GlobalTensor<uint32_t> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ uint32_t*>(memory));
    for (uint32_t i = 0; i < 64; ++i) {
        if (i > 0) {
            global.SetValue(i, 1);
        }
        global.SetValue(i, 2);
    }
}

extern "C" __global__ __aicore__ void CrashAfterALoop(GM_ADDR memory)
{
    GlobalTensor<uint32_t> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ uint32_t*>(memory));
    if (GetBlockIdx() == 0) {
        global.SetValue(100, 2);
        return;
    }
    for (uint32_t i = 0; i < 200; ++i) {
        global.SetValue(i, 1);
    }
    __builtin_trap();
}
