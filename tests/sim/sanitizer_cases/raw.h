// Raw pointers, tensor(index) and constant tables

const __gm__ float kTable[8] = {1, 2, 3, 4, 5, 6, 7, 8};
const __gm__ float kOtherTable[8] = {8, 7, 6, 5, 4, 3, 2, 1};
const __gm__ float kThirdTable[8] = {1, 1, 2, 3, 5, 8, 13, 21};

template <typename T = float, typename Tensor>
T* Raw(const Tensor& tensor)
{
    return reinterpret_cast<T*>(tensor.GetPhyAddr(0));
}

struct Holed {
    uint8_t kind;
    float weight;
    int32_t index;
};

volatile float sink;

// One line serves two buffers that lie side by side, in their order.
CASE(RawOnePastIntoExposedBuffer)
{
    float* const both[] = {Raw(k.a), Raw(k.b)};
    for (float* pointer : both) {
        for (uint32_t index = 0; index < 256 + (k.faulty && pointer == both[0]); ++index) {
            pointer[index] = 1.0f;  // blamed: ub-write-out-of-bounds
        }
    }
}

CASE(RawReadBeforeBuffer)
{
    k.FillA();
    Duplicate(k.b, 1.0f, 256);
    sink = Raw(k.b[8])[k.faulty ? -9 : -8];  // blamed: ub-read-out-of-bounds
}

CASE(RawIndexWraps)  // fatal=True
{
    Raw(k.b)[k.core - (k.faulty ? 1 : 0)] = 1.0f;  // blamed: ub-write-out-of-bounds
}

CASE(RawPointerMovedByDifference)
{
    float* pointer = Raw(k.a);
    pointer += Raw(k.b) - pointer;
    pointer[k.faulty ? 256 : 255] = 1.0f;  // blamed: ub-write-out-of-bounds
}

CASE(AddressOfElementWalksOn)
{
    float* pointer = &k.a(250);
    for (uint32_t index = 0; index < (k.faulty ? 7 : 6); ++index) {
        pointer[index] = 1.0f;  // blamed: ub-write-out-of-bounds
    }
}

CASE(RawAfterFree)
{
    LocalTensor<float> tile = k.in.AllocTensor<float>();
    float* pointer = Raw(k.faulty ? tile : k.a);
    k.in.FreeTensor(tile);  // other
    *pointer = 1.0f;        // blamed: use-after-free
}

CASE(RawMisaligned)
{
    *reinterpret_cast<uint64_t*>(Raw(k.a) + (k.faulty ? 1 : 2)) = 1;  // blamed: misaligned-address
}

CASE(RawWritePastOutput)  // fatal=True
{
    Raw(k.y)[k.faulty ? 256 : 249] = 0.0f;  // blamed: global-write-out-of-bounds
}

CASE(RawReadBeforeInput)  // fatal=True
{
    sink = Raw<int16_t>(k.x)[k.faulty ? -1 : 0];  // blamed: global-read-out-of-bounds
}

CASE(RawByteInPadding)
{
    Raw<uint8_t>(k.y)[k.faulty ? 1000 : 999] = 7;  // blamed: global-write-in-padding
}

CASE(RawReadPastTiling)  // fatal=True
{
    sink = Raw<uint8_t>(k.settings)[k.faulty ? 32 : 0];  // blamed: global-read-out-of-bounds
}

CASE(RawUpdateOfInput)
{
    float* pointer = Raw(k.faulty ? k.x : k.y);
    *pointer += 1.0f;  // blamed: write-to-input
}

CASE(RawStructurePastBuffer)
{
    const Holed record = {1, 2.0f, 3};
    Raw<Holed>(k.a)[k.faulty ? 85 : 84] = record;  // blamed: ub-write-out-of-bounds
}

CASE(RawStructureWithHole)
{
    Holed* records = Raw<Holed>(k.a);
    records[0].kind = 1;
    records[0].weight = 2.0f;
    records[0].index = 3;
    records[2] = records[k.faulty ? 1 : 0];  // blamed: uninitialized-read, other
}

CASE(MemcpyPastBuffer)
{
    __builtin_memcpy(Raw(k.a[56]), Raw(k.x), k.faulty ? 804 : 800);  // blamed: ub-write-out-of-bounds
    k.a.GetValue(255);
}

CASE(MemsetTooShort)
{
    __builtin_memset(Raw(k.a), 0, k.faulty ? 28 : 32);
    k.a.GetValue(7);  // blamed: uninitialized-read, other
}

CASE(RawHalfNeverWritten)
{
    half* pointer = Raw<half>(k.a);
    pointer[0] = 1.0f;
    pointer[1] = pointer[0] * pointer[0];
    sink = pointer[k.faulty ? 2 : 1];  // blamed: uninitialized-read, other
}

CASE(RawScalarPassedByReference)
{
    Duplicate(k.a, 1.0f, 8);
    Muls(k.b, k.a, Raw(k.a)[k.faulty ? 8 : 7], 8);  // blamed: uninitialized-read, other
}

CASE(ReferenceDuplicated)
{
    const LocalTensor<half> halves = k.a.ReinterpretCast<half>();
    halves(0) = 1.0f;
    Duplicate(halves[16], halves(k.faulty ? 1 : 0), 16);  // blamed: uninitialized-read, other
}

CASE(ReferenceNeverWritten)
{
    k.a(3) = 1.0f;
    sink = k.a(k.faulty ? 4 : 3);  // blamed: uninitialized-read, other
}

CASE(RawTailNeverWritten)
{
    float* pointer = Raw(k.a);
    for (uint32_t index = 0; index < (k.faulty ? 63 : 64); ++index) {
        pointer[index] = 1.0f;
    }
    DataCopy(k.y, k.a, 64);  // blamed: uninitialized-store, other
}

CASE(WorkspaceWrittenThroughPointer)  // blocks=2
{
    Raw(k.work)[16 * k.core] = 1.0f;
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(k.work);
    SyncAll();
    sink = Raw(k.work)[k.faulty ? 17 : 16];  // blamed: uninitialized-read, other
}

CASE(RawReadOvertakesCopy)  // auto_sync=False
{
    DataCopy(k.a, k.x, 8);  // other
    k.SyncUnlessFaulty<HardEvent::MTE2_S>();
    sink = Raw(k.a)[7];  // blamed: pipe-race
}

CASE(CopyOvertakesRawUpdate)  // auto_sync=False
{
    k.FillA();
    float* pointer = Raw(k.a);
    for (uint32_t index = 0; index < 64; ++index) {
        pointer[index] *= 2.0f;  // other
    }
    k.SyncUnlessFaulty<HardEvent::S_MTE3>();
    DataCopy(k.y, k.a[56], 8);  // blamed: pipe-race
}

CASE(ReferenceOvertakesCopyOut)  // auto_sync=False
{
    k.FillA();
    DataCopy(k.y, k.a, 8);  // other
    k.SyncUnlessFaulty<HardEvent::MTE3_S>();
    k.a(0) = 1.0f;  // blamed: pipe-race
}

CASE(RawStoresOfTwoCores)  // blocks=2
{
    Raw(k.y)[k.faulty ? 0 : 16 * k.core] = 0.0f;  // blamed: core-write-race, other
}

CASE(RawStoresShareLine)  // blocks=2
{
    Raw(k.y)[(k.faulty ? 8 : 16) * k.core] = 1.0f;  // blamed: shared-cache-line, other
}

CASE(RawReadOfAnotherCoresPart)  // blocks=2
{
    k.FillA();
    if (k.core == 1) {
        DataCopy(k.y[16], k.a, 8);  // other
    } else {
        sink = Raw(k.y)[k.faulty ? 16 : 15];  // blamed: core-read-race
    }
}

CASE(CopyPastTable)
{
    GlobalTensor<float> table;
    table.SetGlobalBuffer(const_cast<__gm__ float*>(kTable));
    DataCopy(k.a, table, k.faulty ? 16 : 8);  // blamed: global-read-out-of-bounds
}

CASE(RawReadPastTable)  // fatal=True
{
    sink = kTable[k.core + (k.faulty ? 8 : 7)];  // blamed: global-read-out-of-bounds
}

CASE(RawReadBeforeTable)  // fatal=True
{
    sink = kOtherTable[k.faulty ? -1 : static_cast<int>(k.core)];  // blamed: global-read-out-of-bounds
    sink = kThirdTable[k.core];
}
