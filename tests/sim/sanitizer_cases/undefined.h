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

CASE(MaskOverPadding)
{
    const auto mask = k.b.ReinterpretCast<uint8_t>();
    Duplicate(k.a, 1.0f, 5);
    CompareScalar(mask, k.a, 1.0f, CMPMODE::EQ, 64);  // other
    k.b.ReinterpretCast<uint64_t>().GetValue(0);
    Duplicate(k.a, 2.0f, 64);
    Select(k.a[64], mask, k.a, 0.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);
    k.a.GetValue(k.faulty ? 69 : 68);  // blamed: uninitialized-read
}

CASE(OneByteThroughShifts)
{
    const auto bytes = k.a.ReinterpretCast<uint8_t>();
    const auto words = k.a.ReinterpretCast<int32_t>();
    bytes.SetValue(0, 7);
    ShiftLeft(words, words, 16, 1);  // other
    ShiftRight(words, words, 8, 1);
    bytes.GetValue(k.faulty ? 3 : 1);  // blamed: uninitialized-read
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

CASE(MaskedOffByAnd)
{
    const auto words = k.a.ReinterpretCast<uint16_t>();
    Duplicate(words, uint16_t{0}, 32);
    words.SetValue(17, k.faulty ? 0x0100 : 0);
    And(words, words, k.b.ReinterpretCast<uint16_t>(), 32);  // other
    k.a.GetValue(7);
    k.a.GetValue(8);  // blamed: uninitialized-read
}

CASE(CoveredByOr)
{
    const auto words = k.a.ReinterpretCast<uint16_t>();
    Duplicate(words, uint16_t{0xFFFF}, k.faulty ? 15 : 16);
    Or(words[16], k.b.ReinterpretCast<uint16_t>(), words, 16);  // other
    k.a.GetValue(14);
    k.a.GetValue(15);  // blamed: uninitialized-read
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
