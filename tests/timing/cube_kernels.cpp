// Kernels whose time on cube cores can be worked out by hand, and one pipeline with faults to choose from.
#include "../sim/cube/global_tensor.h"
#include "kernel_operator.h"
#include "lib/matmul_intf.h"

using namespace AscendC;

namespace {

constexpr uint16_t kSide = 128, kDepth = 64, kTile = kSide * kDepth, kFilled = 1, kEmptied = 2;

template <typename T>
__aicore__ LocalTensor<T> Local(TPosition position, uint32_t count, uint32_t index = 0)
{
    return LocalTensor<T>(position, index * count * sizeof(T), count);
}

template <typename T, typename Sum>
__aicore__ void Products(int count, uint16_t side, uint16_t depth, bool barriers)
{
    for (int i = 0; i < count; ++i) {
        Mmad(Local<Sum>(TPosition::CO1, kSide * kSide), Local<T>(TPosition::A2, kTile), Local<T>(TPosition::B2, kTile),
             MmadParams(side, side, depth, 0, false, true));
        if (barriers) {
            PipeBarrier<PIPE_M>();
        }
    }
}

__aicore__ MmadParams StepOf(int64_t step, int64_t steps, bool unitFlag)
{
    return MmadParams(kSide, kSide, kDepth, !unitFlag ? 0 : step + 1 == steps ? 3 : 2, false, step == 0);
}

__aicore__ void Drain(GM_ADDR c, int64_t tile, bool unitFlag)
{
    if (!unitFlag) {
        SetFlag<HardEvent::M_FIX>(0);
        WaitFlag<HardEvent::M_FIX>(0);
    }
    FixpipeParamsV220 out(kSide, kSide, kSide, kSide, false);
    out.unitFlag = unitFlag ? 3 : 0;
    Fixpipe(Global<float>(c, tile * kSide * kSide), Local<float>(TPosition::CO1, kSide * kSide), out);
    if (!unitFlag) {
        SetFlag<HardEvent::FIX_M>(0);
        WaitFlag<HardEvent::FIX_M>(0);
    }
}

struct Pipeline {
    // Each block multiplies its own 128 rows by themselves, `tiles` times over. A copy holds `panel` steps along K.
    __aicore__ void Multiply(bool isMixed) const
    {
        for (int32_t turn = 0; turn < buffers; ++turn) {
            SetFlag<HardEvent::MTE1_MTE2>(turn);
            SetFlag<HardEvent::M_MTE1>(turn);
        }
        for (int64_t tile = 0; tile < tiles; ++tile) {
            for (int64_t step = 0; step < steps; ++step) {
                Step(tile, step);
            }
            if (isMixed && tile >= slots) {
                CrossCoreWaitFlag(kEmptied);  // the turn
            }
            Drain(c, GetBlockIdx() * tiles + (isMixed ? tile % slots : tile), unitFlag);
            if (isMixed) {
                CrossCoreSetFlag<2, PIPE_FIX>(kFilled);
            }
        }
        for (int32_t turn = 0; turn < buffers; ++turn) {
            WaitFlag<HardEvent::MTE1_MTE2>(turn);
            WaitFlag<HardEvent::M_MTE1>(turn);
        }
    }

    __aicore__ void Step(int64_t tile, int64_t step) const
    {
        const int32_t outer = (tile * steps + step) / panel % buffers, inner = step % buffers;
        const LocalTensor<half> rows = Local<half>(TPosition::A1, panel * kTile, outer);
        if (step % panel == 0) {
            const Nd2NzParams copy(1, kSide, panel * kDepth, 0, steps * kDepth, kSide, 1, 0);
            WaitFlag<HardEvent::MTE1_MTE2>(outer);                                                   // the panel
            DataCopy(rows, Global<half>(a, (GetBlockIdx() * kSide * steps + step) * kDepth), copy);  // the read
            SetFlag<HardEvent::MTE2_MTE1>(0);
            WaitFlag<HardEvent::MTE2_MTE1>(0);
        }
        const LocalTensor<half> left = Local<half>(TPosition::A2, kTile, inner);
        const LocalTensor<half> right = Local<half>(TPosition::B2, kTile, inner);
        const LoadData2DParams load(0, kTile / 256, 1, 0, 0, false, 0);
        WaitFlag<HardEvent::M_MTE1>(inner);  // the operands
        LoadData(left, rows[step % panel * kTile], load);
        LoadData(right, rows[step % panel * kTile], load);
        if ((step + 1) % panel == 0) {
            SetFlag<HardEvent::MTE1_MTE2>(outer);
        }
        SetFlag<HardEvent::MTE1_M>(0);
        WaitFlag<HardEvent::MTE1_M>(0);
        Mmad(Local<float>(TPosition::CO1, kSide * kSide), left, right, StepOf(step, steps, unitFlag));  // the product
        SetFlag<HardEvent::M_MTE1>(inner);
    }

    GM_ADDR a;
    GM_ADDR c;
    int64_t tiles, steps, panel, buffers, unitFlag, slots;
};

}  // namespace

// `type` is 0 for half, 1 for int8_t, 2 for float and 3 for HF32.
extern "C" __global__ __cube__ void products(int type, int count, int side, int depth, int barriers)
{
    if (type == 3) {
        SetHF32Mode(HF32Mode::ENABLE);
    }
    (type == 0   ? Products<half, float>
     : type == 1 ? Products<int8_t, int32_t>
                 : Products<float, float>)(count, side, depth, barriers);
}

extern "C" __global__ __cube__ void loads(int count, int intoB)
{
    for (int i = 0; i < count; ++i) {
        LoadData(Local<half>(intoB ? TPosition::B2 : TPosition::A2, kTile), Local<half>(TPosition::A1, kTile),
                 LoadData2DParams(0, kTile / 256, 1, 0, 0, false, 0));
    }
}

extern "C" __global__ __cube__ void drains(GM_ADDR c, int tiles, int steps, int unitFlag)
{
    for (int step = 0; step < tiles * steps; ++step) {
        Mmad(Local<float>(TPosition::CO1, kSide * kSide), Local<half>(TPosition::A2, kTile),
             Local<half>(TPosition::B2, kTile), StepOf(step % steps, steps, unitFlag));
        if ((step + 1) % steps == 0) {
            Drain(c, step / steps, unitFlag);
        }
    }
}

extern "C" __global__ __cube__ void pipeline(GM_ADDR a, GM_ADDR c, int tiles, int steps, int panel, int buffers,
                                             int unitFlag)
{
    Pipeline{a, c, tiles, steps, panel, buffers, unitFlag, 0}.Multiply(false);
}

// The cube core may be `slots` tiles ahead of the vector cores, each of which goes `passes` times over half a tile.
extern "C" __global__ __mix__(1, 2) void mixed(GM_ADDR a, GM_ADDR c, int tiles, int steps, int panel, int buffers,
                                               int unitFlag, int slots, int passes)
{
    if ASCEND_IS_AIC {
        return Pipeline{a, c, tiles, steps, panel, buffers, unitFlag, slots}.Multiply(true);
    }
    constexpr int32_t kHalf = kSide * kSide / 2;
    const LocalTensor<float> x = Local<float>(TPosition::VECCALC, kHalf);
    for (int64_t tile = 0; tile < tiles; ++tile) {
        CrossCoreWaitFlag(kFilled);
        DataCopy(x, Global<float>(c, ((GetBlockIdx() / 2 * tiles + tile % slots) * 2 + GetSubBlockIdx()) * kHalf),
                 kHalf);  // the fetch
        SetFlag<HardEvent::MTE2_V>(0);
        WaitFlag<HardEvent::MTE2_V>(0);
        for (int pass = 0; pass < passes; ++pass) {
            Adds(x, x, 1.0F, kHalf);  // the sum
            PipeBarrier<PIPE_V>();
        }
        SetFlag<HardEvent::V_MTE2>(0);
        WaitFlag<HardEvent::V_MTE2>(0);
        if (tile + slots < tiles) {
            CrossCoreSetFlag<2, PIPE_MTE2>(kEmptied);
        }
    }
}

// The cube core multiplies, and signals after the cube or, with `early`, after the idle fixpipe. Then the vector cores
// add, the second twice as much as the first. With `meets`, a SyncAll of all cores stands in for the flag.
extern "C" __global__ __mix__(1, 2) void relay(int products, int sums, int early, int meets)
{
    if ASCEND_IS_AIC {
        Products<half, float>(products * (GetBlockIdx() + 1), kSide, kDepth, false);
    }
    if (meets) {
        SyncAll<false>();
    } else if ASCEND_IS_AIC {
        early ? CrossCoreSetFlag<2, PIPE_FIX>(kFilled) : CrossCoreSetFlag<2, PIPE_M>(kFilled);
    } else {
        CrossCoreWaitFlag(kFilled);
    }
    if ASCEND_IS_AIV {
        for (int i = 0; i < sums * (GetSubBlockIdx() + 1); ++i) {
            Duplicate(Local<float>(TPosition::VECCALC, kTile), 0.0F, kTile);
        }
    }
}

// The first `clients` vector cores each have the cube core multiply 256 x 256 x 512 in base blocks of `base` x `base`.
extern "C" __global__ __mix__(1, 2) void served(GM_ADDR a, GM_ADDR c, GM_ADDR workspace, int base, int clients)
{
    SetSysWorkspaceForce(workspace);
    TCubeTiling tiling{};
    tiling.usedCoreNum = 2;
    tiling.M = tiling.N = tiling.singleCoreM = tiling.singleCoreN = 256;
    tiling.Ka = tiling.Kb = tiling.singleCoreK = 512;
    tiling.baseM = tiling.baseN = base;
    tiling.baseK = kDepth;
    tiling.stepM = tiling.stepN = 1;
    tiling.stepKa = tiling.stepKb = 8;
    tiling.depthA1 = tiling.depthB1 = 16;
    tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 2;
    using Result = MatmulType<TPosition::GM, CubeFormat::ND, float>;
    TPipe pipe;
    Matmul<MatmulType<TPosition::GM, CubeFormat::ND, half>, MatmulType<TPosition::GM, CubeFormat::ND, half, true>,
           Result, Result, CFG_MDL>
        matmul;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), matmul, &tiling);
    if (GetSubBlockIdx() < clients) {
        matmul.SetTensorA(Global<half>(a));
        matmul.SetTensorB(Global<half>(a), true);
        matmul.IterateAll(Global<float>(c, GetSubBlockIdx() * 256 * 256));  // the call
    }
    matmul.End();
}
