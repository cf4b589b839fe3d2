// Small kernels, each with one mistake and, when `k.faulty` is false, without it.
// "blamed:" marks the line that the finding must name, with its rule; "other" marks the finding's second line.
// A comment after CASE gives the launch's settings.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

// x and y hold 250 floats, so their last block is partly padding. The workspace holds 256.
struct Kernel {
    Kernel(GM_ADDR xAddress, GM_ADDR yAddress, GM_ADDR workspace, GM_ADDR tiling) : faulty(*tiling != 0)
    {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(xAddress));
        y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(yAddress));
        work.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
        settings.SetGlobalBuffer(tiling);
        pipe.InitBuffer(aBuffer, 1024);
        pipe.InitBuffer(bBuffer, 1024);
        pipe.InitBuffer(in, 1, 256);
        pipe.InitBuffer(out, 1, 256);
        a = aBuffer.Get<float>();
        b = bBuffer.Get<float>();
    }

    // Leaves `a` written, and every pipe idle.
    void FillA()
    {
        Duplicate(a, 1.0f, 256);
        PipeBarrier<PIPE_ALL>();
    }

    template <HardEvent event>
    void Sync()
    {
        SetFlag<event>(EVENT_ID1);
        WaitFlag<event>(EVENT_ID1);
    }

    template <HardEvent event>
    void SyncUnlessFaulty()
    {
        if (!faulty) {
            Sync<event>();
        }
    }

    void FlushUnlessFaulty(const GlobalTensor<float>& line)
    {
        if (!faulty) {
            DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(line);
        }
    }

    const bool faulty;
    const uint32_t core = GetBlockIdx();
    TPipe pipe;
    GlobalTensor<float> x, y, work;
    GlobalTensor<uint8_t> settings;
    TBuf<TPosition::VECCALC> aBuffer, bBuffer;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    LocalTensor<float> a, b;  // 256 floats each
};

DataCopyExtParams Floats(uint32_t count) { return {1, count * 4, 0, 0, 0}; }

}  // namespace

#define CASE(name)                                                                                      \
    static void name##Body(Kernel& k);                                                                  \
    extern "C" __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) \
    {                                                                                                   \
        Kernel kernel(x, y, workspace, tiling);                                                         \
        name##Body(kernel);                                                                             \
    }                                                                                                   \
    static void name##Body(Kernel& k)

// Bounds

CASE(ReadPastInput)
{
    DataCopy(k.a, k.x[k.faulty ? 200 : 184], 64);  // blamed: global-read-out-of-bounds
}

CASE(ReadBeforeInput)
{
    k.x[8].GetValue(k.faulty ? -9 : -8);  // blamed: global-read-out-of-bounds
}

CASE(WritePastOutput)
{
    k.FillA();
    DataCopy(k.y[128], k.a, k.faulty ? 256 : 120);  // blamed: global-write-out-of-bounds
}

// Two mistakes, so it is no CASE.
extern "C" __global__ __aicore__ void WholeTileInAndOut(GM_ADDR x, GM_ADDR y)
{
    Kernel k(x, y, y, x);
    DataCopy(k.a, k.x, 128);
    k.Sync<HardEvent::MTE2_MTE3>();
    DataCopy(k.y, k.a, 128);
}

CASE(StridedWritePastWorkspace)
{
    k.FillA();
    const DataCopyParams rows{4, 1, 0, static_cast<uint16_t>(k.faulty ? 10 : 9)};
    DataCopy(k.work, k.a, rows);  // blamed: global-write-out-of-bounds
}

CASE(WriteToNoTensor)
{
    float onTheStack[1];
    GlobalTensor<float> stray;
    stray.SetGlobalBuffer(onTheStack);
    (k.faulty ? stray : k.y).SetValue(0, 1.0f);  // blamed: global-write-out-of-bounds
}

CASE(ReadRoundedUp)
{
    DataCopyPad(k.a, k.x, Floats(k.faulty ? 256 : 250), {});  // blamed: global-read-in-padding
}

CASE(WriteRoundedUp)
{
    Duplicate(k.a, 1.0f, 250);
    k.Sync<HardEvent::V_MTE3>();
    DataCopyPad(k.y, k.a, Floats(k.faulty ? 256 : 250));  // blamed: global-write-in-padding
}

CASE(CoresShareOnlyPadding)  // blocks=2
{
    k.FillA();
    if (k.faulty || k.core == 0) {
        DataCopyPad(k.y[248 + 2 * k.core], k.a, Floats(k.faulty ? 6 : 2));  // blamed: global-write-in-padding
    }
}

CASE(WriteToInput)
{
    k.FillA();
    DataCopy(k.faulty ? k.x : k.y, k.a, 8);  // blamed: write-to-input
}

CASE(WriteToTiling)
{
    if (k.faulty) {
        k.settings.SetValue(0, 1);  // blamed: write-to-input
    }
}

CASE(BytesTakenForElements)
{
    Duplicate(k.a, 0.0f, k.faulty ? 512 : 256);  // blamed: ub-write-out-of-bounds
}

CASE(ReadIntoNextBuffer)
{
    k.FillA();
    Adds(k.b, k.a[k.faulty ? 200 : 192], 1.0f, 64);  // blamed: ub-read-out-of-bounds
}

CASE(NegativeUbIndex)
{
    k.a.SetValue(k.faulty ? -1 : 0, 1.0f);  // blamed: ub-write-out-of-bounds
}

CASE(StaticTensorPastUb)
{
    const LocalTensor<float> last(TPosition::VECCALC, 192 * 1024 - 256, 64);
    Duplicate(last, 0.0f, k.faulty ? 72 : 64);  // blamed: ub-write-out-of-bounds
}

// Parameters

CASE(MisalignedOffset)
{
    Duplicate(k.a[k.faulty ? 4 : 8], 0.0f, 8);  // blamed: misaligned-address
}

CASE(TooManyBursts)
{
    const DataCopyParams bursts{static_cast<uint16_t>(k.faulty ? 4096 : 4), 1, 0, 0};
    DataCopy(k.a, k.x, bursts);  // blamed: parameter-out-of-range
}

CASE(TensorWithoutMemory)
{
    const LocalTensor<float> unbound;
    Duplicate(k.faulty ? unbound : k.a, 0.0f, 8);  // blamed: unbound-tensor
}

// Lifetime

CASE(UsedAfterFree)
{
    LocalTensor<float> tile = k.out.AllocTensor<float>();
    k.out.FreeTensor(tile);                     // other
    Duplicate(k.faulty ? tile : k.a, 0.0f, 8);  // blamed: use-after-free
}

CASE(UsedAfterItsBufferWasReused)
{
    LocalTensor<float> first = k.out.AllocTensor<float>();
    k.out.FreeTensor(first);
    LocalTensor<float> second = k.out.AllocTensor<float>();  // other
    Duplicate(k.faulty ? first : second, 0.0f, 8);           // blamed: use-after-free
    k.out.FreeTensor(second);
}

CASE(UsedAfterReset)
{
    if (k.faulty) {
        k.pipe.Reset();  // other
    }
    Duplicate(k.a, 0.0f, 8);  // blamed: use-after-free
}

CASE(UsedWhileQueued)
{
    LocalTensor<float> tile = k.out.AllocTensor<float>();
    Duplicate(tile, 0.0f, 8);
    k.FillA();
    k.out.EnQue(tile);                          // other
    Adds(k.b, k.faulty ? tile : k.a, 1.0f, 8);  // blamed: use-while-queued
    tile = k.out.DeQue<float>();
    k.out.FreeTensor(tile);
}

// Overlap

CASE(ShiftedWithinRepeat)
{
    k.FillA();
    Adds(k.a, k.a[k.faulty ? 8 : 64], 1.0f, 128);  // blamed: illegal-overlap
}

CASE(RepeatReadsEarlierResult)
{
    k.FillA();
    Adds(k.a[k.faulty ? 64 : 0], k.a, 1.0f, 128);  // blamed: illegal-overlap
}

CASE(InterleavedBlocks)
{
    k.FillA();
    Adds(k.a, k.a[k.faulty ? 16 : 8], 1.0f, 64, 1, {2, 2, 16, 16});  // blamed: illegal-overlap
}

CASE(AccumulatesIntoFirstSource)
{
    k.FillA();
    Duplicate(k.b, 0.0f, 64);
    if (k.faulty) {
        Add(k.b, k.b, k.a, 64, 4, {1, 1, 1, 0, 0, 8});  // blamed: illegal-overlap
    }
    Add(k.b, k.a, k.b, 64, 4, {1, 1, 1, 0, 8, 0});
}

CASE(WidensInPlace)
{
    k.FillA();
    const LocalTensor<half> halves = k.a.ReinterpretCast<half>();
    Cast(halves, k.a, RoundMode::CAST_NONE, 256);
    Duplicate(halves[256], half(1), 256);
    Cast(k.a, halves[k.faulty ? 0 : 256], RoundMode::CAST_NONE, 256);  // blamed: illegal-overlap
}

CASE(MathFunctionOntoItsSource)
{
    k.FillA();
    Sin(k.faulty ? k.a : k.b, k.a, 64);  // blamed: illegal-overlap
}

// Never-written data

CASE(TailNeverComputed)
{
    Duplicate(k.a, 1.0f, k.faulty ? 63 : 64);
    Adds(k.b, k.a, 1.0f, 256);  // other
    k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.y, k.b, 64);  // blamed: uninitialized-store
}

CASE(PaddingOfCopyStored)
{
    DataCopyPad(k.a, k.x, Floats(5), {});  // other
    k.Sync<HardEvent::MTE2_MTE3>();
    DataCopyPad(k.y, k.a, Floats(k.faulty ? 6 : 5));  // blamed: uninitialized-store
}

CASE(OddBytesThroughLogic)
{
    const auto bytes = k.a.ReinterpretCast<uint8_t>();
    const auto pairs = k.a.ReinterpretCast<uint16_t>();
    for (uint32_t index = 0; index < 5; ++index) {
        bytes.SetValue(index, index);
    }
    Not(pairs, pairs, 3);  // other
    And(pairs, pairs, pairs, 3);
    Or(pairs, pairs, pairs, 3);
    bytes.GetValue(k.faulty ? 5 : 4);  // blamed: uninitialized-read
}

CASE(ClearedBySubtraction)
{
    const auto integers = k.a.ReinterpretCast<int32_t>();
    k.faulty ? Sub(k.a, k.a, k.a, 8) : Sub(integers, integers, integers, 8);  // other
    k.a.GetValue(7);                                                          // blamed: uninitialized-read
}

CASE(ClearedByMultiplication)
{
    const auto integers = k.a.ReinterpretCast<int32_t>();
    Muls(integers, integers, k.faulty ? 1 : 0, 8);  // other
    k.a.GetValue(7);                                // blamed: uninitialized-read
}

CASE(PaddingStoredAndOverwritten)
{
    Duplicate(k.a, 1.0f, 5);
    k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.y, k.a, 8);  // blamed: uninitialized-store, other
    PipeBarrier<PIPE_MTE3>();
    DataCopyPad(k.y[5], k.a, Floats(k.faulty ? 2 : 3));
}

CASE(PaddingSummed)
{
    Duplicate(k.a, 1.0f, 5);
    WholeReduceSum(k.b, k.a, k.faulty ? 8 : 5, 1, 1, 1, 8);  // other
    k.b.GetValue(0);                                         // blamed: uninitialized-read
}

CASE(OneBitOfComparison)
{
    Duplicate(k.a, 1.0f, 5);
    const LocalTensor<uint8_t> bits = k.b.ReinterpretCast<uint8_t>();
    CompareScalar(bits, k.a, 0.0f, CMPMODE::GT, 64);  // other
    Duplicate(k.a, 2.0f, 64);
    Select(k.a[64], bits, k.a, 3.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    k.a.GetValue(k.faulty ? 69 : 68);  // blamed: uninitialized-read
}

CASE(QueueBufferKeepsItsBytes)
{
    for (int round = k.faulty ? 1 : 0; round < 2; ++round) {
        LocalTensor<float> tile = k.out.AllocTensor<float>();
        if (round == 0) {
            Duplicate(tile, 0.0f, 64);
        }
        k.out.EnQue(tile);
        tile = k.out.DeQue<float>();
        DataCopy(k.y[64 * round], tile, 64);  // blamed: uninitialized-store, other
        k.out.FreeTensor(tile);
    }
}

CASE(WrittenThroughPointer)
{
    reinterpret_cast<__ubuf__ float*>((k.faulty ? k.b : k.a).GetPhyAddr())[3] = 1.0f;
    k.a.GetValue(3);  // blamed: uninitialized-read, other
}

CASE(WorkspaceNeverWritten)  // blocks=2
{
    k.FillA();
    if (k.core == 1) {
        DataCopy(k.work, k.a, k.faulty ? 8 : 16);
    }
    SyncAll();
    if (k.core == 0) {
        k.work.GetValue(8);  // blamed: uninitialized-read, other
    }
}

CASE(PaddingThroughWorkspace)  // blocks=2
{
    Duplicate(k.a, 1.0f, 1);
    k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.work[8 * k.core], k.a, 8);  // other
    SyncAll();
    DataCopy(k.b, k.work, 16);
    k.b.GetValue(k.faulty ? 9 : 8);  // blamed: uninitialized-read
}

CASE(AccumulatesOntoUnclearedWorkspace)
{
    k.FillA();
    DataCopy(k.work[k.faulty ? 8 : 0], k.a, 8);
    PipeBarrier<PIPE_MTE3>();
    SetAtomicAdd<float>();
    DataCopy(k.work, k.a, 8);
    SetAtomicNone();
    k.Sync<HardEvent::MTE3_MTE2>();
    DataCopy(k.b, k.work, 8);  // other
    k.Sync<HardEvent::MTE2_MTE3>();
    DataCopy(k.y, k.b, 8);  // blamed: uninitialized-store
}

// Races between pipes

CASE(ComputesBeforeCopyEnds)
{
    DataCopy(k.a, k.x, 64);  // other
    k.SyncUnlessFaulty<HardEvent::MTE2_V>();
    Adds(k.b, k.a, 1.0f, 64);  // blamed: pipe-race
}

CASE(FlagOnTheWrongPipe)
{
    Duplicate(k.a, 1.0f, 64);  // other
    k.faulty ? k.Sync<HardEvent::V_MTE2>() : k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.y, k.a, 64);  // blamed: pipe-race
}

CASE(FlagSetTooEarly)
{
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    DataCopy(k.a, k.x, 64);  // other
    WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
    k.SyncUnlessFaulty<HardEvent::MTE2_V>();
    Adds(k.b, k.a, 1.0f, 64);  // blamed: pipe-race
}

CASE(InputQueueServesCopyOut)
{
    LocalTensor<float> tile = k.in.AllocTensor<float>();
    DataCopy(tile, k.x, 64);  // other
    k.in.EnQue(tile);
    tile = k.in.DeQue<float>();
    k.SyncUnlessFaulty<HardEvent::V_MTE3>();  // enough, by way of the queue's MTE2_V
    DataCopy(k.y, tile, 64);                  // blamed: pipe-race
    k.in.FreeTensor(tile);
}

CASE(NextTileOverwritesStore)
{
    for (int tile = 0; tile < 2; ++tile) {
        Duplicate(k.a, 1.0f, 64);  // blamed: pipe-race
        k.Sync<HardEvent::V_MTE3>();
        DataCopy(k.y[64 * tile], k.a, 64);  // other
        k.SyncUnlessFaulty<HardEvent::MTE3_V>();
    }
}

CASE(ReadsBackItsOwnStore)
{
    k.FillA();
    DataCopy(k.work, k.a, 64);  // other
    k.SyncUnlessFaulty<HardEvent::MTE3_MTE2>();
    DataCopy(k.b, k.work, 64);  // blamed: pipe-race
}

CASE(InPlaceStoreOvertakesLoad)  // in_place=True
{
    k.FillA();
    DataCopy(k.b, k.x, 64);  // other
    k.SyncUnlessFaulty<HardEvent::MTE2_MTE3>();
    DataCopy(k.y, k.a, 64);  // blamed: pipe-race
}

CASE(ScalarReadOrdersWhatFollows)
{
    DataCopy(k.a, k.x, 64);  // other
    if (!k.faulty) {
        k.a.GetValue(0);
    }
    Adds(k.b, k.a, 1.0f, 64);  // blamed: pipe-race
}

CASE(ScalarReadWithoutAutoSync)  // auto_sync=False
{
    Duplicate(k.a, 1.0f, 8);  // other
    k.SyncUnlessFaulty<HardEvent::V_S>();
    k.a.GetValue(0);  // blamed: pipe-race
}

CASE(ScalarWriteWithoutAutoSync)  // auto_sync=False
{
    k.a.SetValue(0, 1.0f);  // other
    k.SyncUnlessFaulty<HardEvent::S_MTE3>();
    DataCopyPad(k.y, k.a, Floats(1));  // blamed: pipe-race
}

CASE(VectorChainWithoutAutoSync)  // auto_sync=False
{
    Duplicate(k.a, 1.0f, 8);  // other
    if (!k.faulty) {
        PipeBarrier<PIPE_V>();
    }
    Adds(k.b, k.a, 1.0f, 8);  // blamed: same-pipe-race
}

CASE(LoadsOverlap)
{
    DataCopy(k.a, k.x, 16);                    // other
    DataCopy(k.a[k.faulty ? 8 : 16], k.x, 8);  // blamed: same-pipe-race
}

CASE(AccumulatesBeforeClearingEnds)
{
    k.FillA();
    DataCopy(k.y, k.a, 8);  // other
    if (!k.faulty) {
        PipeBarrier<PIPE_MTE3>();
    }
    SetAtomicAdd<float>();
    DataCopy(k.y, k.a, 8);  // blamed: same-pipe-race
    DataCopy(k.y, k.a, 8);
    SetAtomicNone();
}

// Races between cores

CASE(RoundedIntoNextCoresPart)  // blocks=3
{
    k.FillA();
    DataCopyPad(k.y[5 * k.core], k.a, Floats(k.faulty ? 8 : 5));  // blamed: core-write-race, other
}

CASE(SumsWithoutAtomics)  // blocks=4
{
    k.FillA();
    if (!k.faulty) {
        SetAtomicAdd<float>();
    }
    DataCopy(k.y, k.a, 8);  // blamed: core-write-race, other
    SetAtomicNone();
}

CASE(ReadsWithoutSyncAll)  // blocks=2
{
    k.FillA();
    DataCopy(k.work[16 * k.core], k.a, 16);  // other
    k.faulty ? PipeBarrier<PIPE_ALL>() : SyncAll();
    k.work.GetValue(16 * (1 - k.core));  // blamed: core-read-race
}

CASE(ReadsBeforeIbWait)  // blocks=2
{
    GlobalTensor<int32_t> flags;
    flags.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(k.work.GetPhyAddr(128)));
    const LocalTensor<int32_t> zeros = k.b.ReinterpretCast<int32_t>();
    Duplicate(zeros, 0, 16);
    k.FillA();
    DataCopy(flags[16 * k.core], zeros, 16);
    SyncAll();
    if (k.core == 1) {
        DataCopy(k.work, k.a, 8);  // other
        IBSet(flags, zeros, 1, 0);
        return;
    }
    if (k.faulty) {
        DataCopy(k.a, k.work, 8);  // blamed: core-read-race
    }
    IBWait(flags, zeros, 1, 0);
    k.work.GetValue(0);
}

CASE(EveryCoreClearsWorkspace)  // blocks=2
{
    Duplicate(k.a, k.faulty ? 1.0f : 0.0f, 16);
    k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.work, k.a, 16);  // blamed: core-write-race, other
}

CASE(TakesTurnsByPolling)  // blocks=2
{
    const auto turn = reinterpret_cast<__gm__ int32_t*>(k.y.GetPhyAddr(128));
    k.FillA();
    while (!k.faulty && k.core == 1 && ReadGmByPassDCache(turn) == 0) {
    }
    DataCopy(k.y, k.a, 8);  // blamed: core-write-race, other
    k.Sync<HardEvent::MTE3_S>();
    if (k.core == 0) {
        WriteGmByPassDCache(turn, 1);
    }
}

CASE(SetValueInSharedLine)  // blocks=2
{
    k.y.SetValue(k.core * (k.faulty ? 15 : 16), 1.0f);  // blamed: shared-cache-line, other
}

CASE(SetValueBesideAnotherCoresCopy)  // blocks=2
{
    k.FillA();
    if (k.core == 0) {
        DataCopy(k.y, k.a, 8);  // other
    } else {
        k.y.SetValue(k.faulty ? 8 : 16, 1.0f);  // blamed: shared-cache-line
    }
}

// The scalar cache

CASE(NotFlushedBeforeSyncAll)  // blocks=2
{
    k.work.SetValue(16 * k.core, 1.0f);  // other
    k.FlushUnlessFaulty(k.work[16 * k.core]);
    SyncAll();
    k.work.GetValue(16 * (1 - k.core));  // blamed: stale-scalar-cache
}

CASE(CachedBeforeAnotherCoreWrote)  // blocks=2
{
    k.FillA();
    k.y.GetValue(0);
    SyncAll();
    if (k.core == 1) {
        DataCopy(k.y, k.a, 8);  // other
    }
    SyncAll();
    k.FlushUnlessFaulty(k.y);
    k.y.GetValue(0);  // blamed: stale-scalar-cache
}

CASE(CopyReadsUnflushedValue)
{
    k.y.SetValue(0, 1.0f);  // other
    k.FlushUnlessFaulty(k.y);
    DataCopy(k.a, k.y, 8);  // blamed: stale-scalar-cache
}

CASE(WriteBackUndoesCopy)
{
    k.FillA();
    k.y.SetValue(8, 1.0f);  // blamed: stale-scalar-cache
    k.FlushUnlessFaulty(k.y);
    DataCopy(k.y, k.a, 8);  // other
}

// Registers

CASE(AtomicModeLeftOn)
{
    k.FillA();
    SetAtomicAdd<float>();  // blamed: register-not-restored
    DataCopy(k.y, k.a, 8);
    if (!k.faulty) {
        SetAtomicNone();
    }
}

CASE(CounterModeLeftOn)
{
    SetMaskCount();  // blamed: register-not-restored
    SetVectorMask<float, MaskMode::COUNTER>(100);
    Duplicate<float, false>(k.a, 1.0f, MASK_PLACEHOLDER, 1, 1, 8);
    if (!k.faulty) {
        SetMaskNorm();
    }
}
