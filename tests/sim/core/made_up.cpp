// A kernel for the chip of MadeUp.yaml, which makes one mistake on request.
#include "kernel_support.h"

#if __NPU_ARCH__ != 9901 || defined(__DAV_C220_VEC__)
#error "compiled with another chip's macros"
#endif
static_assert(TOTAL_UB_SIZE == 16384);

enum Mistake {
    kNone,
    kUbTooFull,
    kL1TooFull,
    kPastL1Buffer,
    kMisalignedInL1,
    kHalfOfL1Loaded,
    kNoFlagAfterMte1,
    kNoQueueBeforeMte1,
    kL1StraightToGlobal,
    kComputingOnL1,
    kLackingEvent,
    kThirdEventId,
    kLackingAtomic,
    kLackingCast,
};

// y = x + 1, by way of the L1. Its buffers and the UB's both start at address 0.
KERNEL through_l1(GM_ADDR x, GM_ADDR y, uint32_t tiles, Mistake mistake)
{
    constexpr uint32_t kTile = 1024;
    constexpr uint32_t kBytes = kTile * sizeof(float);
    TPipe pipe;
    TQue<TPosition::A1, 2> staged;
    TBuf<TPosition::A1> spareL1;
    TBuf<> fetched, spareUb;
    TQue<TPosition::VECOUT, 1> out;
    pipe.InitBuffer(staged, 2, kBytes);
    pipe.InitBuffer(spareL1, 65536 - 2 * kBytes + (mistake == kL1TooFull));  // kL1TooFull
    pipe.InitBuffer(fetched, kBytes);
    pipe.InitBuffer(out, 1, kBytes);
    pipe.InitBuffer(spareUb, 16384 - 2 * kBytes + (mistake == kUbTooFull));  // kUbTooFull
    for (uint32_t tile = 0; tile < tiles; ++tile) {
        const uint64_t start = (GetBlockIdx() * tiles + tile) * kTile;
        LocalTensor<float> l1 = staged.AllocTensor<float>();
        DataCopy(l1, Global<float>(x)[start], mistake == kHalfOfL1Loaded ? kTile / 2 : kTile);
        if (mistake != kNoQueueBeforeMte1) {
            staged.EnQue(l1);
            l1 = staged.DeQue<float>();
        }
        const LocalTensor<float> ub = fetched.Get<float>();
        const LocalTensor<float> from = l1[mistake == kPastL1Buffer ? 32 : mistake == kMisalignedInL1 ? 8 : 0];
        const uint32_t count = mistake == kMisalignedInL1 ? 8 : kTile;
        DataCopy(ub, from, count);  // kPastL1Buffer kMisalignedInL1 kNoQueueBeforeMte1
        if (mistake != kNoFlagAfterMte1) {
            SetFlag<HardEvent::MTE1_V>(1);
            WaitFlag<HardEvent::MTE1_V>(1);
        }
        LocalTensor<float> result = out.AllocTensor<float>();
        Adds(result, mistake == kComputingOnL1 ? l1 : ub, 1.0F, kTile);  // kNoFlagAfterMte1 kComputingOnL1
        SetFlag<HardEvent::V_MTE1>(0);
        WaitFlag<HardEvent::V_MTE1>(0);
        out.EnQue(result);
        result = out.DeQue<float>();
        const LocalTensor<float> stored = mistake == kL1StraightToGlobal ? l1 : result;
        DataCopy(Global<float>(y)[start], stored, kTile);  // kHalfOfL1Loaded kL1StraightToGlobal
        out.FreeTensor(result);
        staged.FreeTensor(l1);
    }
    const LocalTensor<float> spare = spareUb.Get<float>();
    if (mistake == kLackingEvent) {
        SetFlag<HardEvent::V_S>(0);  // kLackingEvent
    } else if (mistake == kThirdEventId) {
        SetFlag<HardEvent::MTE1_V>(2);  // kThirdEventId
    } else if (mistake == kLackingAtomic) {
        SetAtomicAdd<float>();  // kLackingAtomic
    } else if (mistake == kLackingCast) {
        Cast(spare.ReinterpretCast<int32_t>(), spare, RoundMode::CAST_CEIL, 8);  // kLackingCast
    }
}

// No Atlas A2 has this instruction.
KERNEL add_to_bfloat16(GM_ADDR values)
{
    Staging<bfloat16_t> staging;
    staging.Load(values, 16);
    Adds(staging.ub, staging.ub, bfloat16_t(0.5F), 16);
    staging.Store(values, 16);
}
