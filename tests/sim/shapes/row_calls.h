// The softmax, normalisation and quantisation calls, TopK and DropOut. Their operands are slots of dst and src.
// The arguments are the rows, the columns and the columns without padding; then what each call names.
#pragma once

constexpr uint32_t kSlot = 256;
constexpr SoftmaxConfig kWithoutBroadcast = {true, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};
constexpr LayerNormConfig kNoBeta = {true};
constexpr WelfordUpdateConfig kKeepsTheRest = {true};

template <typename T>
struct Slots {
    LocalTensor<T> operator[](uint32_t slot) const { return tensor[slot * kSlot]; }
    template <typename U>
    LocalTensor<U> As(uint32_t slot, uint32_t size = kSlot * sizeof(T) / sizeof(U)) const
    {
        LocalTensor<U> view = (*this)[slot].template ReinterpretCast<U>();
        view.SetSize(size);
        return view;
    }

    LocalTensor<T> tensor;
};

inline bool CallByRows(int64_t api, const Call<float>& c)
{
    const Slots<float> y{c.dst}, x{c.src};
    const uint32_t rows = c.n[0], columns = c.n[1], valid = c.n[2], more = c.n[3];
    const SoftMaxShapeInfo shape = {rows, columns, rows, valid};
    const SoftMaxTiling tiling = SoftMaxFlashV2TilingFunc(shape, 4, 4, 4096);
    const TopKInfo top = {int32_t(rows), int32_t(columns), int32_t(valid)};
    const LocalTensor<uint8_t> tmp = c.Tmp();
    constexpr float kEpsilon = 0.01F;
    switch (api) {
        API(SoftMax, SoftMax<float>(y[0], y[1], y[2], x[0], tmp, tiling, shape));
        API(SoftMaxInPlace, SoftMax(y[0], y[0], tiling));
        API(SoftMaxShifted, SoftMax(y[0], y[0][8], tmp, tiling, shape));
        API(SoftMaxFractal, SoftMax<float, false, false, true>(y[0], y[1], y[2], x[0], tiling, shape));
        API(SoftMaxOfHalf, SoftMax<half>(y.As<half>(0), y[1], y[2], x.As<half>(0), tmp, tiling, shape));
        API(LogSoftMax, LogSoftMax(y[0], y[1], y[2], x[0], tmp, {}, shape));
        API(SimpleSoftMax, SimpleSoftMax(y[0], x[1], x[2], x[0], tiling, shape));
        API(SoftmaxFlashV2, SoftmaxFlashV2<float>(y[0], y[1], y[2], x[0], y[3], y[1], y[2], tiling, shape),
            SoftmaxFlashV2<float, true>(y[0], y[1], y[2], x[1], y[3], y[1], y[2], tmp, tiling, shape));
        API(SoftmaxFlashV2Packed, SoftmaxFlashV2<float, true, false, false, false, kWithoutBroadcast>(
                                      y[0], y[4], y[1], y[2], x[0], y[3], x[1], x[2], tiling, shape));
        API(SoftmaxGrad, SoftmaxGrad(y[0], x[0], x[1], tiling, false, shape),
            SoftmaxGradFront(y[1], x[0], x[1], tiling, shape));
        API(LayerNorm, LayerNorm<float, true>(y[0], y[1], y[2], x[0], x[1], x[2], kEpsilon, {1, rows, columns, valid}));
        API(LayerNormRstd, LayerNorm<float, float, false, kNoBeta>(y[0], y[1], y[2], x[0], x[1], x[2], kEpsilon,
                                                                   {rows, valid, columns}, {}));
        API(Normalize, Normalize(y[0], y[1], x[3], x[4], x[0], x[1], x[2], kEpsilon, {rows, valid, columns}));
        API(RmsNorm, RmsNorm(y[0], x[0], x[1], kEpsilon, {rows, 1, columns, valid}));
        API(DeepNorm, DeepNorm(y[0], y[1], y[2], x[0], x[3], x[2], x[1], -5.5F, kEpsilon, {1, rows, columns, valid}));
        API(GroupNorm,
            GroupNorm(y[0], y[1], y[2], x[0], x[1], x[2], kEpsilon, {rows, 2 * more, valid, 2, more, columns}));
        API(BatchNorm, BatchNorm(y[0], y[1], y[2], x[0], x[1], x[2], kEpsilon, {rows, columns}));
        API(LayerNormGrad, LayerNormGrad(y[0], y[1], x[3], x[0], x[4], x[2], x[1], kEpsilon, {1, rows, columns, valid}),
            LayerNormGradBeta(y[2], y[3], y[1], x[3], {1, rows, columns, valid}));
        API(Welford, {
            for (uint32_t row = 0; row < rows; ++row) {
                const WelfordUpdateParam piece = {1, columns, row + 1 < rows ? columns : valid, 1.0F / (row + 1)};
                WelfordUpdate<float, float, false, kKeepsTheRest>(y[2 + row % 2], y[4 + row % 2], y[3 - row % 2],
                                                                  y[5 - row % 2], x[0][row * columns], piece);
            }
            const float share = 1.0F / ((rows - 1) * columns + valid);
            WelfordFinalize(y[0], y[1], y[3 - rows % 2], y[5 - rows % 2],
                            {rows, columns, rows, valid, rows - 1, columns - valid, 1.0F / columns, share, 0});
        });
        API(AscendQuant, AscendQuant(y.As<int8_t>(0), x[0], 20.5F, -3.0F, rows * columns),
            AscendQuant(y.As<int8_t>(1), x[0], tmp, x[1], x[2], columns, columns, rows * columns));
        API(AscendDequant, AscendDequant(y[0], x.As<int32_t>(0), x[1], {rows, columns, valid}),
            AscendDequant(y.As<half>(1), x.As<int32_t>(0), x.As<uint64_t>(1), tmp, {1, rows * columns, 16}),
            AscendDequant(y[2], x.As<int32_t>(0), 0.5F, DequantParams{rows, columns, columns}));
        API(AscendAntiQuant, {
            const LocalTensor<int8_t> weights = x.As<int8_t>(0, rows * columns);
            AscendAntiQuant<int8_t, half, false>(y.As<half>(0), weights, x.As<half>(1), x.As<half>(2), rows,
                                                 {2, columns, 2, columns});
            AscendAntiQuant<int8_t, half, true>(y.As<half>(1), weights, x.As<half>(2), tmp, columns,
                                                {rows, 2, rows, 2});
            AscendAntiQuant<int4b_t, half, false>(y.As<half>(2), weights.ReinterpretCast<int4b_t>(), half(1),
                                                  half(0.5F), rows);
        });
        API(AntiQuantShapedByOffset, {
            LocalTensor<half> offset = x.As<half>(1);
            const uint32_t shape[] = {2, columns};
            offset.SetShapeInfo(ShapeInfo(2, shape));
            AscendAntiQuant<int8_t, half, false>(y.As<half>(0), x.As<int8_t>(0, rows * columns), offset, x.As<half>(2),
                                                 rows);
        });
        API(SmallTopKWithFinish, TopK<float, false, true, false, TopKMode::TOPK_NSMALL>(
                                     y[0], y.As<int32_t>(1), x[0], {}, x.As<bool>(2), more, {}, top));
        API(TopK, TopK(y[0], y.As<int32_t>(1), x[0], {}, {}, more, {}, top));
        API(BottomK, TopK<float, true, true>(y[0], y.As<int32_t>(1), x[0], x.As<int32_t>(1), x.As<bool>(2), tmp, more,
                                             {}, top, false));
        API(DropOut, DropOut(y[0], x[0], x.As<uint8_t>(1), 0.25F, {rows, columns, more}));
    }
    return false;
}
