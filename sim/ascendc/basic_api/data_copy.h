// Copies: between global memory and the UB, and within the UB.
#pragma once

#include "basic_api/copy_params.h"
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

// The operands' spaces choose the path. Lengths and gaps are in blocks.
void CopyBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, SourceLine at);
// Lengths, and gaps in global memory, are in bytes.
void CopyBytes(const Operand& dst, const Operand& src, const Bursts& bursts, const Padding& padding, SourceLine at);

void CopySlices(const Operand& dst, const Operand& src, const AscendC::SliceInfo* dstSlices,
                const AscendC::SliceInfo* srcSlices, uint32_t rank, SourceLine at);
void CopyNdToNz(const Operand& dst, const Operand& src, const AscendC::Nd2NzParams& params, SourceLine at);
void CopyNzToNd(const Operand& dst, const Operand& src, const AscendC::Nz2NdParamsFull& params, SourceLine at);
void SetPadBits(uint64_t bits);

template <typename Params>
Bursts BurstsOf(const Params& params)
{
    return {params.blockCount, params.blockLen, params.srcStride, params.dstStride};
}

template <typename T>
Bursts WholeBlocksOf(uint32_t count)
{
    return {1, BytesOf<T>(count) / kBlockBytes, 0, 0};
}

template <typename T>
Padding PaddingOf(const AscendC::DataCopyPadExtParams<T>& params)
{
    return {params.isPad, params.leftPadding, params.rightPadding, ToBits(params.paddingValue)};
}

}  // namespace opsim

namespace AscendC {

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const uint32_t count, opsim::SourceLine at = {})
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::WholeBlocksOf<T>(count), at);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t count, opsim::SourceLine at = {})
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::WholeBlocksOf<T>(count), at);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t count, opsim::SourceLine at = {})
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::WholeBlocksOf<T>(count), at);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
              opsim::SourceLine at = {})
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), at);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              opsim::SourceLine at = {})
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), at);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
              opsim::SourceLine at = {})
{
    opsim::CopyBlocks(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), at);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], const uint32_t dimValue = 1, opsim::SourceLine at = {})
{
    opsim::CopySlices(opsim::OperandOf(dst), opsim::OperandOf(src), dstSliceInfo, srcSliceInfo, dimValue, at);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const SliceInfo dstSliceInfo[],
              const SliceInfo srcSliceInfo[], const uint32_t dimValue = 1, opsim::SourceLine at = {})
{
    opsim::CopySlices(opsim::OperandOf(dst), opsim::OperandOf(src), dstSliceInfo, srcSliceInfo, dimValue, at);
}

template <typename T>
void DataCopy(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const Nd2NzParams& params,
              opsim::SourceLine at = {})
{
    opsim::CopyNdToNz(opsim::OperandOf(dst), opsim::OperandOf(src), params, at);
}

template <typename T>
void DataCopy(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const Nz2NdParamsFull& params,
              opsim::SourceLine at = {})
{
    opsim::CopyNzToNd(opsim::OperandOf(dst), opsim::OperandOf(src), params, at);
}

template <typename Dst, typename Src>
void DataCopy(const Dst& dst, const Src& src, const DataCopyParams& params, const DataCopyEnhancedParams&,
              opsim::SourceLine at = {})
{
    DataCopy(dst, src, params, at);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyExtParams& params,
                 const DataCopyPadExtParams<T>& padParams, opsim::SourceLine at = {})
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), opsim::PaddingOf(padParams),
                     at);
}

template <typename T>
void DataCopyPad(const LocalTensor<T>& dst, const GlobalTensor<T>& src, const DataCopyParams& params,
                 const DataCopyPadParams& padParams, opsim::SourceLine at = {})
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), opsim::PaddingOf(padParams),
                     at);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyExtParams& params,
                 opsim::SourceLine at = {})
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), {}, at);
}

template <typename T>
void DataCopyPad(const GlobalTensor<T>& dst, const LocalTensor<T>& src, const DataCopyParams& params,
                 opsim::SourceLine at = {})
{
    opsim::CopyBytes(opsim::OperandOf(dst), opsim::OperandOf(src), opsim::BurstsOf(params), {}, at);
}

template <typename T, TPosition pos = TPosition::MAX>
void SetPadValue(T paddingValue)
{
    opsim::SetPadBits(opsim::ToBits(paddingValue));
}

}  // namespace AscendC
