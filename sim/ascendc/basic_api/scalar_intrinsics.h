// Scalar intrinsics: the device compiler's own names for bits, registers, atomics, the cache and flags between cores.
#pragma once

#include "basic_api/bit_counts.h"
#include "basic_api/core_sync.h"
#include "basic_api/debug.h"
#include "basic_api/global_memory.h"
#include "basic_api/system.h"
#include "basic_api/vector_registers.h"

namespace opsim {

// A register that a kernel reads as it does a variable.
template <int64_t (*read)()>
struct BuiltInVariable {
    operator int64_t() const { return read(); }
};

}  // namespace opsim

constexpr opsim::BuiltInVariable<AscendC::GetBlockIdx> block_idx;
constexpr opsim::BuiltInVariable<AscendC::GetBlockNum> block_num;

inline uint64_t sbitset0(uint64_t bits, int64_t index) { return bits & ~(uint64_t{1} << (index & 63)); }
inline uint64_t sbitset1(uint64_t bits, int64_t index) { return bits | uint64_t{1} << (index & 63); }
inline int64_t sff0(uint64_t bits) { return AscendC::GetSFFValue<0>(bits); }
inline int64_t sff1(uint64_t bits) { return AscendC::GetSFFValue<1>(bits); }
inline int64_t bcnt0(uint64_t bits) { return AscendC::GetBitCount<0>(bits); }
inline int64_t bcnt1(uint64_t bits) { return AscendC::GetBitCount<1>(bits); }
inline int64_t clz(uint64_t bits) { return AscendC::CountLeadingZero(bits); }
inline int64_t sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }

// Kernels turn it into a pointer to the UB.
inline uint64_t get_imm(uint64_t offset)
{
    return reinterpret_cast<uint64_t>(opsim::PointerTo({offset, 0, opsim::Address::kNoOwner, opsim::Space::Ub}));
}

#if __NPU_ARCH__ != 3510
// Of the control register only the two bits that turn saturation off are simulated. The others read as 0.
OPSIM_API inline int64_t get_ctrl()
{
    OPSIM_ON_BEHALF_OF_CALLER;
    using namespace AscendC;
    return int64_t{!GetSaturationFlag<SaturationMode::FLOAT>()} << CTRL_48_BIT |
           int64_t{!GetSaturationFlag<SaturationMode::CAST>()} << CAST_MODE_BIT;
}

OPSIM_API inline void set_ctrl(uint64_t bits)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    using namespace AscendC;
    if (sbitset0(sbitset0(bits, CTRL_48_BIT), CAST_MODE_BIT) != 0) {
        opsim::FailAssertionWith("set_ctrl", "the simulator has only bits 48 and 59 of the control register");
    }
    SetSaturationFlag<SaturationMode::FLOAT>((bits >> CTRL_48_BIT & 1) == 0);
    SetSaturationFlag<SaturationMode::CAST>((bits >> CAST_MODE_BIT & 1) == 0);
}
#endif

OPSIM_API inline void trap() { opsim::FailOnTrap(OPSIM_CALLER); }

OPSIM_API inline void set_atomic_none() { opsim::SetAtomicNone(OPSIM_CALLER); }
OPSIM_API inline void set_atomic_add() { opsim::SetAtomicAdd(opsim::AtomicType(), OPSIM_CALLER); }
OPSIM_API inline void set_atomic_max() { opsim::SetAtomicMax(opsim::AtomicType(), OPSIM_CALLER); }
OPSIM_API inline void set_atomic_min() { opsim::SetAtomicMin(opsim::AtomicType(), OPSIM_CALLER); }
OPSIM_API inline void set_atomic_s8() { opsim::SetAtomicType(opsim::DType::Int8, OPSIM_CALLER); }
OPSIM_API inline void set_atomic_s16() { opsim::SetAtomicType(opsim::DType::Int16, OPSIM_CALLER); }
OPSIM_API inline void set_atomic_s32() { opsim::SetAtomicType(opsim::DType::Int32, OPSIM_CALLER); }
OPSIM_API inline void set_atomic_f16() { opsim::SetAtomicType(opsim::DType::Half, OPSIM_CALLER); }
OPSIM_API inline void set_atomic_bf16() { opsim::SetAtomicType(opsim::DType::BFloat16, OPSIM_CALLER); }
OPSIM_API inline void set_atomic_f32() { opsim::SetAtomicType(opsim::DType::Float, OPSIM_CALLER); }

enum class cache_line_t : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class dcci_dst_t : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };
// Kernels write them with their types' names and without.
constexpr auto SINGLE_CACHE_LINE = cache_line_t::SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE = cache_line_t::ENTIRE_DATA_CACHE;
constexpr auto CACHELINE_ALL = dcci_dst_t::CACHELINE_ALL, CACHELINE_UB = dcci_dst_t::CACHELINE_UB;
constexpr auto CACHELINE_OUT = dcci_dst_t::CACHELINE_OUT, CACHELINE_ATOMIC = dcci_dst_t::CACHELINE_ATOMIC;

template <typename Extent, typename Target = dcci_dst_t>
OPSIM_API void dcci(const volatile void* address, Extent extent, Target target = CACHELINE_OUT)
{
    if (static_cast<dcci_dst_t>(target) != CACHELINE_UB) {
        opsim::FlushDataCache(opsim::GlobalAddressOf(const_cast<const void*>(address)),
                              static_cast<cache_line_t>(extent) == ENTIRE_DATA_CACHE, OPSIM_CALLER);
    }
}

#define __builtin_cce_dcci dcci

// `config` has the mode in bits 4 and 5, and the flag in bits 8 to 11.
OPSIM_API inline void ffts_cross_core_sync(pipe_t pipe, uint64_t config)
{
    opsim::SetCrossCoreFlag(config >> 4 & 3, pipe, config >> 8 & 15, OPSIM_CALLER);
}

OPSIM_API inline void wait_flag_dev(int64_t flagId)
{
    opsim::WaitForCrossCoreFlag(static_cast<uint16_t>(flagId), OPSIM_CALLER);
}

OPSIM_API inline void wait_flag_dev(pipe_t pipe, int64_t flagId)
{
    opsim::WaitForCrossCoreFlag(static_cast<uint16_t>(flagId), OPSIM_CALLER, __NPU_ARCH__ == 3510 ? pipe : PIPE_S);
}

// The runtime has done this for every kernel.
inline void set_ffts_base_addr(uint64_t /*address*/) {}
