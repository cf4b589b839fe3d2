// Calls with a length of zero, into a tensor that holds 1. A comment names the length if it must be refused.
#include "kernel_operator.h"

using namespace AscendC;

extern "C" __global__ __aicore__ void call(GM_ADDR y, uint64_t which, uint64_t length)
{
    constexpr uint32_t kCount = 256;
    TPipe pipe;
    TBuf<TPosition::VECCALC> buffers[4];
    for (auto& buffer : buffers) {
        pipe.InitBuffer(buffer, kCount * sizeof(float));
        Duplicate(buffer.Get<float>(), &buffer == buffers ? 1.0F : 3.0F, kCount);
    }
    const LocalTensor<float> dst = buffers[0].Get<float>(), src = buffers[1].Get<float>(),
                             work = buffers[2].Get<float>();
    const LocalTensor<uint8_t> bytes = buffers[3].Get<uint8_t>();
    GlobalTensor<float> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y), kCount);
    PipeBarrier<PIPE_ALL>();
    const auto n = static_cast<uint32_t>(length);
    const auto few = static_cast<uint8_t>(length / 8);
    const uint32_t noRows[] = {n, 8}, emptyRows[] = {2, n};
    // clang-format off
    switch (which) {
        case 0: Adds(dst, src, 1.0F, n); break;  // no-op
        case 1: Add(dst, src, src, uint64_t{64}, few, {}); break;  // no-op
        case 2: Add(dst, src, src, uint64_t{n}, 1, {}); break;  // no-op
        case 3: Duplicate(dst, 2.0F, n); break;  // no-op
        case 4: Cast(dst.ReinterpretCast<int32_t>(), src, RoundMode::CAST_RINT, n); break;  // no-op
        case 5: Compare(dst.ReinterpretCast<uint8_t>(), src, src, CMPMODE::EQ, n * 8); break;  // no-op
        case 6: Select(dst, bytes, src, 2.0F, SELMODE::VSEL_TENSOR_SCALAR_MODE, n); break;  // no-op
        case 7: ReduceSum(dst, src, work, n); break;  // no-op
        case 8: WholeReduceSum(dst, src, 64, few, 1, 1, 8); break;  // no-op
        case 9: CreateVecIndex(dst, 2.0F, n); break;  // no-op
        case 10: DataCopy(dst, out, n); break;  // no-op
        case 11: DataCopyPad(dst, out, {1, n * 4, 0, 0, 0}, {false, 0, 0, 0}); break;  // no-op
        case 12: DataCopyPad(dst, out, {few, 32, 0, 0, 0}, {false, 0, 0, 0}); break;  // no-op
        case 13: Sort32(dst, src, work.ReinterpretCast<uint32_t>(), few); break;  // no-op
        case 14: Sigmoid(dst, src, bytes, n); break;  // no-op
        case 15: ReduceSum<float, Pattern::Reduce::AR>(dst, src, bytes, emptyRows, true); break;  // no-op
        case 16: ReduceSum<float, Pattern::Reduce::RA>(dst, src, bytes, noRows, true); break;  // no-op
        case 17: Adds(dst[kCount - n], src[kCount - n], 1.0F, n); break;  // no-op
        case 18: DataCopy(dst[kCount - n], out[kCount - n], n); break;  // no-op
        case 20: Arange(dst, 2.0F, 1.0F, n); break;  // count
        case 21: Sum(dst, src, bytes, {1, 8, n}); break;  // the elements of a row
        case 22: Mean(dst, src, bytes, {1, 8, n}); break;  // the elements of a row
        case 23: CumSum(dst, work, src, bytes, {n, 8}); break;  // outter
        case 24: DropOut<float, false, 2>(dst, src, bytes, 0.5F, {n, 32, 32}); break;  // firstAxis
        case 25: DropOut<float, false, 2>(dst, src, bytes, 0.5F, {1, n * 4, 32}); break;  // srcLastAxis
    }
    // clang-format on
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, dst, kCount);
}
