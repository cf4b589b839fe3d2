// Each function of common/inc/lanes on one tile.
#include "lanes/arithmetic.h"

using namespace AscendC;

// y gets seven rows of `count` elements: sum, product, maximum, minimum, b filled with a[0], and two choices.
template <typename T, Lanes::Widening widening>
__aicore__ inline void Apply(GM_ADDR a, GM_ADDR b, GM_ADDR y, uint32_t count)
{
    using Wide = Lanes::Computed<T, widening>;
    constexpr uint32_t kWork = Lanes::kElement<T, widening>.workTiles;
    const uint32_t room = Schedule::RoundUp(count, sizeof(Wide) == 2 ? 128 : 64);
    const uint32_t compared = sizeof(Wide) == 8 ? count : room;
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[6];
    for (uint32_t index = 0; index < 6; ++index) {
        pipe.InitBuffer(buffers[index], room * sizeof(Wide) * (index == 5 && kWork > 0 ? kWork : 1));
    }
    const LocalTensor<Wide> x[2] = {buffers[0].Get<Wide>(), buffers[1].Get<Wide>()};
    const LocalTensor<Wide> result = buffers[2].Get<Wide>(), work = buffers[5].Get<Wide>();
    const LocalTensor<uint8_t> mask = buffers[4].Get<uint8_t>();
    const LocalTensor<T> stored = Lanes::kSame<T, Wide> ? buffers[2].Get<T>() : buffers[3].Get<T>();
    const DataCopyExtParams bytes{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    GlobalTensor<uint8_t> global;
    for (uint32_t index = 0; index < 2; ++index) {
        global.SetGlobalBuffer(index == 0 ? a : b);
        const auto place = Lanes::kSame<T, Wide> ? Lanes::Bits<uint8_t>(x[index]) : Lanes::Bits<uint8_t>(stored);
        DataCopyPad(place, global, bytes, {});
        PipeBarrier<PIPE_ALL>();
        if constexpr (!Lanes::kSame<T, Wide>) {
            Lanes::Widen(x[index], stored, count);
            PipeBarrier<PIPE_ALL>();
        }
    }
    global.SetGlobalBuffer(y);
    for (uint32_t row = 0; row < 7; ++row) {
        if (row == 0) {
            Lanes::Add(result, x[0], x[1], count, work);
        } else if (row == 1) {
            Lanes::Mul(result, x[0], x[1], count, work);
        } else if (row == 2) {
            Lanes::Max(result, x[0], x[1], count, work);
        } else if (row == 3) {
            Lanes::Min(result, x[0], x[1], count, work);
        } else if (row == 4) {
            Lanes::Fill(result, x[0].GetValue(0), count);
        } else {
            row == 5 ? Lanes::Less(mask, x[0], x[1], compared, work) : Lanes::Equal(mask, x[0], x[1], compared, work);
            Lanes::Fill(result, static_cast<Wide>(0), count);
            Lanes::Select(result, mask, x[0], result, count, work);
        }
        if constexpr (!Lanes::kSame<T, Wide>) {
            Lanes::Narrow(stored, result, count);
        }
        PipeBarrier<PIPE_ALL>();
        DataCopyPad(global[row * count * sizeof(T)], Lanes::Bits<uint8_t>(stored), bytes);
        PipeBarrier<PIPE_ALL>();
    }
}

#define KERNEL(name, T)                                                                         \
    extern "C" __global__ __aicore__ void name(GM_ADDR a, GM_ADDR b, GM_ADDR y, uint64_t count) \
    {                                                                                           \
        Apply<T, Lanes::kForArithmetic>(a, b, y, count);                                        \
    }

KERNEL(of_int64, int64_t)
KERNEL(of_int32, int32_t)
KERNEL(of_int8, int8_t)
KERNEL(of_uint8, uint8_t)
KERNEL(of_bool, bool)
KERNEL(of_float16, half)
