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

CASE(EveryCoreClearsOutputAndAccumulates)  // blocks=2
{
    k.FillA();
    Duplicate(k.b, k.faulty ? static_cast<float>(k.core) : 0.0f, 16);
    k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.y, k.b, 16);  // blamed: core-write-race, other
    SyncAll();
    SetAtomicAdd<float>();
    DataCopy(k.y, k.a, 16);
    SetAtomicNone();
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

CASE(AssignsInSharedLine)  // blocks=2
{
    k.y(k.core * (k.faulty ? 15 : 16)) = k.x(1);  // blamed: shared-cache-line, other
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
