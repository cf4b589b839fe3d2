// Copy intrinsics: the device compiler's own copies, on raw pointers.
#pragma once

#include "basic_api/data_copy.h"

namespace opsim {

inline Operand InUb(const void* pointer, DType dtype = DType::Uint8) { return {UbAddressOf(pointer), dtype}; }
inline Operand InGlobal(const void* pointer, DType dtype = DType::Uint8) { return {GlobalAddressOf(pointer), dtype}; }

}  // namespace opsim

inline void set_mov_pad_val(uint64_t bits) { opsim::SetPadBits(bits); }

OPSIM_API inline void copy_gm_to_ubuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t nBurst, uint16_t lenBurst,
                                      uint16_t srcGap, uint16_t dstGap)
{
    opsim::CopyBlocks(opsim::InUb(dst), opsim::InGlobal(src), {nBurst, lenBurst, srcGap, dstGap}, OPSIM_CALLER);
}

OPSIM_API inline void copy_ubuf_to_gm(void* dst, const void* src, uint8_t /*sid*/, uint16_t nBurst, uint16_t lenBurst,
                                      uint16_t srcGap, uint16_t dstGap)
{
    opsim::CopyBlocks(opsim::InGlobal(dst), opsim::InUb(src), {nBurst, lenBurst, srcGap, dstGap}, OPSIM_CALLER);
}

OPSIM_API inline void copy_ubuf_to_ubuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t nBurst, uint16_t lenBurst,
                                        uint16_t srcGap, uint16_t dstGap)
{
    opsim::CopyBlocks(opsim::InUb(dst), opsim::InUb(src), {nBurst, lenBurst, srcGap, dstGap}, OPSIM_CALLER);
}

#define OPSIM_UNALIGNED_COPY(name, To, From, dtype)                                                             \
    OPSIM_API inline void name(void* dst, const void* src, uint8_t /*sid*/, uint16_t nBurst, uint32_t lenBurst, \
                               uint8_t leftPadding, uint8_t rightPadding, uint32_t srcGap, uint32_t dstGap)     \
    {                                                                                                           \
        opsim::CopyBytes(opsim::To(dst, opsim::DType::dtype), opsim::From(src, opsim::DType::dtype),            \
                         {nBurst, lenBurst, srcGap, dstGap}, {false, leftPadding, rightPadding}, OPSIM_CALLER); \
    }

OPSIM_UNALIGNED_COPY(copy_gm_to_ubuf_align_b8, InUb, InGlobal, Uint8)
OPSIM_UNALIGNED_COPY(copy_gm_to_ubuf_align_b16, InUb, InGlobal, Uint16)
OPSIM_UNALIGNED_COPY(copy_gm_to_ubuf_align_b32, InUb, InGlobal, Uint32)
OPSIM_UNALIGNED_COPY(copy_ubuf_to_gm_align_b8, InGlobal, InUb, Uint8)
OPSIM_UNALIGNED_COPY(copy_ubuf_to_gm_align_b16, InGlobal, InUb, Uint16)
OPSIM_UNALIGNED_COPY(copy_ubuf_to_gm_align_b32, InGlobal, InUb, Uint32)

#undef OPSIM_UNALIGNED_COPY

// Not in the manual, but the vendor's own operators call them: DataCopy on raw pointers.
namespace AscendC {

#define OPSIM_RAW_COPY(name, To, From)                                                                             \
    template <typename T>                                                                                          \
    OPSIM_API void name(T* dst, const T* src, const DataCopyParams& params)                                        \
    {                                                                                                              \
        opsim::CopyBlocks(opsim::To(dst), opsim::From(src),                                                        \
                          {params.blockCount, params.blockLen, params.srcStride, params.dstStride}, OPSIM_CALLER); \
    }
OPSIM_RAW_COPY(DataCopyGM2UBImpl, InUb, InGlobal)
OPSIM_RAW_COPY(DataCopyUB2GMImpl, InGlobal, InUb)
#undef OPSIM_RAW_COPY

}  // namespace AscendC
