// Cube intrinsics: the device compiler's own matrix products and copies out of the L0C, on raw pointers.
#pragma once

#include "basic_api/copy_intrinsics.h"
#include "basic_api/repeat_params.h"
#include "cube/mmad_calls.h"

namespace opsim::cube {

template <typename T>
OPSIM_INLINE Operand Pointee(const T* pointer, Space space, DType dtype = kDTypeOf<T>)
{
    return {LocalAddressOf(pointer, space), dtype};
}

OPSIM_INLINE AscendC::MmadParams ParamsOfMad(uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag, bool kDirectionAlign,
                                             bool cmatrixSource, bool cmatrixInitVal)
{
    AscendC::MmadParams params = {m, n, k, unitFlag, cmatrixSource, cmatrixInitVal};
    params.kDirectionAlign = kDirectionAlign;
    return params;
}

}  // namespace opsim::cube

template <typename T, typename U>
OPSIM_API void mad(T* c, const U* a, const U* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
                   bool kDirectionAlign, bool cmatrixSource, bool cmatrixInitVal)
{
    using namespace opsim::cube;
    OPSIM_TAKES_AS("mad", MmadWithBias, T(U));
    Mmad(Pointee(c, opsim::Space::L0C), Pointee(a, opsim::Space::L0A), Pointee(b, opsim::Space::L0B),
         ParamsOfMad(m, k, n, unitFlag, kDirectionAlign, cmatrixSource, cmatrixInitVal), OPSIM_CALLER);
}

// `bias` is an address in the bias table, which counts only with cmatrixSource.
template <typename T, typename U>
OPSIM_API void mad(T* c, const U* a, const U* b, uint64_t bias, uint16_t m, uint16_t k, uint16_t n, uint8_t unitFlag,
                   bool kDirectionAlign, bool cmatrixSource, bool cmatrixInitVal)
{
    using namespace opsim::cube;
    OPSIM_TAKES_AS("mad", MmadWithBias, T(U));
    const opsim::Operand dst = Pointee(c, opsim::Space::L0C);
    Mmad(dst, Pointee(a, opsim::Space::L0A), Pointee(b, opsim::Space::L0B),
         cmatrixSource ? Pointee(reinterpret_cast<T*>(bias), opsim::Space::Bt) : dst,
         ParamsOfMad(m, k, n, unitFlag, kDirectionAlign, cmatrixSource, cmatrixInitVal), OPSIM_CALLER);
}

OPSIM_API inline void mad_s4(int32_t* c, const void* a, const void* b, uint16_t m, uint16_t k, uint16_t n,
                             uint8_t unitFlag, bool kDirectionAlign, bool cmatrixSource, bool cmatrixInitVal)
{
    using namespace opsim::cube;
    Mmad(Pointee(c, opsim::Space::L0C), Pointee(a, opsim::Space::L0A, opsim::DType::Int4),
         Pointee(b, opsim::Space::L0B, opsim::DType::Int4),
         ParamsOfMad(m, k, n, unitFlag, kDirectionAlign, cmatrixSource, cmatrixInitVal), OPSIM_CALLER);
}

OPSIM_API inline void mad_sp(int32_t* c, const int8_t* a, const int8_t* b, uint16_t m, uint16_t k, uint16_t n,
                             uint8_t unitFlag, bool cmatrixSource, bool cmatrixInitVal)
{
    using namespace opsim::cube;
    MmadWithSparse(Pointee(c, opsim::Space::L0C), Pointee(a, opsim::Space::L0A), Pointee(b, opsim::Space::L0B),
                   ParamsOfMad(m, k, n, unitFlag, false, cmatrixSource, cmatrixInitVal), OPSIM_CALLER);
}

#define OPSIM_COPY_MATRIX(name, types, operand)                                                                      \
    template <typename T, typename U>                                                                                \
    OPSIM_API void name(T* dst, const U* src, uint8_t /*sid*/, uint16_t nSize, uint16_t mSize, uint32_t dstStride,   \
                        uint16_t srcStride, uint8_t unitFlag, uint64_t quantPre, uint8_t reluPre, bool channelSplit, \
                        bool nz2ndEn)                                                                                \
    {                                                                                                                \
        OPSIM_TAKES_AS(#name, types, T(U));                                                                          \
        AscendC::DataCopyCO12DstParams params(nSize, mSize, dstStride, srcStride, QuantMode_t(quantPre), reluPre,    \
                                              channelSplit, nz2ndEn);                                                \
        params.unitFlag = unitFlag;                                                                                  \
        opsim::cube::CopyFromL0C(operand, opsim::cube::Pointee(src, opsim::Space::L0C), params, OPSIM_CALLER);       \
    }

OPSIM_COPY_MATRIX(copy_matrix_cc_to_gm, FixpipeToGlobal, opsim::InGlobal(dst, opsim::kDTypeOf<T>))
OPSIM_COPY_MATRIX(copy_matrix_cc_to_cbuf, FixpipeToL1, opsim::cube::Pointee(dst, opsim::Space::L1))

#undef OPSIM_COPY_MATRIX

OPSIM_API inline void set_quant_pre(uint64_t config) { opsim::cube::SetScalarScale(config, OPSIM_CALLER); }

// ndNum, srcNdStride and dstNdStride, in 16 bits each.
OPSIM_API inline void set_nd_para(uint64_t config)
{
    opsim::cube::SetNdMatrices(static_cast<uint16_t>(config), static_cast<uint16_t>(config >> 16),
                               static_cast<uint16_t>(config >> 32), OPSIM_CALLER);
}
