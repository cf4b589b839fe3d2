// Other normalisations: by root mean square, with a residual, by groups and over the batch.
#pragma once

#include "adv_api/layer_norm.h"

namespace opsim::ops {
extern const Operation kRmsNorm, kDeepNorm, kGroupNorm, kBatchNorm;
}

namespace AscendC {

template <typename T, bool isBasicBlock = false>
OPSIM_API void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma,
                       const LocalTensor<uint8_t>& tmp, T epsilon, const RmsNormTiling& tiling)
{
    using namespace opsim;
    const NormMatrix<T> m(tiling);
    IssueRows(opsim::ops::kRmsNorm, tmp, OPSIM_CALLER,
              m.Call({m.rows,
                      {m.Of("dstLocal", dst)},
                      {m.Reduced("srcLocal", src), m.Shared("gammaLocal", gamma)},
                      {},
                      6,
                      dst.address.value == src.address.value})
                  .Needing(scratch::RmsNorm({m.rows, m.columns}, sizeof(T))),
              [&](RowResults y, RowSources x) {
                  const float squares = SumOf(m.valid, [&](uint32_t i) { return x[0][i] * x[0][i]; });
                  Moments{0, squares / m.valid}.Normalize(y[0], x[0], m.columns, x[1], nullptr, epsilon);
              });
}

template <typename T, bool isBasicBlock = false>
OPSIM_API void RmsNorm(const LocalTensor<T>& dst, const LocalTensor<T>& src, const LocalTensor<T>& gamma, T epsilon,
                       const RmsNormTiling& tiling)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    RmsNorm(dst, src, gamma, LocalTensor<uint8_t>(), epsilon, tiling);
}

template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
OPSIM_API void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
                        const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
                        const LocalTensor<T>& gamma, const LocalTensor<uint8_t>& tmp, T alpha, T epsilon,
                        const DeepNormTiling& tiling)
{
    using namespace opsim;
    constexpr uint32_t kLongestRow = 2040;
    const NormMatrix<T> m(tiling);
    IssueRows(opsim::ops::kDeepNorm, tmp, OPSIM_CALLER,
              m.Call({m.rows,
                      {m.Of("dstLocal", dst), EachRow("meanLocal", mean), EachRow("rstdLocal", rstd)},
                      {m.Reduced("srcLocal", src), m.Reduced("gxLocal", gx), m.Shared("gammaLocal", gamma),
                       m.Shared("betaLocal", beta)},
                      {},
                      14,
                      isReuseSrc,
                      isReuseSrc},
                     kLongestRow)
                  .Needing(scratch::LayerNorm({m.rows, m.columns}, sizeof(T), isReuseSrc)),
              [&](RowResults y, RowSources x) {
                  for (uint32_t i = 0; i < m.columns; ++i) {
                      y[0][i] = static_cast<float>(alpha) * x[0][i] + x[1][i];
                  }
                  const Moments moments = Moments::Of(y[0], m.valid);
                  moments.Normalize(y[0], y[0], m.columns, x[2], x[3], epsilon);
                  *y[1] = moments.mean;
                  *y[2] = moments.variance;  // despite its name, as in the manual's example
              });
}

template <typename T, bool isReuseSrc = false, bool isBasicBlock = false>
OPSIM_API void DeepNorm(const LocalTensor<T>& dst, const LocalTensor<T>& mean, const LocalTensor<T>& rstd,
                        const LocalTensor<T>& src, const LocalTensor<T>& gx, const LocalTensor<T>& beta,
                        const LocalTensor<T>& gamma, T alpha, T epsilon, const DeepNormTiling& tiling)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    DeepNorm<T, isReuseSrc>(dst, mean, rstd, src, gx, beta, gamma, LocalTensor<uint8_t>(), alpha, epsilon, tiling);
}

// A row is one group: `d` planes, each padded to whole blocks.
template <typename T, bool isReuseSource = false>
OPSIM_API void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
                         const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                         const LocalTensor<uint8_t>& tmp, T epsilon, const GroupNormTiling& tiling)
{
    using namespace opsim;
    OPSIM_TAKES(GroupNorm, T);
    const uint32_t count = tiling.d * tiling.hw;
    const auto planes = [&](const char* role, const LocalTensor<T>& tensor) {
        return RowsOf(role, tensor, count, tiling.d * tiling.hwAlignSize).InRuns(tiling.hw, tiling.hwAlignSize);
    };
    const auto channels = [&](const char* role, const LocalTensor<T>& tensor) {
        return RowsOf(role, tensor, tiling.d, tiling.d).With(&Rows::period, tiling.g);
    };
    IssueRows(opsim::ops::kGroupNorm, tmp, OPSIM_CALLER,
              RowCall{tiling.n * tiling.g,
                      {planes("output", output), EachRow("outputMean", mean), EachRow("outputVariance", variance)},
                      {planes("inputX", inputX).Reduced(count), channels("gamma", gamma), channels("beta", beta)},
                      {{"the tiling's g", tiling.g, 1},
                       {"the tiling's c", tiling.c, 1, UINT32_MAX, tiling.g},
                       {"d * hw of the tiling", count, 1}},
                      12,
                      true,
                      isReuseSource && sizeof(T) == sizeof(float)}
                  .Needing(scratch::LayerNorm({tiling.n * tiling.g, tiling.d * tiling.hwAlignSize}, sizeof(T),
                                              isReuseSource)),
              [&](RowResults y, RowSources x) {
                  const Moments moments = Moments::Of(x[0], count);
                  moments.Normalize(y[0], x[0], count, x[1], x[2], epsilon, tiling.hw);
                  *y[1] = moments.mean;
                  *y[2] = moments.variance;
              });
}

template <typename T, bool isReuseSource = false>
OPSIM_API void GroupNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
                         const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                         T epsilon, const GroupNormTiling& tiling)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    GroupNorm<T, isReuseSource>(output, mean, variance, inputX, gamma, beta, LocalTensor<uint8_t>(), epsilon, tiling);
}

// A row is one feature through the batch.
template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
OPSIM_API void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
                         const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                         const LocalTensor<uint8_t>& tmp, T epsilon, const BatchNormTiling& tiling)
{
    using namespace opsim;
    OPSIM_TAKES(BatchNorm, T);
    const uint32_t batch = tiling.originalBLength;
    const uint32_t features = tiling.meanVarSize;
    IssueRows(opsim::ops::kBatchNorm, tmp, OPSIM_CALLER,
              RowCall{features,
                      {RowsOf("output", output, batch, 1).InRuns(1, features), EachRow("outputMean", mean),
                       EachRow("outputVariance", variance)},
                      {RowsOf("inputX", inputX, batch, 1).InRuns(1, features).Reduced(batch),
                       RowsOf("gamm", gamma, batch, 0), RowsOf("beta", beta, batch, 0)},
                      {{"S * H", features, 1, UINT32_MAX, kPerBlock<T>}, {"B", batch, 1}},
                      10,
                      true}
                  .Needing(scratch::BatchNorm({batch, features}, sizeof(T), isBasicBlock)),
              [&](RowResults y, RowSources x) {
                  const Moments moments = Moments::Of(x[0], batch);
                  moments.Normalize(y[0], x[0], batch, x[1], x[2], epsilon);
                  *y[1] = moments.mean;
                  *y[2] = moments.variance;
              });
}

template <typename T, bool isReuseSource = false, bool isBasicBlock = false>
OPSIM_API void BatchNorm(const LocalTensor<T>& output, const LocalTensor<T>& mean, const LocalTensor<T>& variance,
                         const LocalTensor<T>& inputX, const LocalTensor<T>& gamma, const LocalTensor<T>& beta,
                         T epsilon, const BatchNormTiling& tiling)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    BatchNorm<T, isReuseSource, isBasicBlock>(output, mean, variance, inputX, gamma, beta, LocalTensor<uint8_t>(),
                                              epsilon, tiling);
}

}  // namespace AscendC
