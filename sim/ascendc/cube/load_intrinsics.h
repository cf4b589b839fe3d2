// Load intrinsics: the device compiler's own ways into the cube unit, on raw pointers.
#pragma once

#include "basic_api/copy_intrinsics.h"
#include "cube/load_data.h"

namespace opsim::address_modes {
enum addr_cal_mode_t { inc, dec };
}  // namespace opsim::address_modes
// Beside host code, the two short names would clash with std::dec and with the program's own.
#ifdef __NPU_HOST__
using opsim::address_modes::addr_cal_mode_t;
#else
using namespace opsim::address_modes;
#endif

namespace opsim {

inline Operand In(Space space, const void* pointer, DType dtype = DType::Uint8)
{
    return {space == Space::Global ? GlobalAddressOf(pointer) : LocalAddressOf(pointer, space), dtype};
}

// The forms for int4b_t take pointers to void.
template <typename T>
Operand TypedIn(Space space, T* pointer)
{
    return In(space, pointer, std::is_void_v<T> ? DType::Int4 : kDTypeOf<T>);
}

// The A2 has none of the other modes, which padded each pixel's channels.
void CopyPaddedBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, pad_t mode, CallSite at);

}  // namespace opsim

OPSIM_API inline void copy_gm_to_cbuf(void* dst, const void* src, uint8_t /*sid*/, uint16_t nBurst, uint16_t lenBurst,
                                      uint16_t srcGap, uint16_t dstGap, pad_t padMode)
{
    opsim::CopyPaddedBlocks(opsim::In(opsim::Space::L1, dst), opsim::InGlobal(src), {nBurst, lenBurst, srcGap, dstGap},
                            padMode, OPSIM_CALLER);
}

OPSIM_API inline void copy_cbuf_to_gm(void* dst, const void* src, uint8_t /*sid*/, uint16_t nBurst, uint16_t lenBurst,
                                      uint16_t srcGap, uint16_t dstGap)
{
    opsim::CopyBlocks(opsim::InGlobal(dst), opsim::In(opsim::Space::L1, src), {nBurst, lenBurst, srcGap, dstGap},
                      OPSIM_CALLER);
}

OPSIM_API inline void copy_cbuf_to_bt(uint64_t dst, const void* src, uint16_t convControl, uint16_t nBurst,
                                      uint16_t lenBurst, uint16_t srcGap, uint16_t dstGap)
{
    using opsim::DType;
    opsim::CopyBlocks(opsim::In(opsim::Space::Bt, reinterpret_cast<const void*>(dst), DType::Float),
                      opsim::In(opsim::Space::L1, src, convControl != 0 ? DType::Half : DType::Float),
                      {nBurst, lenBurst, srcGap, dstGap}, OPSIM_CALLER);
}

OPSIM_API inline void copy_cbuf_to_fbuf(void* dst, const void* src, uint16_t nBurst, uint16_t lenBurst, uint16_t srcGap,
                                        uint16_t dstGap)
{
    opsim::CopyBlocks(opsim::In(opsim::Space::Fb, dst, opsim::DType::Uint64),
                      opsim::In(opsim::Space::L1, src, opsim::DType::Uint64), {nBurst, lenBurst, srcGap, dstGap},
                      OPSIM_CALLER);
}

#define OPSIM_ND_TO_NZ(name, dtype)                                                                                \
    OPSIM_API inline void name(void* dst, const void* src, uint8_t /*sid*/, uint16_t ndNum, uint16_t nValue,       \
                               uint16_t dValue, uint16_t srcNdMatrixStride, uint16_t srcDValue,                    \
                               uint16_t dstNzC0Stride, uint16_t dstNzNStride, uint16_t dstNzMatrixStride)          \
    {                                                                                                              \
        opsim::CopyNdToNz(                                                                                         \
            opsim::In(opsim::Space::L1, dst, opsim::DType::dtype), opsim::InGlobal(src, opsim::DType::dtype),      \
            {ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride}, \
            OPSIM_CALLER);                                                                                         \
    }
OPSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b8, Uint8)
OPSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b16, Uint16)
OPSIM_ND_TO_NZ(copy_gm_to_cbuf_multi_nd2nz_b32s, Uint32)
#undef OPSIM_ND_TO_NZ

#define OPSIM_OPERANDS(to, from) opsim::TypedIn(opsim::Space::to, dst), opsim::TypedIn(opsim::Space::from, src)

#define OPSIM_LOAD_FROM_GLOBAL(name, to)                                                                             \
    template <typename T, typename U>                                                                                \
    OPSIM_API void name(T* dst, U* src, uint16_t baseIdx, uint8_t repeat, uint16_t srcStride, uint16_t dstGap,       \
                        uint8_t sid, addr_cal_mode_t mode)                                                           \
    {                                                                                                                \
        opsim::LoadFractals(OPSIM_OPERANDS(to, Global), {baseIdx, repeat, srcStride, sid, dstGap, false, mode != 0}, \
                            OPSIM_CALLER, true);                                                                     \
    }
OPSIM_LOAD_FROM_GLOBAL(load_gm_to_cbuf, L1)
OPSIM_LOAD_FROM_GLOBAL(load_gm_to_ca, L0A)
OPSIM_LOAD_FROM_GLOBAL(load_gm_to_cb, L0B)
#undef OPSIM_LOAD_FROM_GLOBAL

#define OPSIM_LOAD_2D(name, to)                                                                                      \
    template <typename T, typename U>                                                                                \
    OPSIM_API void name(T* dst, U* src, uint16_t baseIdx, uint8_t repeat, uint16_t srcStride, uint16_t dstGap,       \
                        uint8_t sid, bool transpose, addr_cal_mode_t mode)                                           \
    {                                                                                                                \
        opsim::LoadFractals(OPSIM_OPERANDS(to, L1), {baseIdx, repeat, srcStride, sid, dstGap, transpose, mode != 0}, \
                            OPSIM_CALLER, true);                                                                     \
    }
OPSIM_LOAD_2D(load_cbuf_to_ca, L0A)
OPSIM_LOAD_2D(load_cbuf_to_cb, L0B)
OPSIM_LOAD_2D(load_cbuf_to_ca_s4, L0A)
OPSIM_LOAD_2D(load_cbuf_to_cb_s4, L0B)
#undef OPSIM_LOAD_2D

#define OPSIM_LOAD_TRANSPOSED(name, to)                                                                         \
    template <typename T, typename U>                                                                           \
    OPSIM_API void name(T* dst, U* src, uint16_t indexID, uint8_t repeat, uint16_t srcStride, uint16_t dstGap,  \
                        bool descends, uint16_t dstFracGap)                                                     \
    {                                                                                                           \
        opsim::LoadSquaresTransposed(OPSIM_OPERANDS(to, L1),                                                    \
                                     {indexID, repeat, srcStride, dstGap, dstFracGap, descends}, OPSIM_CALLER); \
    }
OPSIM_LOAD_TRANSPOSED(load_cbuf_to_ca_transpose, L0A)
OPSIM_LOAD_TRANSPOSED(load_cbuf_to_cb_transpose, L0B)
OPSIM_LOAD_TRANSPOSED(load_cbuf_to_cb_transpose_s4, L0B)
#undef OPSIM_LOAD_TRANSPOSED

#define OPSIM_LOAD_3D(name, to)                                                                                        \
    template <typename T, typename U>                                                                                  \
    OPSIM_API void name(T* dst, U* src, uint16_t stepK, uint16_t stepM, uint16_t posK, uint16_t posM, uint8_t strideW, \
                        uint8_t strideH, uint8_t Wk, uint8_t Hk, uint8_t dilationW, uint8_t dilationH, bool filterW,   \
                        bool filterH, bool transpose, bool fmatrixCtrl, uint16_t sizeChannel)                          \
    {                                                                                                                  \
        opsim::LoadWindows(OPSIM_OPERANDS(to, L1),                                                                     \
                           {sizeChannel, transpose, false, filterW, filterH, fmatrixCtrl,                              \
                            opsim::PackedExtents(stepK, stepM, posK, posM),                                            \
                            opsim::PackedFilter(strideW, strideH, Wk, Hk, dilationW, dilationH)},                      \
                           OPSIM_CALLER);                                                                              \
    }
OPSIM_LOAD_3D(img2colv2_cbuf_to_ca, L0A)
OPSIM_LOAD_3D(img2colv2_cbuf_to_cb, L0B)
OPSIM_LOAD_3D(img2colv2_cbuf_to_ca_s4, L0A)
#undef OPSIM_LOAD_3D
#undef OPSIM_OPERANDS

// `repeat` holds the repeats, the blocks and the gap, 16 bits apart. The value is a pattern of 16 or 32 bits.
#define OPSIM_FILL(name, to)                                                                                 \
    template <typename T>                                                                                    \
    OPSIM_API void name(void* dst, int64_t repeat, T value)                                                  \
    {                                                                                                        \
        OPSIM_TAKES_AS(#name, Fill, T);                                                                      \
        opsim::FillBlocks(opsim::In(opsim::Space::to, dst, opsim::kDTypeOf<T>), repeat & 0xFFFF,             \
                          repeat >> 16 & 0xFFFF, repeat >> 32 & 0xFFFF, opsim::ToBits(value), OPSIM_CALLER); \
    }
OPSIM_FILL(create_cbuf_matrix, L1)
OPSIM_FILL(create_ca_matrix, L0A)
OPSIM_FILL(create_cb_matrix, L0B)
OPSIM_FILL(create_cbuf_matrix_bf16, L1)
OPSIM_FILL(create_ca_matrix_bf16, L0A)
OPSIM_FILL(create_cb_matrix_bf16, L0B)
#undef OPSIM_FILL

// From the low bits up: the width and the height in 16 bits each, then the four pads.
#define OPSIM_SET_FEATURE_MAP(name, isRight)                                                                        \
    inline void name(uint64_t config)                                                                               \
    {                                                                                                               \
        opsim::SetFeatureMap(config >> 16 & 0xFFFF, config & 0xFFFF, reinterpret_cast<const uint8_t*>(&config) + 4, \
                             isRight);                                                                              \
    }
OPSIM_SET_FEATURE_MAP(set_fmatrix, false)
OPSIM_SET_FEATURE_MAP(set_fmatrix_b, true)
#undef OPSIM_SET_FEATURE_MAP

template <typename T>
void set_padding(T config)
{
    opsim::SetLoadPadding(opsim::ToBits(config));
}

inline void set_l1_3d_size(uint64_t bytes) { opsim::SetLoadBoundary(bytes); }

inline void set_l3d_rpt(uint64_t config)
{
    opsim::SetLoadRepeats(
        {static_cast<uint16_t>(config), static_cast<uint8_t>(config >> 16), static_cast<uint8_t>(config >> 24 & 1)});
}
