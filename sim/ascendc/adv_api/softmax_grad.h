// Softmax gradients: along the rows of a matrix.
#pragma once

#include "adv_api/softmax.h"

namespace opsim {

namespace ops {
extern const Operation kSoftmaxGrad, kSoftmaxGradFront;
}

template <typename T>
void IssueSoftmaxGrad(const Operation& operation, const SoftmaxMatrix<T>& m, const AscendC::LocalTensor<T>& dst,
                      const AscendC::LocalTensor<T>& grad, const AscendC::LocalTensor<T>& src,
                      const AscendC::LocalTensor<uint8_t>& tmp, bool onlySum, CallSite at)
{
    IssueRows(operation, tmp, at,
              m.Call({m.rows,
                      {onlySum ? BlockEachRow("dstTensor", dst) : m.Of("dstTensor", dst)},
                      {m.Of("gradTensor", grad).Reduced(m.valid), m.Of("srcTensor", src).Reduced(m.valid)},
                      {},
                      onlySum ? 3U : 5U,
                      true})
                  .Needing(scratch::SoftMaxGrad({m.rows, m.columns}, sizeof(T), onlySum)),
              [&](RowResults y, RowSources x) {
                  const float sum = *y[0] = SumOf(m.valid, [&](uint32_t i) { return x[0][i] * x[1][i]; });
                  for (uint32_t i = 0; i < m.columns && !onlySum; ++i) {
                      y[0][i] = (x[0][i] - sum) * x[1][i];
                  }
              });
}

}  // namespace opsim

namespace AscendC {

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
OPSIM_API void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                           const LocalTensor<uint8_t>& tmp, const SoftMaxTiling& tiling, bool isFront = false,
                           const SoftMaxShapeInfo& shape = {})
{
    opsim::IssueSoftmaxGrad<T>(opsim::ops::kSoftmaxGrad, {src, tiling, shape, isDataFormatNZ}, dst, grad, src, tmp,
                               isFront, OPSIM_CALLER);
}

template <typename T, bool isReuseSource = false, bool isDataFormatNZ = false>
OPSIM_API void SoftmaxGrad(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                           const SoftMaxTiling& tiling, bool isFront = false, const SoftMaxShapeInfo& shape = {})
{
    OPSIM_ON_BEHALF_OF_CALLER;
    SoftmaxGrad<T, isReuseSource, isDataFormatNZ>(dst, grad, src, LocalTensor<uint8_t>(), tiling, isFront, shape);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
OPSIM_API void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                                const LocalTensor<uint8_t>& tmp, const SoftMaxTiling& tiling,
                                const SoftMaxShapeInfo& shape = {})
{
    opsim::IssueSoftmaxGrad<T>(opsim::ops::kSoftmaxGradFront, {src, tiling, shape, isDataFormatNZ}, dst, grad, src, tmp,
                               true, OPSIM_CALLER);
}

template <typename T, bool isBasicBlock = false, bool isDataFormatNZ = false>
OPSIM_API void SoftmaxGradFront(const LocalTensor<T>& dst, const LocalTensor<T>& grad, const LocalTensor<T>& src,
                                const SoftMaxTiling& tiling, const SoftMaxShapeInfo& shape = {})
{
    OPSIM_ON_BEHALF_OF_CALLER;
    SoftmaxGradFront<T, isBasicBlock, isDataFormatNZ>(dst, grad, src, LocalTensor<uint8_t>(), tiling, shape);
}

}  // namespace AscendC
