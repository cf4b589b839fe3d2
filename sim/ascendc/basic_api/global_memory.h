// Global memory: atomic copies, the scalar unit's cache and filling.
#pragma once

#include "basic_api/tensor.h"

namespace opsim {

void SetAtomicNone(CallSite at);
void SetAtomicAdd(DType dtype, CallSite at);
void SetAtomicMax(DType dtype, CallSite at);
void SetAtomicMin(DType dtype, CallSite at);
void SetAtomicType(DType dtype, CallSite at);
DType AtomicType();
void FlushDataCache(const Address& address, bool wholeCache, CallSite at);
void FillGlobal(const Operand& dst, uint64_t count, uint64_t bits, CallSite at);

}  // namespace opsim

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T>
OPSIM_API void SetAtomicAdd()
{
    opsim::SetAtomicAdd(opsim::kDTypeOf<T>, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void SetAtomicMax()
{
    opsim::SetAtomicMax(opsim::kDTypeOf<T>, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void SetAtomicMin()
{
    opsim::SetAtomicMin(opsim::kDTypeOf<T>, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void SetAtomicType()
{
    opsim::SetAtomicType(opsim::kDTypeOf<T>, OPSIM_CALLER);
}

OPSIM_API inline void DisableDmaAtomic() { opsim::SetAtomicNone(OPSIM_CALLER); }
OPSIM_API inline void SetAtomicNone() { opsim::SetAtomicNone(OPSIM_CALLER); }

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
OPSIM_API void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst)
{
    if (dcciDst != DcciDst::CACHELINE_UB) {
        opsim::FlushDataCache(dst.address, entireType == CacheLine::ENTIRE_DATA_CACHE, OPSIM_CALLER);
    }
}

// The scalar unit's accesses to the UB are simulated without a cache.
template <typename T, CacheLine entireType, DcciDst dcciDst>
void DataCacheCleanAndInvalid(const LocalTensor<T>&)
{
}

// A hint, which changes no result.
template <typename T>
void DataCachePreload(const GlobalTensor<uint64_t>&, const T /*cacheOffset*/)
{
}

template <typename T>
OPSIM_API T ReadGmByPassDCache(T* addr)
{
    std::remove_cv_t<T> value{};
    opsim::LoadElement({opsim::GlobalAddressOf(addr), opsim::kDTypeOf<T>, sizeof(T), false, true}, &value,
                       OPSIM_CALLER);
    return value;
}

template <typename T>
OPSIM_API void WriteGmByPassDCache(T* addr, T value)
{
    opsim::StoreElement({opsim::GlobalAddressOf(addr), opsim::kDTypeOf<T>, sizeof(T), false, true}, &value,
                        OPSIM_CALLER);
}

template <typename T>
OPSIM_API void Fill(GlobalTensor<T>& gmWorkspaceAddr, const uint64_t size, const T value)
{
    opsim::FillGlobal(opsim::OperandOf(gmWorkspaceAddr), size, opsim::ToBits(value), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void InitGlobalMemory(GlobalTensor<T>& gmWorkspaceAddr, const uint64_t size, const T value)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    Fill(gmWorkspaceAddr, size, value);
}

template <typename T>
OPSIM_API void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, T value = 0)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    Fill(gmWorkspaceAddr, size, value);
}

}  // namespace AscendC
