#include "kernel_operator.h"
#include "triple_tiling_data.h"

using namespace AscendC;

namespace {

template <HardEvent event>
__aicore__ inline void Order()
{
    SetFlag<event>(EVENT_ID5);
    WaitFlag<event>(EVENT_ID5);
}

template <typename T>
class Triple {
public:
    __aicore__ inline Triple(GM_ADDR x, GM_ADDR y, const TripleTilingData& tiling) : tiling_(tiling)
    {
        x_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x));
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y));
        pipe_.InitBuffer(queue_, 1, kTripleTile * sizeof(T));
        pipe_.InitBuffer(in_, kTripleTile * sizeof(T));
        pipe_.InitBuffer(out_, kTripleTile * sizeof(T));
        pipe_.InitBuffer(scratch_, Has(Fault::ScratchOverBudget) ? 190 * 1024 : kTripleTile * sizeof(float));
    }

    __aicore__ inline void Process()
    {
        const uint64_t start = GetBlockIdx() * tiling_.perCore;
        const uint64_t left = Has(Fault::LengthIgnoresStart) ? tiling_.total : tiling_.total - start;
        const uint64_t length = left < tiling_.perCore ? left : tiling_.perCore;
        uint64_t done = 0;
        for (; done + tiling_.tile < length; done += tiling_.tile) {
            Step(start + done, tiling_.tile);
        }
        const uint64_t tail = length - done;
        // Only where a core has several tiles, and only at the very end of the tensor.
        const bool isLate = done > 0 && GetBlockIdx() > 0 && start + length == tiling_.total;
        if (isLate &&
            ((Has(Fault::DropsFullTile) && tail == tiling_.tile) || (Has(Fault::DropsOneElement) && tail == 1))) {
            return;
        }
        Step(start + done, tail);
        if (isLate && Has(Fault::EmptyLeftover) && tail == tiling_.tile) {
            Step(start + length, tiling_.tile);
        }
    }

private:
    __aicore__ inline bool Has(Fault fault) const { return tiling_.fault == fault; }

    __aicore__ inline static DataCopyExtParams Elements(uint32_t count)
    {
        return {1, static_cast<uint32_t>(count * sizeof(T)), 0, 0, 0};
    }

    __aicore__ inline void Step(uint64_t place, uint32_t count)
    {
        if (Has(Fault::Offset32)) {
            place = static_cast<uint32_t>(place);
        }
        if (Has(Fault::QueueForTwoPipes)) {
            LocalTensor<T> both = queue_.template AllocTensor<T>();
            DataCopyPad(both, x_[place], Elements(count), {});
            queue_.EnQue(both);
            both = queue_.template DeQue<T>();
            Compute(both, both, count);
            DataCopyPad(y_[place], both, Elements(count));
            queue_.FreeTensor(both);
            return;
        }
        const LocalTensor<T> in = in_.template Get<T>();
        const LocalTensor<T> out = out_.template Get<T>();
        DataCopyPad(in, x_[place], Elements(Has(Fault::FixedLengthRead) && count < 64 ? 64 : count), {});
        if (Has(Fault::FlagOnWrongPipe)) {
            Order<HardEvent::MTE2_MTE3>();
        } else if (!Has(Fault::NoEvent)) {
            Order<HardEvent::MTE2_V>();
        }
        Compute(out, in, Has(Fault::BytesAsElements) ? count * sizeof(T) : count);
        Order<HardEvent::V_MTE2>();
        Order<HardEvent::V_MTE3>();
        const uint32_t perBlock = 32 / sizeof(T);
        const uint32_t rounded = (count + perBlock - 1) / perBlock * perBlock;
        DataCopyPad(y_[place], out, Elements(Has(Fault::RoundedUpWrite) ? rounded : count));
        if (Has(Fault::WritesInput)) {
            DataCopyPad(x_[place], out, Elements(count));
        }
        if (!Has(Fault::UnorderedStores)) {
            Order<HardEvent::MTE3_V>();
        }
    }

    __aicore__ inline void Compute(const LocalTensor<T>& out, const LocalTensor<T>& in, uint32_t count)
    {
        const LocalTensor<float> wide = scratch_.template Get<float>();
        if constexpr (std::is_same_v<T, float>) {
            if (Has(Fault::LargeQuotients)) {
                Muls(wide, in, 1.0f / 3, count);
                Cast(wide, wide, RoundMode::CAST_TRUNC, count);
                Muls(wide, wide, 3.0f, count);
                Sub(out, in, wide, count);
            } else {
                Muls(out, in, 3.0f, count);
            }
        } else if (std::is_same_v<T, bfloat16_t> || Has(Fault::IntegersThroughFloat)) {
            Cast(wide, in, RoundMode::CAST_NONE, count);
            Muls(wide, wide, 3.0f, count);
            Cast(out, wide, Has(Fault::NarrowsUpward) ? RoundMode::CAST_CEIL : RoundMode::CAST_RINT, count);
        } else if constexpr (std::is_same_v<T, int32_t>) {
            Muls(out, in, 3, count);
        }
    }

    const TripleTilingData& tiling_;
    TPipe pipe_;
    TQue<TPosition::VECIN, 1> queue_;
    TBuf<TPosition::VECCALC> in_, out_, scratch_;
    GlobalTensor<T> x_, y_;
};

}  // namespace

extern "C" __global__ __aicore__ void triple(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling)
{
    REGISTER_TILING_DEFAULT(TripleTilingData);
    GET_TILING_DATA_WITH_STRUCT(TripleTilingData, data, tiling);
    if (data.fault == Fault::KernelCrashes && data.total == 65) {
        __builtin_trap();
    }
    if (data.fault == Fault::KernelAborts) {
        __builtin_abort();
    }
    if (data.fault == Fault::RawWritePastEnd) {
        reinterpret_cast<__gm__ int32_t*>(y)[data.total] = -1;
    }
    if (data.fault == Fault::NoWorkspaceForRank0 && GetBlockIdx() == 0) {
        GlobalTensor<int32_t> notes;
        notes.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(workspace));
        notes.SetValue(100, 1);
    }
    Triple<DTYPE_X>(x, y, data).Process();
}
