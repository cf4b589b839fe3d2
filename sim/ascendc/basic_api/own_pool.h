// Own pools: the members of a TBufPool that a kernel writes itself.
#pragma once

#include "basic_api/pipe.h"

namespace opsim {

// A handle for every offset that a kernel can name, so that one beyond the pool's is a finding where it is used.
class PoolHandles {
public:
    OPSIM_UNCHECKED AscendC::TBufHandle At(Arena& pool, uint8_t offset)
    {
        slots_[offset] = {&pool, &generation_, offset};
        return reinterpret_cast<AscendC::TBufHandle>(&slots_[offset]);
    }
    void Forget() { generation_ = 0; }

private:
    uint32_t generation_ = 0;
    PoolSlot slots_[UINT8_MAX + 1];
};

constexpr Arena PoolOf(AscendC::TPosition position, uint16_t slots) { return {SpaceAt(position), 0, 0, 0, 0, slots}; }

}  // namespace opsim

#define EXTERN_IMPL_BUFPOOL(Pool, position, bufferCount)                                                            \
public:                                                                                                             \
    static_assert(::opsim::CanHoldPool(position), OPSIM_NO_SUCH_POSITION "a TBufPool must lie in the UB or in L1"); \
    static constexpr ::AscendC::TPosition poolPos = position;                                                       \
    static constexpr int bufIDSize = bufferCount;                                                                   \
    static constexpr bool isTbufPool = true;                                                                        \
    __aicore__ ~Pool() { Reset(); }                                                                                 \
    __aicore__ void Init() { arena = ::opsim::PoolOf(poolPos, bufIDSize); }                                         \
    __aicore__ OPSIM_API void Reset()                                                                               \
    {                                                                                                               \
        ::opsim::ResetPool(arena, OPSIM_CALLER);                                                                    \
        opsimHandles.Forget();                                                                                      \
    }                                                                                                               \
    __aicore__ ::AscendC::TBufHandle GetBufHandle(uint8_t offset) { return opsimHandles.At(arena, offset); }        \
    __aicore__ void SetCurAddr(uint32_t curAddr) { arena.next = curAddr; }                                          \
    __aicore__ uint32_t GetCurAddr() { return arena.next; }                                                         \
    __aicore__ void SetCurBufSize(uint8_t curBufSize) { arena.slotsUsed = curBufSize; }                             \
    __aicore__ uint8_t GetCurBufSize() { return static_cast<uint8_t>(arena.slotsUsed); }                            \
    ::opsim::Arena arena = ::opsim::PoolOf(poolPos, bufIDSize);                                                     \
    ::opsim::PoolHandles opsimHandles;
