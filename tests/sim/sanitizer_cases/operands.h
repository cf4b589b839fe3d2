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

extern "C" __global__ __aicore__ void WordInAndOut(GM_ADDR x, GM_ADDR y)
{
    Kernel k(x, y, y, x);
    k.y.SetValue(0, k.x.GetValue(0));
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

CASE(AssignsToInput)
{
    (k.faulty ? k.x : k.y)(3) += 1.0f;  // blamed: write-to-input
    k.FillA();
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
    Frac(k.faulty ? k.a : k.b, k.a, 64);  // blamed: illegal-overlap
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
