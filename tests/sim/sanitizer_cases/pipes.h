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
