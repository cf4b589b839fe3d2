// Copies: between global memory, the UB and the L1, within the UB, and into the cube's tables.
#pragma once

#include "basic_api/copy_params.h"
#include "basic_api/per_chip.h"
#include "basic_api/tensor.h"

namespace opsim {

// `count` bursts of `length` each, with gaps between them.
struct Bursts {
    uint64_t count;
    uint64_t length;
    uint64_t srcGap;
    uint64_t dstGap;
};

struct Padding {
    bool hasValue = false;
    uint8_t left = 0;  // in elements
    uint8_t right = 0;
    uint64_t value = 0;
};

// Nd2NzParams, whose own layout depends on the chip.
struct NdToNz {
    int64_t ndNum, nValue, dValue, srcNdMatrixStride, srcDValue, dstNzC0Stride, dstNzNStride, dstNzMatrixStride;
};

// The operands' spaces choose the path. Lengths and gaps are in blocks, but into the bias table or the fixpipe
// buffer the length and dstGap count 64 or 128 bytes.
OPSIM_PER_CHIP(void CopyBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at);)
// Lengths, and gaps in global memory, are in bytes.
OPSIM_PER_CHIP(void CopyBytes(const Operand& dst, const Operand& src, const Bursts& bursts, const Padding& padding,
                              CallSite at);)

// As many of `bytes` as the path's unit allows.
void CopyBetweenLocals(const Operand& dst, const Operand& src, uint64_t bytes, CallSite at);
// As CopyBlocks, where the dtypes may differ.
void CopyConverting(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at);
// From the UB to global memory as CopyBytes does, and from there to the L1.
void CopyBytesToNz(const Operand& dst, const Operand& src, const Bursts& bursts, const NdToNz& params, CallSite at);
void CopySlices(const Operand& dst, const Operand& src, const AscendC::SliceInfo* dstSlices,
                const AscendC::SliceInfo* srcSlices, uint32_t rank, CallSite at);
void CopyNdToNz(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at);
void CopyNzToNd(const Operand& dst, const Operand& src, const AscendC::Nz2NdParamsFull& params, CallSite at);
void SetPadBits(uint64_t bits);

template <typename Params>
OPSIM_INLINE Bursts BurstsOf(const Params& params)
{
    return {params.blockCount, params.blockLen, static_cast<uint64_t>(params.srcStride),
            static_cast<uint64_t>(params.dstStride)};
}

template <typename T>
OPSIM_INLINE Bursts WholeBlocksOf(uint32_t count)
{
    return {1, BytesOf<T>(count) / kBlockBytes, 0, 0};
}

OPSIM_INLINE NdToNz NdToNzOf(const AscendC::Nd2NzParams& params)
{
    return {params.ndNum,
            params.nValue,
            params.dValue,
            static_cast<int64_t>(params.srcNdMatrixStride),
            static_cast<int64_t>(params.srcDValue),
            params.dstNzC0Stride,
            params.dstNzNStride,
            params.dstNzMatrixStride};
}

template <typename T>
Padding PaddingOf(const AscendC::DataCopyPadExtParams<T>& params)
{
    return {params.isPad, params.leftPadding, params.rightPadding, ToBits(params.paddingValue)};
}

}  // namespace opsim

namespace AscendC {

template <typename T>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const uint32_t count)
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::WholeBlocksOf<T>(count), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t count)
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::WholeBlocksOf<T>(count), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t count)
{
    opsim::CopyBetweenLocals(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BytesOf<T>(count), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params)
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSliceInfo[],
                        const SliceInfo srcSliceInfo[], const uint32_t dimValue = 1)
{
    opsim::CopySlices(opsim::OperandOf(dst), opsim::OperandOf(src), dstSliceInfo, srcSliceInfo, dimValue, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSliceInfo[],
                        const SliceInfo srcSliceInfo[], const uint32_t dimValue = 1)
{
    opsim::CopySlices(opsim::OperandOf(dst), opsim::OperandOf(src), dstSliceInfo, srcSliceInfo, dimValue, OPSIM_CALLER);
}

template <typename T, bool enableSmallC0 = false>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params)
{
    static_assert(!enableSmallC0, "enableSmallC0 is for the Ascend 950's cube unit, which the simulator lacks");
    opsim::CopyNdToNz(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::NdToNzOf(params), OPSIM_CALLER);
}

#if OPSIM_HAS_CUBE
template <typename T>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Nd2NzParams& params)
{
    opsim::CopyNdToNz(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::NdToNzOf(params), OPSIM_CALLER);
}

template <typename T, typename U>
OPSIM_API void DataCopy(const LocalTensor<T>& dst, const LocalTensor<U>& src, const DataCopyParams& params)
{
    static_assert(opsim::kDTypeOf<T> == opsim::kDTypeOf<U> || (opsim::kIsOneOf<T, float> && opsim::kIsOneOf<U, half>),
                  "DataCopy on the " OPSIM_CHIP_FAMILY " converts only half to float, from the L1 to the bias table");
    opsim::CopyConverting(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                           const Nd2NzParams& nd2nzParams)
{
    opsim::CopyBytesToNz(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params),
                         opsim::NdToNzOf(nd2nzParams), OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopyPad(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                           const Nd2NzParams& nd2nzParams)
{
    opsim::CopyBytesToNz(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params),
                         opsim::NdToNzOf(nd2nzParams), OPSIM_CALLER);
}
#endif

template <typename T>
OPSIM_API void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params)
{
    opsim::CopyNzToNd(opsim::OperandOf(dst), opsim::OperandOf(src), params, OPSIM_CALLER);
}

template <typename Dst, typename Src>
OPSIM_API void DataCopy(const Dst& dst, const Src& src, const DataCopyParams& params, const DataCopyEnhancedParams&)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    DataCopy(dst, src, params);
}

// The Ascend 950 has a choice of layouts: see ascend950/basic_api/copies.h.
#if __NPU_ARCH__ != 3510
template <typename T>
OPSIM_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                           const DataCopyPadExtParams<PrimT<T>>& padParams)
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), opsim::PaddingOf(padParams),
                     OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                           const DataCopyPadParams& padParams)
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), opsim::PaddingOf(padParams),
                     OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params)
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), {}, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params)
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), {}, OPSIM_CALLER);
}
#endif

template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue)
{
    opsim::SetPadBits(opsim::ToBits(paddingValue));
}

}  // namespace AscendC
