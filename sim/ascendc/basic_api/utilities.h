// Toolkit utilities: not in the manual, but the vendor's own operators call them.
#pragma once

#include "basic_api/scalar_intrinsics.h"
#include "basic_api/shape_intrinsics.h"

namespace AscendC {

constexpr uint16_t SYNC_AIV_FLAG = 12;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

// The argument of ffts_cross_core_sync.
inline uint16_t GetffstMsg(uint16_t mode, uint16_t flagId) { return 1 | (mode & 3) << 4 | (flagId & 15) << 8; }

// They tell the toolkit's bounds check of a tensor's size, which the sanitizer knows already.
inline void OOMInit() {}
inline void OOMCheckAddrRange(const void* /*address*/, uint64_t /*bytes*/) {}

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
