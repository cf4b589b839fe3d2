// Writes its template arguments and the tiling class's number to the first four elements of y, and leaves the others.
#include "kernel_operator.h"
#include "keyed_key.h"

template <typename T, uint32_t kMode, bool kLarge>
__global__ __aicore__ void keyed(GM_ADDR, GM_ADDR y, GM_ADDR, GM_ADDR tiling)
{
    GET_TILING_DATA_WITH_STRUCT(int64_t, tilingClass, tiling);
    AscendC::TPipe pipe;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer;
    pipe.InitBuffer(buffer, 32);
    const auto out = buffer.Get<int64_t>();
    const int64_t facts[] = {sizeof(T), kMode, kLarge, tilingClass};
    for (uint32_t at = 0; at < 4; ++at) {
        out.SetValue(at, facts[at]);
    }
    AscendC::PipeBarrier<PIPE_ALL>();
    AscendC::GlobalTensor<int64_t> global;
    global.SetGlobalBuffer(reinterpret_cast<__gm__ int64_t*>(y));
    AscendC::DataCopy(global, out, 4);
}
