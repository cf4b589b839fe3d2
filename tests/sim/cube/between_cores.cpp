// Kernels for test_between_cores.py. The faulty ones are marked as in sanitizer_cases/kernel.h.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr bool kOnCube = g_coreType == AIC;

// Both kinds of core read global memory on MTE2 and write it on MTE3.
struct Kernel {
    Kernel(GM_ADDR xAddress, GM_ADDR yAddress, GM_ADDR workspace, bool isFaulty) : faulty(isFaulty)
    {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(xAddress));
        y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(yAddress));
        work.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
        words.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(yAddress));
        DataCopy(data, x, 64);
        PipeBarrier<PIPE_ALL>();
    }

    template <HardEvent event>
    void Sync()
    {
        SetFlag<event>(EVENT_ID1);
        WaitFlag<event>(EVENT_ID1);
    }

    static constexpr TPosition kPosition = kOnCube ? TPosition::A1 : TPosition::VECCALC;
    const bool faulty;
    const uint32_t core = GetBlockIdx();
    GlobalTensor<float> x, y, work;
    GlobalTensor<int32_t> words;  // of y, for the calls that need a workspace
    LocalTensor<float> data{kPosition, 0, 64};
    LocalTensor<int32_t> scratch{kPosition, 256, 64};
    LocalTensor<float> in{kPosition, 512, 32768};
};

}  // namespace

#define CASE(name)                                                                                         \
    static void name##Body(Kernel& k);                                                                     \
    extern "C" __global__ __mix__(1, 2) void name(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) \
    {                                                                                                      \
        Kernel kernel(x, y, workspace, *tiling != 0);                                                      \
        name##Body(kernel);                                                                                \
    }                                                                                                      \
    static void name##Body(Kernel& k)

// Races

CASE(VectorReadsWithoutWaiting)
{
    if (kOnCube) {
        DataCopy(k.work, k.data, 16);  // other
        return CrossCoreSetFlag<2, PIPE_MTE3>(0);
    }
    k.faulty ? void() : CrossCoreWaitFlag(0);
    DataCopy(k.in, k.work[8 * k.core], 8);  // blamed: core-read-race
    k.faulty ? CrossCoreWaitFlag(0) : void();
}

CASE(FlagOnTheWrongPipe)
{
    if (kOnCube) {
        CrossCoreWaitFlag(0);
        return DataCopy(k.in, k.work, 16);  // blamed: core-read-race
    }
    DataCopy(k.work[8 * k.core], k.data, 8);  // other
    k.faulty ? CrossCoreSetFlag<2, PIPE_V>(0) : CrossCoreSetFlag<2, PIPE_MTE3>(0);
}

CASE(FlagOnAPipeThatHasNotWaited)
{
    if (kOnCube) {
        CrossCoreWaitFlag(0);
        return DataCopy(k.in, k.work, 16);  // blamed: core-read-race
    }
    DataCopy(k.work[8 * k.core], k.data, 8);  // other
    k.faulty ? void() : k.Sync<HardEvent::MTE3_V>();
    NotifyEvent<PIPE_V>(0);
}

CASE(CubeOverwritesBeforeTheAnswer)
{
    for (int pass = 0; pass < 2; ++pass) {
        if (kOnCube) {
            pass == 1 && !k.faulty ? WaitEvent(1) : PipeBarrier<PIPE_MTE3>();
            DataCopy(k.y, k.data, 16);  // other
            CrossCoreSetFlag<2, PIPE_MTE3>(0);
        } else {
            CrossCoreWaitFlag(0);
            DataCopy(k.in[8 * pass], k.y[8 * k.core], 8);  // blamed: core-read-race
            pass == 0 && !k.faulty ? CrossCoreSetFlag<2, PIPE_MTE2>(1) : void();
        }
    }
}

CASE(RereadsRowsAfterTheAnswer)
{
    if (kOnCube) {
        for (int pass = 0; pass < 10000; ++pass) {
            DataCopy(k.in, k.y, DataCopyParams{4, 1, 1, 0});  // blamed: core-read-race
            PipeBarrier<PIPE_MTE2>();
            pass == (k.faulty ? 2000 : 9999) ? CrossCoreSetFlag<2, PIPE_MTE2>(0) : void();
        }
        return;
    }
    CrossCoreWaitFlag(0);
    DataCopy(k.y[8 + 40 * k.core], k.data, 8);  // other
}

CASE(FixpipeIsNotWaitedFor)
{
    if (kOnCube) {
        const LocalTensor<half> a(TPosition::A2, 0, 256), b(TPosition::B2, 0, 256);
        const LocalTensor<float> c(TPosition::CO1, 0, 256);
        InitConstValue(a, {1, 1, 0, half(1)});
        InitConstValue(b, {1, 1, 0, half(1)});
        k.Sync<HardEvent::MTE1_M>();
        Mmad(c, a, b, MmadParams(16, 16, 16, 0, false, true));
        k.Sync<HardEvent::M_FIX>();
        Fixpipe(k.work, c, FixpipeParamsV220(16, 16, 16, 16, false));  // other
        return k.faulty ? CrossCoreSetFlag<2, PIPE_M>(0) : CrossCoreSetFlag<2, PIPE_FIX>(0);
    }
    CrossCoreWaitFlag(0);
    DataCopy(k.in, k.work[128 * k.core], 128);  // blamed: core-read-race
}

CASE(VectorCoresOfABlock)
{
    if (kOnCube) {
        return CrossCoreSetFlag<2, PIPE_MTE3>(0);
    }
    DataCopy(k.work[8 * k.core], k.data, 8);  // other
    CrossCoreWaitFlag(0);
    if (!k.faulty) {
        CrossCoreSetFlag<1, PIPE_MTE3>(1);
        CrossCoreWaitFlag(1);
    }
    DataCopy(k.in, k.work[8 * (1 - k.core)], 8);  // blamed: core-read-race
}

CASE(FlagWithinTheBlockOnly)  // blocks=2
{
    if (!kOnCube) {
        DataCopy(k.work[8 * k.core], k.data, 8);  // other
        k.faulty ? CrossCoreSetFlag<1, PIPE_MTE3>(0) : CrossCoreSetFlag<0, PIPE_MTE3>(0);
        CrossCoreWaitFlag(0);
        DataCopy(k.in, k.work, 32);  // blamed: core-read-race
    }
}

CASE(CubeCoresDoNotMeet)  // blocks=2
{
    if (!kOnCube) {
        CrossCoreWaitFlag(1);
        return DataCopy(k.in, k.work, 16);  // blamed: core-read-race
    }
    DataCopy(k.work[8 * k.core], k.data, 8);  // other
    if (!k.faulty) {
        CrossCoreSetFlag<0, PIPE_MTE3>(0);
        CrossCoreWaitFlag(0);
    }
    CrossCoreSetFlag<2, PIPE_MTE3>(1);
}

CASE(SyncAllLeavesTheCubeOut)  // blocks=2
{
    if (kOnCube) {
        DataCopy(k.work[8 * k.core], k.data, 8);  // other
    }
    k.faulty ? SyncAll<true>() : SyncAll<false>();
    if (!kOnCube) {
        DataCopy(k.in, k.work, 16);  // blamed: core-read-race
    }
}

CASE(SoftwareSyncAllOfSomeCores)  // blocks=2
{
    if (!kOnCube) {
        DataCopy(k.work[8 * k.core], k.data, 8);  // other
    }
    SyncAll(k.words, k.scratch, k.faulty ? 3 : 0);
    if (!kOnCube) {
        DataCopy(k.in, k.work, 32);  // blamed: core-read-race
    }
}

CASE(IbWaitForAnotherCore)  // blocks=2
{
    if (!kOnCube && k.core < 2) {
        DataCopy(k.work[8 * k.core], k.data, 8);  // other
        IBSet<false>(k.words, k.scratch, k.core, 0);
    } else if (k.core == 3) {
        IBWait<false>(k.words, k.scratch, k.faulty ? 0 : 1, 0);
        DataCopy(k.in, k.work[8], 8);  // blamed: core-read-race
    }
}

CASE(WritesAfterNotifyingTheNextBlock)  // blocks=2
{
    InitDetermineComputeWorkspace(k.words, k.scratch);
    WaitPreBlock(k.words, k.scratch);
    k.faulty ? NotifyNextBlock(k.words, k.scratch) : void();
    if (!kOnCube) {
        DataCopy(k.work, k.data, 8);  // blamed: core-write-race, other
    }
    k.faulty ? void() : NotifyNextBlock(k.words, k.scratch);
}

CASE(ReadsOutsideTheGroupThatArrived)  // blocks=2
{
    const auto start = reinterpret_cast<GM_ADDR>(k.work.GetPhyAddr(0));
    GroupBarrier<PipeMode::MTE3_MODE> groups(start + -reinterpret_cast<uintptr_t>(start) % 512, 1, 1);
    if (!kOnCube && k.core < 2) {
        DataCopy(k.y[8 * k.core], k.data, 8);  // other
        k.core == 0 ? groups.Arrive(0) : void();
    } else if (k.core == 2) {
        groups.Wait(0);
        DataCopy(k.in, k.y, k.faulty ? 16 : 8);  // blamed: core-read-race
    }
}

CASE(BlocksThatTakeTurns)  // blocks=100
{
    if (kOnCube) {
        return CrossCoreSetFlag<2, PIPE_MTE3>(0);
    }
    CrossCoreWaitFlag(0);
    if (k.core == 0 || (k.faulty && k.core == 199)) {
        DataCopy(k.work, k.data, 8);  // blamed: core-write-race, other
    }
}

CASE(BufferReusedBeforeTheAnswer)
{
    if (kOnCube) {
        CrossCoreWaitFlag(0);
        return CrossCoreSetFlag<2, PIPE_MTE2>(1);
    }
    DataCopy(k.work[8 * k.core], k.data, 8);  // other
    CrossCoreSetFlag<2, PIPE_MTE3>(0);
    k.faulty ? void() : CrossCoreWaitFlag(1);
    DataCopy(k.data, k.x, 8);  // blamed: pipe-race
    k.faulty ? CrossCoreWaitFlag(1) : void();
}

CASE(WaitDrainsNoPipe)
{
    if (kOnCube) {
        return CrossCoreSetFlag<2, PIPE_MTE2>(0);
    }
    DataCopy(k.work[8 * k.core], k.data, 8);  // other
    CrossCoreWaitFlag(0);
    k.faulty ? void() : k.Sync<HardEvent::MTE3_MTE2>();
    DataCopy(k.data, k.x, 8);  // blamed: pipe-race
}

CASE(FlushedOnlyAfterTheFlag)
{
    if (kOnCube) {
        CrossCoreWaitFlag(0);
        return DataCopy(k.in, k.y, 32);  // blamed: stale-scalar-cache
    }
    k.y.SetValue(16 * k.core, 1.0f);  // other
    CrossCoreSetFlag<1, PIPE_MTE3>(1);
    CrossCoreWaitFlag(1);
    k.faulty ? CrossCoreSetFlag<2, PIPE_MTE3>(0) : void();
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(k.y);
    k.faulty ? void() : CrossCoreSetFlag<2, PIPE_MTE3>(0);
}

CASE(ClearsAWordWithoutPollingIt)
{
    const auto word = reinterpret_cast<__gm__ int32_t*>(k.y.GetPhyAddr(0));
    if (kOnCube) {
        WriteGmByPassDCache(word, 1);  // other
    } else if (k.core == 0) {
        while (!k.faulty && ReadGmByPassDCache(word) == 0) {
        }
        WriteGmByPassDCache(word, 0);  // blamed: core-write-race
    }
}

CASE(CubeWritesTooLittle)
{
    if (kOnCube) {
        DataCopy(k.work, k.data, k.faulty ? 8 : 16);
        return CrossCoreSetFlag<2, PIPE_MTE3>(0);
    }
    CrossCoreWaitFlag(0);
    DataCopy(k.in, k.work[8 * k.core], 8);  // other
    k.Sync<HardEvent::MTE2_MTE3>();
    DataCopy(k.y[8 * k.core], k.in, 8);  // blamed: uninitialized-store
}

// Flags

CASE(OneVectorCoreDoesNotSet)  // fatal=True
{
    if (kOnCube) {
        CrossCoreWaitFlag(3);  // blamed: deadlock
    } else if (k.core == 0 || !k.faulty) {
        CrossCoreSetFlag<2, PIPE_MTE3>(3);
    }
}

CASE(BothWaitFirst)  // fatal=True
{
    if (kOnCube && !k.faulty) {
        CrossCoreSetFlag<2, PIPE_FIX>(4);
    }
    CrossCoreWaitFlag(kOnCube ? 5 : 4);  // blamed: deadlock
    if (!kOnCube) {
        CrossCoreSetFlag<2, PIPE_MTE3>(5);
    }
}

CASE(SetWithAnotherId)  // fatal=True
{
    if (kOnCube) {
        return CrossCoreSetFlag<2, PIPE_FIX>(k.faulty ? 5 : 4);
    }
    CrossCoreWaitFlag(4);  // blamed: deadlock
}

CASE(SetInAnotherMode)  // fatal=True
{
    if (kOnCube) {
        return k.faulty ? CrossCoreSetFlag<0, PIPE_FIX>(4) : CrossCoreSetFlag<2, PIPE_FIX>(4);
    }
    CrossCoreWaitFlag(4);  // blamed: deadlock
}

CASE(CubeMissesSyncAll)  // fatal=True
{
    if (!kOnCube || !k.faulty) {
        SyncAll<false>();  // blamed: deadlock
    }
}

CASE(AllCubeCoresOfTooManyBlocks)  // blocks=21 fatal=True
{
    if (kOnCube && k.faulty) {
        CrossCoreSetFlag<0, PIPE_FIX>(0);  // blamed: deadlock
        CrossCoreWaitFlag(0);
    }
}

CASE(SecondVectorCoreDoesNotWait)
{
    if (kOnCube) {
        CrossCoreSetFlag<2, PIPE_FIX>(16 + 6);  // blamed: cross-core-flag-left-set
    } else if (k.core == 0 || !k.faulty) {
        CrossCoreWaitFlag(6);
    }
}

CASE(SetByOneVectorCoreForNobody)
{
    if (!kOnCube && k.core == 1 && k.faulty) {
        CrossCoreSetFlag<2, PIPE_MTE3>(6);  // blamed: cross-core-flag-left-set
    }
}

CASE(SixteenSetsAhead)
{
    const int ahead = k.faulty ? 16 : 15;
    for (int pass = 1; pass <= 3 * ahead; ++pass) {
        if (kOnCube) {
            CrossCoreSetFlag<2, PIPE_FIX>(0);  // blamed: cross-core-flag-overflow
        } else {
            CrossCoreWaitFlag(0);  // other
        }
        if (pass % ahead == 0) {
            kOnCube ? CrossCoreWaitFlag(1) : CrossCoreSetFlag<2, PIPE_V>(1);
        }
    }
}

CASE(SetsWithoutEnd)  // fatal=True
{
    if (!kOnCube) {
        return CrossCoreWaitFlag(0);
    }
    do {
        CrossCoreSetFlag<2, PIPE_FIX>(0);  // blamed: cross-core-flag-overflow
    } while (k.faulty);
}

CASE(OneIdInTwoModes)
{
    if (kOnCube) {
        k.faulty ? void() : CrossCoreWaitFlag(1);
        return CrossCoreSetFlag<2, PIPE_FIX>(0);
    }
    CrossCoreSetFlag<1, PIPE_V>(0);  // blamed: cross-core-flag-in-two-modes
    CrossCoreWaitFlag(0);            // other
    k.faulty ? void() : CrossCoreSetFlag<2, PIPE_V>(1);
    CrossCoreWaitFlag(0);
}

CASE(IdOfSyncAll)
{
    if (!kOnCube) {
        CrossCoreSetFlag<0, PIPE_MTE3>(k.faulty ? 11 : 10);  // blamed: cross-core-flag-taken
        CrossCoreWaitFlag(k.faulty ? 11 : 10);
        SyncAll();  // other
    }
}

CASE(ModeThatDoesNotExist)
{
    SetSyncBaseAddr(0);
    set_ffts_base_addr(0);
    const uint16_t flag = kOnCube ? SYNC_AIC_FLAG : SYNC_AIC_AIV_FLAG;
    ffts_cross_core_sync(PIPE_MTE3, GetffstMsg(k.faulty ? 3 : 0, flag));  // blamed: cross-core-flag-mode
    k.faulty ? void() : wait_flag_dev(PIPE_S, flag);
}

// One core of the second block goes wrong while all others wait for it.
extern "C" __global__ __mix__(1, 2) void lose_a_core(uint64_t isCube, uint64_t loops, volatile int* null)
{
    if (kOnCube == (isCube != 0) && GetBlockIdx() == GetTaskRation()) {
        for (volatile bool goesOn = loops != 0; goesOn;) {
        }
        *null = 0;
    }
    SyncAll<false>();
}

// The cube core polls for what its vector core writes only after a wait.
extern "C" __global__ __mix__(1, 1) void poll_beside_flags(GM_ADDR word)
{
    if (kOnCube) {
        CrossCoreSetFlag<2, PIPE_FIX>(0);
        while (ReadGmByPassDCache(reinterpret_cast<__gm__ int32_t*>(word)) == 0) {
        }
    } else {
        CrossCoreWaitFlag(0);
        WriteGmByPassDCache(reinterpret_cast<__gm__ int32_t*>(word), 1);
    }
}

// Each core takes its steps from a program that test_between_cores.py has made up.
struct Step {
    enum Op : int32_t { Load, Store, Accumulate, Order, Barrier, Set, Wait, SetBlock, WaitBlock, Meet, End } op;
    int32_t core;  // block by block, the cube core first
    int32_t a, b, c;
};

static void Take(Kernel& k, const Step& step, int index)
{
    const DataCopyParams rows = {static_cast<uint16_t>(step.b), 1, 0, 0};
    const auto gap = static_cast<uint16_t>(step.c);
    switch (step.op) {
        case Step::Load:
            return DataCopy(k.in[index * 64], k.work[step.a * 8], DataCopyParams{rows.blockCount, 1, gap, 0});
        case Step::Accumulate: SetAtomicAdd<float>(); [[fallthrough]];
        case Step::Store:
            DataCopy(k.work[step.a * 8], k.data, DataCopyParams{rows.blockCount, 1, 0, gap});
            return SetAtomicNone();
        case Step::Order: return step.a == 0 ? k.Sync<HardEvent::MTE2_MTE3>() : k.Sync<HardEvent::MTE3_MTE2>();
        case Step::Barrier: return step.a == 0 ? PipeBarrier<PIPE_MTE2>() : PipeBarrier<PIPE_MTE3>();
        case Step::Set: return ffts_cross_core_sync(step.a == 0 ? PIPE_MTE2 : PIPE_MTE3, GetffstMsg(step.b, step.b));
        case Step::Wait: return wait_flag_dev(step.a);
        case Step::SetBlock: return IBSet(k.words, k.scratch, step.a, 0);
        case Step::WaitBlock: return IBWait(k.words, k.scratch, step.a, 0);
        case Step::Meet: return step.a == 0 ? SyncAll<true>() : SyncAll<false>();
        case Step::End: return;
    }
}

extern "C"
    __global__ __mix__(1, 2) void run_program(GM_ADDR x, GM_ADDR words, GM_ADDR work, GM_ADDR program, int vectors)
{
    Kernel k(x, words, work, false);
    const int own = kOnCube ? k.core * (1 + vectors) : k.core / vectors * (1 + vectors) + 1 + k.core % vectors;
    const auto* steps = reinterpret_cast<const __gm__ Step*>(program);
    for (int index = 0; steps[index].op != Step::End; ++index) {
        if (steps[index].core == own) {
            Take(k, Step(steps[index]), index);
        }
    }
}
