// Toolkit utilities: not in the manual, but the vendor's own operators call them.
#pragma once

#include "basic_api/scalar_intrinsics.h"
#include "basic_api/shape_intrinsics.h"

namespace AscendC {

// The flags that SyncAll takes.
constexpr uint16_t SYNC_AIC_FLAG = 11;
constexpr uint16_t SYNC_AIV_FLAG = 12;
constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

// The argument of ffts_cross_core_sync.
inline uint16_t GetffstMsg(uint16_t mode, uint16_t flagId) { return 1 | (mode & 3) << 4 | (flagId & 15) << 8; }

// The older spellings of a flag between the cube core and the vector cores of a block.
template <pipe_t pipe>
OPSIM_API void NotifyEvent(uint16_t flagId)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    CrossCoreSetFlag<2, pipe>(flagId);
}

OPSIM_API inline void WaitEvent(uint16_t flagId) { opsim::WaitForCrossCoreFlag(flagId, OPSIM_CALLER); }

inline int64_t GetBlockIdxImpl() { return GetBlockIdx(); }
inline int64_t GetSubBlockIdxImpl() { return GetSubBlockIdx(); }
inline int64_t GetTaskRationImpl() { return GetTaskRatio(); }

inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

// They tell the toolkit's bounds check of a tensor's size, which the sanitizer knows already.
inline void OOMInit() {}
inline void OOMCheckAddrRange(const void* /*address*/, uint64_t /*bytes*/) {}

OPSIM_API inline int64_t GetAccVal()
{
    OPSIM_ON_BEHALF_OF_CALLER;
    return get_acc_val();
}

OPSIM_API inline int64_t GetGatherMaskRemainCount()
{
    OPSIM_ON_BEHALF_OF_CALLER;
    return get_rsvd_cnt();
}

// The deprecated forms, under the mask register. Pattern 0 is the bits in src1.
template <typename T>
OPSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, const LocalTensor<T>& src1,
                          uint8_t patternMode, const GatherMaskParams& params)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    using Word = std::conditional_t<sizeof(PrimT<T>) == 2, uint16_t, uint32_t>;
    const auto words = [](const LocalTensor<T>& tensor) { return reinterpret_cast<Word*>(tensor.GetPhyAddr()); };
    vreducev2(words(dst), words(src0), words(src1), params.repeatTimes, params.src0BlockStride, patternMode,
              params.src0RepeatStride, params.src1RepeatStride);
}

template <typename T>
OPSIM_API void GatherMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, uint8_t patternMode,
                          const GatherMaskParams& params)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    GatherMask(dst, src0, src0, patternMode, params);
}

// True turns the saturation of casts off.
template <bool castMode>
OPSIM_API void SetCastOverflowMode()
{
    OPSIM_ON_BEHALF_OF_CALLER;
    SetSaturationFlag<SaturationMode::CAST>(!castMode);
}

struct AscendCUtils {
    static int32_t GetBitSize(int32_t byteSize) { return byteSize * ONE_BYTE_BIT_SIZE; }
    static int32_t GetC0Size() { return DEFAULT_C0_SIZE; }
    static int32_t GetC0Count(int32_t dtypeSize) { return DEFAULT_C0_SIZE / dtypeSize; }
    static int32_t GetDefaultBlockNum() { return DEFAULT_BLK_NUM; }

    OPSIM_API static int64_t GetRsvdCnt()
    {
        OPSIM_ON_BEHALF_OF_CALLER;
        return get_rsvd_cnt();
    }

    // A length, or the high and the low bits.
    template <typename T, bool isSetMask = true, typename... Words>
    OPSIM_API static void SetMask(Words... mask)
    {
        OPSIM_ON_BEHALF_OF_CALLER;
        if (isSetMask) {
            SetVectorMask<T>(mask...);
        }
    }

    template <bool isSetMask = true>
    OPSIM_API static void ResetMask()
    {
        OPSIM_ON_BEHALF_OF_CALLER;
        if (isSetMask) {
            AscendC::ResetMask();
        }
    }

    // 1 lets results overflow to infinity.
    OPSIM_API static void SetOverflow(uint64_t ctrlValue)
    {
        OPSIM_ON_BEHALF_OF_CALLER;
        SetSaturationFlag<SaturationMode::FLOAT>(ctrlValue != 1);
    }

    template <typename T>
    static T* GetTemporaryBufferAddr(int32_t bufferOffset, int32_t /*bufferSize*/)
    {
        return reinterpret_cast<T*>(get_imm(bufferOffset));
    }
    static void FreeTemporaryBuffer(const void* /*address*/) {}
};

}  // namespace AscendC
