// Global memory: atomic copies, the scalar unit's cache and filling.
#pragma once

#include "basic_api/tensor.h"

namespace opsim {

void SetAtomicAdd(DType dtype, SourceLine at);
void SetAtomicMax(DType dtype, SourceLine at);
void SetAtomicMin(DType dtype, SourceLine at);
void SetAtomicType(DType dtype, SourceLine at);
void FlushDataCache(const Address& address, bool wholeCache, SourceLine at);
void FillGlobal(const Operand& dst, uint64_t count, uint64_t bits, SourceLine at);

}  // namespace opsim

namespace AscendC {

enum class CacheLine : uint64_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum class DcciDst : uint64_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

template <typename T>
void SetAtomicAdd(opsim::SourceLine at = {})
{
    opsim::SetAtomicAdd(opsim::kDTypeOf<T>, at);
}

template <typename T>
void SetAtomicMax(opsim::SourceLine at = {})
{
    opsim::SetAtomicMax(opsim::kDTypeOf<T>, at);
}

template <typename T>
void SetAtomicMin(opsim::SourceLine at = {})
{
    opsim::SetAtomicMin(opsim::kDTypeOf<T>, at);
}

template <typename T>
void SetAtomicType(opsim::SourceLine at = {})
{
    opsim::SetAtomicType(opsim::kDTypeOf<T>, at);
}

void DisableDmaAtomic(opsim::SourceLine at = {});
inline void SetAtomicNone(opsim::SourceLine at = {}) { DisableDmaAtomic(at); }

template <typename T, CacheLine entireType, DcciDst dcciDst = DcciDst::CACHELINE_OUT>
void DataCacheCleanAndInvalid(const GlobalTensor<T>& dst, opsim::SourceLine at = {})
{
    if (dcciDst != DcciDst::CACHELINE_UB) {
        opsim::FlushDataCache(dst.address, entireType == CacheLine::ENTIRE_DATA_CACHE, at);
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
T ReadGmByPassDCache(T* addr, opsim::SourceLine at = {})
{
    std::remove_cv_t<T> value{};
    opsim::LoadElement({opsim::GlobalAddressOf(addr), opsim::kDTypeOf<T>, sizeof(T), false, true}, &value, at);
    return value;
}

template <typename T>
void WriteGmByPassDCache(T* addr, T value, opsim::SourceLine at = {})
{
    opsim::StoreElement({opsim::GlobalAddressOf(addr), opsim::kDTypeOf<T>, sizeof(T), false, true}, &value, at);
}

template <typename T>
void Fill(GlobalTensor<T>& gmWorkspaceAddr, const uint64_t size, const T value, opsim::SourceLine at = {})
{
    opsim::FillGlobal(opsim::OperandOf(gmWorkspaceAddr), size, opsim::ToBits(value), at);
}

template <typename T>
void InitGlobalMemory(GlobalTensor<T>& gmWorkspaceAddr, const uint64_t size, const T value, opsim::SourceLine at = {})
{
    Fill(gmWorkspaceAddr, size, value, at);
}

template <typename T>
void InitOutput(GlobalTensor<T> gmWorkspaceAddr, uint32_t size, T value = 0, opsim::SourceLine at = {})
{
    Fill(gmWorkspaceAddr, size, value, at);
}

}  // namespace AscendC
