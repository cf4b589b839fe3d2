// Kernels with faults that a parameter switches on. A comment names each line that a test expects to be blamed.
#include "kernel_operator.h"

using namespace AscendC;

// The fields of Faults in test_causes.py.
struct Faults {
    int64_t tiles;
    int64_t count;
    int64_t buffers;
    int64_t passes;
    int64_t piece;  // of a tile, that one Add covers
    int64_t gap;    // between the sources of an Add, in floats
    int64_t rows;   // of a tile in x
    int64_t pitch;
    int64_t extraOnBlock0;
    int64_t rereads;
    int64_t barriers;
    int64_t meets;
    int64_t peeks;
    int64_t elements;  // of a tile, that the scalar unit reads
    int64_t divisions;
    int64_t lateFree;
    int64_t bypass;
};

extern "C" __global__ __aicore__ void stream(GM_ADDR x, GM_ADDR y, GM_ADDR parameters)
{
    const Faults p = *reinterpret_cast<const Faults*>(parameters);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> constants;
    pipe.InitBuffer(in, p.buffers, p.count * sizeof(float));   // the queues
    pipe.InitBuffer(out, p.buffers, p.count * sizeof(float));  // the queues
    pipe.InitBuffer(constants, (p.count + p.gap) * sizeof(float));
    const LocalTensor<float> ones = constants.Get<float>()[p.gap];
    Duplicate(constants.Get<float>(), 1.0F, p.count + p.gap);
    GlobalTensor<float> from;
    GlobalTensor<float> to;
    const int64_t first = GetBlockIdx() * p.tiles + (GetBlockIdx() > 0 ? p.extraOnBlock0 : 0);
    from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + first * p.rows * p.pitch);
    to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + first * p.count);
    if (p.bypass != 0) {
        from.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    const auto blocks = static_cast<uint16_t>(p.count / p.rows / 8);
    const DataCopyParams rows(p.rows, blocks, p.pitch / 8 - blocks, 0);
    for (int64_t tile = 0; tile < p.tiles + (GetBlockIdx() == 0 ? p.extraOnBlock0 : 0); ++tile) {
        for (int64_t again = 0; again < p.rereads; ++again) {
            LocalTensor<float> early = in.AllocTensor<float>();
            DataCopy(early, from[tile * p.rows * p.pitch], rows);  // the read
            in.EnQue(early);
            early = in.DeQue<float>();
            in.FreeTensor(early);
        }
        LocalTensor<float> source = in.AllocTensor<float>();    // the allocation
        DataCopy(source, from[tile * p.rows * p.pitch], rows);  // the read
        in.EnQue(source);
        source = in.DeQue<float>();
        for (int64_t index = 0; index < p.elements; ++index) {
            source.GetValue(index);  // the elements
        }
        LocalTensor<float> result = out.AllocTensor<float>();
        for (int64_t start = 0; start < p.count; start += p.piece) {
            Add(result[start], source[start], ones[start], p.piece);  // the sum
        }
        if (p.lateFree == 0) {
            in.FreeTensor(source);
        }
        for (int64_t pass = 1; pass < p.passes; ++pass) {
            for (int64_t start = 0; start < p.count; start += p.piece) {
                Add(result[start], result[start], ones[start], p.piece);  // the sum
            }
        }
        if (p.lateFree != 0) {
            in.FreeTensor(source);
        }
        uint64_t scale = p.peeks != 0 ? static_cast<uint64_t>(result.GetValue(0) > 0) : 1;  // the peek
        for (int64_t index = 1; index <= p.divisions; ++index) {
            scale += tile % index;  // the division
        }
        Muls(result, result, static_cast<float>(scale), 8);
        out.EnQue(result);
        result = out.DeQue<float>();
        DataCopy(to[tile * p.count], result, p.count);  // the write
        out.FreeTensor(result);
        if (p.barriers != 0) {
            PipeBarrier<PIPE_ALL>();  // the barrier
        }
        if (p.meets != 0) {
            SyncAll();  // the meeting
        }
    }
}

// Orders its pipes with barriers alone, or with flags on one or two buffers.
extern "C" __global__ __aicore__ void by_hand(GM_ADDR x, GM_ADDR y, GM_ADDR parameters)
{
    const Faults p = *reinterpret_cast<const Faults*>(parameters);
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, p.buffers * p.count * sizeof(float));
    GlobalTensor<float> from;
    GlobalTensor<float> to;
    from.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x) + GetBlockIdx() * p.tiles * p.count);
    to.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y) + GetBlockIdx() * p.tiles * p.count);
    const bool flags = p.barriers == 0;
    for (int32_t id = 0; flags && id < p.buffers; ++id) {
        SetFlag<HardEvent::MTE3_MTE2>(id);
    }
    for (int64_t tile = 0; tile < p.tiles; ++tile) {
        const auto id = static_cast<int32_t>(p.buffers == 2 ? tile % 2 : 0);
        const LocalTensor<float> local = buffer.Get<float>()[id * p.count];
        flags ? WaitFlag<HardEvent::MTE3_MTE2>(id) : PipeBarrier<PIPE_ALL>();  // the barrier
        DataCopy(local, from[tile * p.count], p.count);                        // the read
        flags ? (SetFlag<HardEvent::MTE2_V>(id), WaitFlag<HardEvent::MTE2_V>(id)) : PipeBarrier<PIPE_ALL>();
        for (int64_t pass = 0; pass < p.passes; ++pass) {
            Abs(local, local, p.count);
        }
        flags ? (SetFlag<HardEvent::V_MTE3>(id), WaitFlag<HardEvent::V_MTE3>(id)) : PipeBarrier<PIPE_ALL>();
        DataCopy(to[tile * p.count], local, p.count);
        if (flags) {
            SetFlag<HardEvent::MTE3_MTE2>(id);
        }
    }
    for (int32_t id = 0; flags && id < p.buffers; ++id) {
        WaitFlag<HardEvent::MTE3_MTE2>(id);
    }
}
