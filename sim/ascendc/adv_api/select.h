// Select by bytes: a tensor or a scalar, by a mask of whole elements.
#pragma once

#include "adv_api/shared_tmp_buffer.h"
#include "basic_api/repeat_params.h"

namespace AscendC {

struct SelectWithBytesMaskShapeInfo {
    uint32_t firstAxis = 0;
    uint32_t srcLastAxis = 0;
    uint32_t maskLastAxis = 0;
};

}  // namespace AscendC

namespace opsim {

namespace ops {
extern const Operation kSelectWithBytesMask;
}

struct ByteMaskSelection {
    AscendC::SelectWithBytesMaskShapeInfo shape;
    bool scalarIsFirst;  // a mask element of 0 chooses the first source
    bool reusesMask;
};

template <typename T, typename U>
void SelectByBytes(const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<T>& src, T scalar,
                   const AscendC::LocalTensor<U>& mask, const AscendC::LocalTensor<uint8_t>& scratch,
                   const ByteMaskSelection& selection, CallSite at)
{
    OPSIM_TAKES(SelectWithBytesMask, T);
    OPSIM_TAKES_AS("The mask of SelectWithBytesMask", BytesMask, U);
    Issue({&ops::kSelectWithBytesMask,
           at,
           OperandOf(dst),
           {OperandOf(src), OperandOf(mask)},
           SharedTmpBuffer(scratch),
           {},
           ToBits(scalar),
           &selection});
}

}  // namespace opsim

namespace AscendC {

template <typename T, typename U, bool isReuseMask = true>
OPSIM_API void Select(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1, const LocalTensor<U>& mask,
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info)
{
    opsim::SelectByBytes(dst, src0, src1, mask, sharedTmpBuffer, {info, false, isReuseMask}, OPSIM_CALLER);
}

template <typename T, typename U, bool isReuseMask = true>
OPSIM_API void Select(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1, const LocalTensor<U>& mask,
                      const LocalTensor<uint8_t>& sharedTmpBuffer, const SelectWithBytesMaskShapeInfo& info)
{
    opsim::SelectByBytes(dst, src1, src0, mask, sharedTmpBuffer, {info, true, isReuseMask}, OPSIM_CALLER);
}

template <typename T, typename U, bool isReuseMask = true>
OPSIM_API void SelectWithBytesMask(const LocalTensor<T>& dst, const LocalTensor<T>& src0, T src1,
                                   const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                   const SelectWithBytesMaskShapeInfo& info)
{
    opsim::SelectByBytes(dst, src0, src1, mask, sharedTmpBuffer, {info, false, isReuseMask}, OPSIM_CALLER);
}

template <typename T, typename U, bool isReuseMask = true>
OPSIM_API void SelectWithBytesMask(const LocalTensor<T>& dst, T src0, const LocalTensor<T>& src1,
                                   const LocalTensor<U>& mask, const LocalTensor<uint8_t>& sharedTmpBuffer,
                                   const SelectWithBytesMaskShapeInfo& info)
{
    opsim::SelectByBytes(dst, src1, src0, mask, sharedTmpBuffer, {info, true, isReuseMask}, OPSIM_CALLER);
}

}  // namespace AscendC
