// Takes the place of the plain template's kernel. It has no queues and runs without auto-sync, so each barrier is
// needed.
#pragma once

#include "by_hand_tiling_data.h"
#include "kernel_operator.h"

namespace NsByHand {

template <AscendC::HardEvent kEvent>
__aicore__ inline void Order()
{
    AscendC::SetFlag<kEvent>(EVENT_ID0);
    AscendC::WaitFlag<kEvent>(EVENT_ID0);
}

template <typename T>
class Kernel {
public:
    __aicore__ inline void Init(GM_ADDR x, GM_ADDR y, const ByHandTilingData& tiling)
    {
        tiling_ = tiling;
        x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
        pipe_.InitBuffer(buffer_, kTiles * tiling.tileElements * sizeof(T));
    }

    __aicore__ inline void Process()
    {
        const AscendC::LocalTensor<T> x = buffer_.Get<T>();
        const AscendC::LocalTensor<T> factor = x[tiling_.tileElements];
        const AscendC::LocalTensor<T> y = factor[tiling_.tileElements];
        const uint64_t start = AscendC::GetBlockIdx() * tiling_.coreElements;
        const uint64_t end = Smaller(start + tiling_.coreElements, tiling_.totalElements);
        for (uint64_t offset = start; offset < end; offset += tiling_.tileElements) {
            const uint32_t count = Smaller(end - offset, tiling_.tileElements);
            const AscendC::DataCopyExtParams exactly{1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
            AscendC::DataCopyPad(x, x_[offset], exactly, AscendC::DataCopyPadExtParams<T>());
            Order<AscendC::HardEvent::MTE2_V>();
            AscendC::Duplicate(factor, static_cast<T>(tiling_.scale), count);
            AscendC::PipeBarrier<PIPE_V>();
            AscendC::Mul(y, x, factor, count);
            Order<AscendC::HardEvent::V_MTE2>();
            Order<AscendC::HardEvent::V_MTE3>();
            AscendC::DataCopyPad(y_[offset], y, exactly);
            Order<AscendC::HardEvent::MTE3_V>();
        }
    }

private:
    __aicore__ inline static uint64_t Smaller(uint64_t a, uint64_t b) { return a < b ? a : b; }

    ByHandTilingData tiling_;
    AscendC::TPipe pipe_;
    AscendC::TBuf<AscendC::TPosition::VECCALC> buffer_;
    AscendC::GlobalTensor<T> x_;
    AscendC::GlobalTensor<T> y_;
};

}  // namespace NsByHand
