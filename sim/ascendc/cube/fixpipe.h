// Cube results: Fixpipe and DataCopy out of the L0C, and their registers.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"
#include "cube/mmad_calls.h"

namespace AscendC {

// The older form of Fixpipe's parameters, which counts bursts and gaps as DataCopy does.
struct QuantParams {
    constexpr QuantParams(QuantMode_t quantPreIn = NoQuant, uint64_t deqScalarIn = 0)
        : quantPre(quantPreIn), deqScalar(deqScalarIn)
    {
    }

    QuantMode_t quantPre;
    uint64_t deqScalar;
};

struct Nz2NdParams {
    constexpr Nz2NdParams() = default;
    constexpr Nz2NdParams(bool nz2ndEnIn, uint16_t ndNumIn, uint16_t srcNdStrideIn, uint16_t dstNdStrideIn,
                          uint16_t originalNSizeIn)
        : nz2ndEn(nz2ndEnIn),
          ndNum(ndNumIn),
          srcNdStride(srcNdStrideIn),
          dstNdStride(dstNdStrideIn),
          originalNSize(originalNSizeIn)
    {
    }

    bool nz2ndEn = false;
    uint16_t ndNum = 1;
    uint16_t srcNdStride = 0;
    uint16_t dstNdStride = 0;
    uint16_t originalNSize = 0;
};

template <typename T = int32_t>
struct FixpipeParams {
    constexpr FixpipeParams() = default;
    constexpr FixpipeParams(uint16_t count, uint16_t length, uint16_t srcStrideIn, uint32_t dstStrideIn)
        : cburstNum(count), burstLen(length), srcStride(srcStrideIn), dstStride(dstStrideIn)
    {
    }

    uint16_t cburstNum = 1;  // columns of fractals
    uint16_t burstLen = 1;   // the blocks of one in the L0C
    uint16_t srcStride = 0;  // the gap after one, in fractals
    uint32_t dstStride = 0;  // NZ: the gap after one, in blocks. ND: between rows, in elements.
    QuantParams quantParams;
    bool reluEn = false;
    Nz2NdParams nz2ndParams;
    uint8_t unitFlag = 0;
};

}  // namespace AscendC

namespace opsim::cube {

template <typename T, typename U>
OPSIM_INLINE Operand ResultsIn(const AscendC::GlobalTensor<T>& dst, const AscendC::LocalTensor<U>&)
{
    OPSIM_TAKES_AS("A copy from the L0C to global memory", FixpipeToGlobal, AscendC::PrimT<T>(AscendC::PrimT<U>));
    return OperandOf(dst);
}

template <typename T, typename U>
OPSIM_INLINE Operand ResultsIn(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>&)
{
    OPSIM_TAKES_AS("A copy from the L0C to the L1", FixpipeToL1, AscendC::PrimT<T>(AscendC::PrimT<U>));
    return OperandOf(dst);
}

template <typename S>
OPSIM_INLINE Operand ScalesIn(const AscendC::LocalTensor<S>& cbufWorkspace)
{
    static_assert(std::is_same_v<AscendC::PrimT<S>, uint64_t>, "cbufWorkspace of Fixpipe must hold uint64_t");
    return OperandOf(cbufWorkspace);
}

template <const AscendC::FixpipeConfig& config>
OPSIM_INLINE constexpr AscendC::CO2Layout LayoutOf()
{
    static_assert(config.format != AscendC::CO2Layout::COLUMN_MAJOR,
                  "Fixpipe on the " OPSIM_CHIP_FAMILY " has no CFG_COLUMN_MAJOR");
    return config.format;
}

template <typename T>
OPSIM_UNCHECKED void FixpipeByBursts(const Operand& dst, const Operand& src, const AscendC::FixpipeParams<T>& old,
                                     CallSite at, const Operand& scales = {})
{
    const AscendC::Nz2NdParams& nd = old.nz2ndParams;
    const uint16_t rows = old.burstLen / 2;
    const uint32_t blocks = rows * (BitsOf(dst.dtype) == 32 ? 2 : 1);
    Fixpipe(dst, src,
            {static_cast<uint16_t>(nd.nz2ndEn ? nd.originalNSize : old.cburstNum * 16), rows,
             static_cast<uint16_t>(((rows + 15) / 16 + old.srcStride) * 16), old.dstStride + (nd.nz2ndEn ? 0 : blocks),
             old.reluEn, old.quantParams.quantPre, static_cast<int64_t>(old.quantParams.deqScalar), nd.ndNum,
             nd.srcNdStride, nd.dstNdStride, old.unitFlag},
            nd.nz2ndEn ? AscendC::CO2Layout::ROW_MAJOR : AscendC::CO2Layout::NZ, at, scales);
}

}  // namespace opsim::cube

namespace AscendC {

#define OPSIM_COPIES_FROM_L0C(Tensor)                                                                                  \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR>                                     \
    OPSIM_API void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParamsV220& intriParams)      \
    {                                                                                                                  \
        opsim::cube::Fixpipe(opsim::cube::ResultsIn(dst, src), opsim::OperandOf(src), intriParams,                     \
                             opsim::cube::LayoutOf<config>(), OPSIM_CALLER);                                           \
    }                                                                                                                  \
    template <typename T, typename U, const FixpipeConfig& config = CFG_ROW_MAJOR, typename S = uint64_t>              \
    OPSIM_API void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,       \
                           const FixpipeParamsV220& intriParams)                                                       \
    {                                                                                                                  \
        opsim::cube::Fixpipe(opsim::cube::ResultsIn(dst, src), opsim::OperandOf(src), intriParams,                     \
                             opsim::cube::LayoutOf<config>(), OPSIM_CALLER, opsim::cube::ScalesIn(cbufWorkspace));     \
    }                                                                                                                  \
    template <typename T, typename U, typename V>                                                                      \
    OPSIM_API void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const FixpipeParams<V>& intriParams)       \
    {                                                                                                                  \
        opsim::cube::FixpipeByBursts(opsim::cube::ResultsIn(dst, src), opsim::OperandOf(src), intriParams,             \
                                     OPSIM_CALLER);                                                                    \
    }                                                                                                                  \
    template <typename T, typename U, typename S, typename V>                                                          \
    OPSIM_API void Fixpipe(const Tensor<T>& dst, const LocalTensor<U>& src, const LocalTensor<S>& cbufWorkspace,       \
                           const FixpipeParams<V>& intriParams)                                                        \
    {                                                                                                                  \
        opsim::cube::FixpipeByBursts(opsim::cube::ResultsIn(dst, src), opsim::OperandOf(src), intriParams,             \
                                     OPSIM_CALLER, opsim::cube::ScalesIn(cbufWorkspace));                              \
    }                                                                                                                  \
    template <typename T, typename U>                                                                                  \
    OPSIM_API void DataCopy(const Tensor<T>& dst, const LocalTensor<U>& src, const DataCopyCO12DstParams& intriParams) \
    {                                                                                                                  \
        opsim::cube::CopyFromL0C(opsim::cube::ResultsIn(dst, src), opsim::OperandOf(src), intriParams, OPSIM_CALLER);  \
    }

OPSIM_COPIES_FROM_L0C(GlobalTensor)
OPSIM_COPIES_FROM_L0C(LocalTensor)

#undef OPSIM_COPIES_FROM_L0C

template <typename T>
OPSIM_API void SetFixPipeConfig(const LocalTensor<T>& /*reluPre*/, const LocalTensor<T>& quantPre,
                                bool isUnitFlag = false)
{
    opsim::cube::SetScaleTable(opsim::OperandOf(quantPre), isUnitFlag, OPSIM_CALLER);
}

template <typename T, bool setRelu = false>
OPSIM_API void SetFixPipeConfig(const LocalTensor<T>& preData, bool isUnitFlag = false)
{
    static_assert(!setRelu, "SetFixPipeConfig on the " OPSIM_CHIP_FAMILY " has no setRelu");
    opsim::cube::SetScaleTable(opsim::OperandOf(preData), isUnitFlag, OPSIM_CALLER);
}

OPSIM_API inline void SetFixpipeNz2ndFlag(uint16_t ndNum, uint16_t srcNdStride, uint16_t dstNdStride)
{
    opsim::cube::SetNdMatrices(ndNum, srcNdStride, dstNdStride, OPSIM_CALLER);
}

OPSIM_API inline void SetFixpipePreQuantFlag(uint64_t config) { opsim::cube::SetScalarScale(config, OPSIM_CALLER); }

}  // namespace AscendC
