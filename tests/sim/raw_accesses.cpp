// Kernels for test_raw_accesses.py.
#include "kernel_operator.h"

using namespace AscendC;

#define KERNEL extern "C" __global__ __aicore__ void

static const __gm__ int32_t kSquares[8] = {0, 1, 4, 9, 16, 25, 36, 49};

// Outside an operator's build, g++ does not say where such a table ends.
template <typename T>
struct Cubes {
    static constexpr __gm__ T kValues[8] = {0, 1, 8, 27, 64, 125, 216, 343};
};

// Three rows of y: by a copy, by GetValue, and through a pointer.
KERNEL ReadTable(int32_t* y, bool cubes)
{
    const int32_t* values = cubes ? Cubes<int32_t>::kValues : kSquares;
    GlobalTensor<int32_t> table, out;
    table.SetGlobalBuffer(const_cast<__gm__ int32_t*>(values), 8);
    out.SetGlobalBuffer(y);
    const LocalTensor<int32_t> ub(TPosition::VECCALC, 0, 24);
    DataCopy(ub, table, 8);
    for (uint32_t index = 0; index < 8; ++index) {
        ub.SetValue(8 + index, table.GetValue(index));
        ub(16 + index) = values[index];
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, ub, 24);
}

// The store is far from the load whose report g++ lets stand for both.
KERNEL AddSumTo(int32_t* y, const int32_t* x, uint32_t count, uint32_t step)
{
    int32_t* total = y + GetBlockIdx() * step;
    int32_t sum = *total;
    for (uint32_t index = 0; index < count; ++index) {
        sum += x[index];
    }
    *total = sum;
}

KERNEL Overflow(int64_t* y, char operation, int32_t left, int32_t right)
{
    switch (operation) {
        case '+': *y = left + right; break;
        case '-': *y = left - right; break;
        case '*': *y = left * right; break;
        case 'n': *y = -left; break;
        case 'w': *y = (int64_t{left} << 32) * right; break;
        case 'u': *y = static_cast<uint32_t>(left) * static_cast<uint32_t>(right); break;
        default: *y = CeilDivision(left, right); break;
    }
}
