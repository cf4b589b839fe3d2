// Kernels that work on the scalar unit.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

__aicore__ inline uint64_t Quotient(uint64_t value, uint64_t divisor) { return value / divisor; }

template <typename Step>
__aicore__ inline void Repeat(GM_ADDR y, uint64_t trips, Step step)
{
    uint64_t state = trips;
    for (uint64_t i = 0; i < trips; ++i) {  // the loop
        state = step(state);
    }
    *reinterpret_cast<__gm__ uint64_t*>(y) = state;
}

}  // namespace

extern "C" __global__ __aicore__ void arithmetic(GM_ADDR y, uint64_t trips, uint64_t number)
{
    Repeat(y, trips, [=](uint64_t state) { return (state * state + number) ^ state; });  // three operations
}

extern "C" __global__ __aicore__ void by_variable(GM_ADDR y, uint64_t trips, uint64_t number)
{
    Repeat(y, trips, [=](uint64_t state) { return Quotient(state, number) ^ state; });
}

extern "C" __global__ __aicore__ void by_constant(GM_ADDR y, uint64_t trips, uint64_t)
{
    Repeat(y, trips, [](uint64_t state) { return Quotient(state, 24) ^ state; });
}

extern "C" __global__ __aicore__ void between_accesses(GM_ADDR y, uint64_t trips, uint64_t number)
{
    uint64_t state = trips;
    for (uint64_t i = 0; i < trips; ++i) {         // the loop
        state = (state * state + number) ^ state;  // three operations
        *reinterpret_cast<volatile __gm__ uint64_t*>(y) = state;
    }
}

// The trips differ among the cores, and each core waits for the others in the middle of its work.
extern "C" __global__ __aicore__ void uneven(GM_ADDR y, uint64_t trips, uint64_t number)
{
    for (int part = 0; part < 2; ++part) {
        Repeat(y + 64 * GetBlockIdx(), trips * GetBlockIdx(), [=](uint64_t state) { return state * state + number; });
        SyncAll();
    }
}

extern "C" __global__ __aicore__ void raw_stores(GM_ADDR y, uint64_t trips, uint64_t)
{
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, trips * sizeof(uint32_t));
    auto* local = reinterpret_cast<__ubuf__ uint32_t*>(buffer.Get<uint32_t>().GetPhyAddr());
    for (uint64_t i = 0; i < trips; ++i) {
        local[i] = i;
        reinterpret_cast<__gm__ uint8_t*>(y)[i % 64] = i;
    }
}
