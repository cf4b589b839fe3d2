// Streaming kernels with the schedules of published timings, and the baselines that Floor is compared with.
#include <type_traits>

#include "kernel_operator.h"

using namespace AscendC;

namespace {

// benchmarks/schedules/__init__.py fills it in.
struct Schedule {
    int64_t elements;
    int64_t coreElements;
    int64_t tileElements;
    int64_t buffers;
    int64_t liveTiles;  // of the widest type, the queues included
    int64_t bypassL2;
};

constexpr int kMaxTiles = 8;

// Each formula leaves its result in t[0]. The last t may be x itself.
struct FloorFormula {
    static void Compute(LocalTensor<float> x, LocalTensor<float>* t, int32_t n)
    {
        Cast(t[0], x, RoundMode::CAST_FLOOR, n);
    }
};

struct NotFormula {
    static void Compute(LocalTensor<int16_t> x, LocalTensor<int16_t>* t, int32_t n) { Not(t[0], x, n); }
};

// |min(|x|, 1) - 1|
struct LogicalNotFormula {
    static void Compute(LocalTensor<half> x, LocalTensor<half>* t, int32_t n)
    {
        Abs(t[0], x, n);
        Mins(t[0], t[0], half(1), n);
        Adds(t[0], t[0], half(-1), n);
        Abs(t[0], t[0], n);
    }
};

// 1 / (1 + e^-x)
struct SigmoidFormula {
    static void Compute(LocalTensor<float> x, LocalTensor<float>* t, int32_t n)
    {
        Muls(t[0], x, -1.0F, n);
        Exp(t[0], t[0], n);
        Adds(t[0], t[0], 1.0F, n);
        Duplicate(t[1], 1.0F, n);
        Div(t[0], t[1], t[0], n);
    }
};

// x / (1 + e^(-1.5958 (x + 0.044715 x^3)))
struct GeluFormula {
    static void Compute(LocalTensor<float> x, LocalTensor<float>* t, int32_t n)
    {
        Mul(t[0], x, x, n);
        Mul(t[0], t[0], x, n);
        Muls(t[0], t[0], 0.044715F, n);
        Add(t[0], x, t[0], n);
        Muls(t[0], t[0], -1.5957691F, n);
        Exp(t[0], t[0], n);
        Adds(t[0], t[0], 1.0F, n);
        Div(t[0], x, t[0], n);
    }
};

// x tanh(ln(1 + e^x)), as a ratio of powers of e^-x for positive x and of e^x for the rest.
struct MishFormula {
    static void Compute(LocalTensor<float> x, LocalTensor<float>* t, int32_t n)
    {
        Powers(t[0], t[1], x, -1.0F, n);
        Muls(t[1], t[1], 2.0F, n);
        Add(t[1], t[0], t[1], n);
        Adds(t[0], t[0], 1.0F, n);
        Adds(t[1], t[1], 1.0F, n);
        Div(t[0], t[0], t[1], n);
        KeepWhere(t[0], x, CMPMODE::GT, t[3], n);

        Powers(t[1], t[2], x, 1.0F, n);
        Add(t[1], t[1], t[2], n);
        Adds(t[2], t[1], 2.0F, n);
        Div(t[1], t[1], t[2], n);
        KeepWhere(t[1], x, CMPMODE::LE, t[3], n);

        Add(t[0], t[0], t[1], n);
        Mul(t[0], x, t[0], n);
    }

    // 2 e^(sign x) and e^(2 sign x)
    static void Powers(LocalTensor<float> first, LocalTensor<float> second, LocalTensor<float> x, float sign, int32_t n)
    {
        if (sign < 0) {
            Muls(first, x, sign, n);
        }
        Exp(first, sign < 0 ? first : x, n);
        Muls(first, first, 2.0F, n);
        Muls(second, x, 2 * sign, n);
        Exp(second, second, n);
    }

    static void KeepWhere(LocalTensor<float> value, LocalTensor<float> x, CMPMODE mode, LocalTensor<float> spare,
                          int32_t n)
    {
        const LocalTensor<uint8_t> mask = spare.ReinterpretCast<uint8_t>();
        CompareScalar(mask, x, 0.0F, mode, n);
        Select(value, mask, value, 0.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, n);
    }
};

Schedule Read(GM_ADDR parameters) { return *reinterpret_cast<__gm__ Schedule*>(parameters); }

template <typename T>
GlobalTensor<T> Global(GM_ADDR address, bool bypassL2 = false)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    if (bypassL2) {
        tensor.SetL2CacheHint(CacheMode::CACHE_MODE_DISABLE);
    }
    return tensor;
}

template <typename Step>
void ForEachTile(const Schedule& schedule, Step step)
{
    const int64_t start = GetBlockIdx() * schedule.coreElements;
    const int64_t end =
        start + schedule.coreElements < schedule.elements ? start + schedule.coreElements : schedule.elements;
    for (int64_t offset = start; offset < end; offset += schedule.tileElements) {
        step(offset, static_cast<int32_t>(end - offset < schedule.tileElements ? end - offset : schedule.tileElements));
    }
}

template <typename T, typename Queue>
LocalTensor<T> Load(Queue& queue, const GlobalTensor<T>& from, int32_t count)
{
    LocalTensor<T> tile = queue.template AllocTensor<T>();
    DataCopyPad(tile, from, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0},
                DataCopyPadExtParams<T>());
    queue.EnQue(tile);
    return queue.template DeQue<T>();
}

template <typename T, typename Queue>
void Store(Queue& queue, LocalTensor<T> tile, const GlobalTensor<T>& to, int32_t count)
{
    DataCopyPad(to, tile, DataCopyExtParams{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0});
    queue.FreeTensor(tile);
}

template <typename T, typename Formula>
void Unary(GM_ADDR x, GM_ADDR y, GM_ADDR parameters)
{
    constexpr bool kWidened = !std::is_same_v<T, float> && !std::is_same_v<T, int16_t>;
    using Computed = std::conditional_t<sizeof(T) == 1, half, std::conditional_t<kWidened, float, T>>;
    const Schedule schedule = Read(parameters);
    // Two narrow queues take the room of one wide tile.
    const int64_t spareCount = schedule.liveTiles - (kWidened ? 1 : 2);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> spares[kMaxTiles];
    pipe.InitBuffer(in, schedule.buffers, schedule.tileElements * sizeof(T));
    pipe.InitBuffer(out, schedule.buffers, schedule.tileElements * sizeof(T));
    LocalTensor<Computed> tiles[kMaxTiles];
    for (int64_t i = 0; i < spareCount; ++i) {
        pipe.InitBuffer(spares[i], schedule.tileElements * sizeof(Computed));
        tiles[kWidened ? i : i + 1] = spares[i].template Get<Computed>();
    }
    ForEachTile(schedule, [&](int64_t offset, int32_t count) {
        const int32_t computed = std::is_integral_v<T> ? count : (count + 63) / 64 * 64;
        LocalTensor<T> source = Load(in, Global<T>(x)[offset], count);
        LocalTensor<T> result = out.AllocTensor<T>();
        if constexpr (kWidened) {
            Cast(tiles[spareCount - 1], source, RoundMode::CAST_NONE, computed);
            in.FreeTensor(source);
            Formula::Compute(tiles[spareCount - 1], tiles, computed);
            Cast(result, tiles[0], RoundMode::CAST_RINT, computed);
        } else {
            tiles[0] = result;
            Formula::Compute(source, tiles, computed);
            in.FreeTensor(source);
        }
        out.EnQue(result);
        Store(out, out.DeQue<T>(), Global<T>(y)[offset], count);
    });
}

}  // namespace

#define UNARY_KERNEL(name, T, Formula)                                                   \
    extern "C" __global__ __aicore__ void name(GM_ADDR x, GM_ADDR y, GM_ADDR parameters) \
    {                                                                                    \
        Unary<T, Formula>(x, y, parameters);                                             \
    }
#define FLOAT_KERNELS(name, Formula)             \
    UNARY_KERNEL(name##_float32, float, Formula) \
    UNARY_KERNEL(name##_float16, half, Formula)  \
    UNARY_KERNEL(name##_bfloat16, bfloat16_t, Formula)

FLOAT_KERNELS(floor, FloorFormula)
FLOAT_KERNELS(sigmoid, SigmoidFormula)
FLOAT_KERNELS(gelu, GeluFormula)
FLOAT_KERNELS(mish, MishFormula)
UNARY_KERNEL(not_int16, int16_t, NotFormula)
UNARY_KERNEL(not_bool, int8_t, LogicalNotFormula)

// What no elementwise kernel can beat: each tile leaves the buffer that it came into.
extern "C" __global__ __aicore__ void copy_uint8(GM_ADDR x, GM_ADDR y, GM_ADDR parameters)
{
    const Schedule schedule = Read(parameters);
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 1> queue;
    pipe.InitBuffer(queue, schedule.buffers, schedule.tileElements);
    ForEachTile(schedule, [&](int64_t offset, int32_t count) {
        Store(queue, Load(queue, Global<uint8_t>(x, schedule.bypassL2)[offset], count), Global<uint8_t>(y)[offset],
              count);
    });
}

extern "C" __global__ __aicore__ void zeros_int16(GM_ADDR y, GM_ADDR parameters)
{
    const Schedule schedule = Read(parameters);
    TPipe pipe;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(out, 1, schedule.tileElements * sizeof(int16_t));
    LocalTensor<int16_t> zeros = out.AllocTensor<int16_t>();
    Duplicate<int16_t>(zeros, 0, schedule.tileElements);
    out.EnQue(zeros);
    zeros = out.DeQue<int16_t>();
    ForEachTile(schedule, [&](int64_t offset, int32_t count) { DataCopy(Global<int16_t>(y)[offset], zeros, count); });
    out.FreeTensor(zeros);
}

namespace {

template <typename T, typename Compute>
void Binary(GM_ADDR a, GM_ADDR b, GM_ADDR y, GM_ADDR parameters, Compute compute)
{
    const Schedule schedule = Read(parameters);
    TPipe pipe;
    TQue<TPosition::VECIN, 1> first;
    TQue<TPosition::VECIN, 1> second;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(first, schedule.buffers, schedule.tileElements * sizeof(T));
    pipe.InitBuffer(second, schedule.buffers, schedule.tileElements * sizeof(T));
    pipe.InitBuffer(out, schedule.buffers, schedule.tileElements * sizeof(T));
    ForEachTile(schedule, [&](int64_t offset, int32_t count) {
        LocalTensor<T> left = Load(first, Global<T>(a, schedule.bypassL2)[offset], count);
        LocalTensor<T> right = Load(second, Global<T>(b, schedule.bypassL2)[offset], count);
        const LocalTensor<T> result = out.AllocTensor<T>();
        compute(result, left, right, count);
        first.FreeTensor(left);
        second.FreeTensor(right);
        out.EnQue(result);
        Store(out, out.DeQue<T>(), Global<T>(y)[offset], count);
    });
}

}  // namespace

extern "C" __global__ __aicore__ void add_float16(GM_ADDR a, GM_ADDR b, GM_ADDR y, GM_ADDR parameters)
{
    Binary<half>(a, b, y, parameters, [](auto sum, auto left, auto right, int32_t n) { Add(sum, left, right, n); });
}

extern "C" __global__ __aicore__ void scalar_add_float16(GM_ADDR a, GM_ADDR b, GM_ADDR y, GM_ADDR parameters)
{
    Binary<half>(a, b, y, parameters, [](auto sum, auto left, auto right, int32_t n) {
        for (int32_t i = 0; i < n; ++i) {
            sum.SetValue(i, left.GetValue(i) + right.GetValue(i));
        }
    });
}

// a - b floor(a / b)
extern "C" __global__ __aicore__ void remainder_float32(GM_ADDR a, GM_ADDR b, GM_ADDR y, GM_ADDR parameters)
{
    Binary<float>(a, b, y, parameters, [](auto rest, auto left, auto right, int32_t n) {
        Div(rest, left, right, n);
        Cast(rest, rest, RoundMode::CAST_FLOOR, n);
        Mul(rest, rest, right, n);
        Sub(rest, left, rest, n);
    });
}
