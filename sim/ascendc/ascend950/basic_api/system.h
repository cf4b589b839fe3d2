// System: sizes, delays, the modes of the scalar unit's cache, and casts of one value.
#pragma once

#include "basic_api/core_sync.h"
#include "basic_api/cube.h"
#include "basic_api/scalar_cast.h"
#include "opsim/packed_config.h"

namespace opsim {

uint8_t& ScalarCacheMode(bool ofWrites);

}  // namespace opsim

// Not in the manual, but the vendor's templates call it.
constexpr int32_t get_repeat_ceiling(int32_t value, int32_t divisor) { return AscendC::CeilDivision(value, divisor); }

namespace AscendC {

constexpr uint32_t ONE_BLOCK_SIZE = ONE_BLK_SIZE;

constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }

// Waits for all pipes. The cycles themselves are not timed.
template <int count = 1>
OPSIM_API void Nop()
{
    if (count > 0) {
        opsim::DrainPipe(PIPE_ALL, OPSIM_CALLER);
    }
}

struct SyncAllConfig {
    pipe_t triggerPipe;
    pipe_t waitPipe;
    OPSIM_PACKED_CONFIG(SyncAllConfig, triggerPipe, waitPipe)
};
constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly, SyncAllConfig::Packed packed>
OPSIM_API void SyncAll()
{
    constexpr SyncAllConfig config = Unpacked(packed);
    constexpr auto isAllowed = [](pipe_t pipe) { return pipe == PIPE_MTE2 || pipe == PIPE_MTE3 || pipe == PIPE_ALL; };
    static_assert(isAllowed(config.triggerPipe) && isAllowed(config.waitPipe),
                  "a SyncAllConfig takes only PIPE_MTE2, PIPE_MTE3, PIPE_ALL");
    opsim::MeetAllCores(isAIVOnly, OPSIM_CALLER, config.triggerPipe, config.waitPipe);
}

// A hint to L2, which changes no result.
template <CacheRwMode rwMode, CacheMode cacheMode>
OPSIM_UNCHECKED void SetScalarCacheMode()
{
    if (rwMode != CacheRwMode::WRITE) {
        opsim::ScalarCacheMode(false) = static_cast<uint8_t>(cacheMode);
    }
    if (rwMode != CacheRwMode::READ) {
        opsim::ScalarCacheMode(true) = static_cast<uint8_t>(cacheMode);
    }
}

template <CacheRwMode rwMode>
OPSIM_UNCHECKED CacheMode GetScalarCacheMode()
{
    return static_cast<CacheMode>(opsim::ScalarCacheMode(rwMode == CacheRwMode::WRITE));
}

// Of a pair of 4-bit floats, the one in the low bits.
template <
    typename T, typename U = float,
    std::enable_if_t<opsim::kIsOneOf<T, bfloat16_t, hifloat8_t, fp8_e5m2_t, fp8_e4m3fn_t, fp4x2_e1m2_t, fp4x2_e2m1_t>,
                     int> = 0>
constexpr U Cast(T value)
{
    static_assert(std::is_same_v<U, float>, "this scalar Cast gives only float");
    if constexpr (opsim::kIsHalfByte<T>) {
        return T::Format::Decode(value.bits & 0xF);
    } else {
        return static_cast<float>(value);
    }
}

OPSIM_CUBE_FUNCTION(DataCopyL1ToUB)
OPSIM_LACKING_FUNCTION(GetSsbufBaseAddr, "the simulator has no cube unit, with which that buffer is shared")

}  // namespace AscendC
