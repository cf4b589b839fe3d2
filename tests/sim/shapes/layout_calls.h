// TransData, the high-level Transpose, and the online softmaxes other than the second.
#pragma once

constexpr TransDataConfig kToBlocked = {DataFormat::NCDHW, DataFormat::NDC1HWC0};
constexpr TransDataConfig kFromBlocked = {DataFormat::NDC1HWC0, DataFormat::NCDHW};
constexpr TransDataConfig kToFractal = {DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFractal = {DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};

template <typename From, typename To>
auto Between(const From& from, const To& to)
{
    return TransDataParams<Layout<From, Stride<>>, Layout<To, Stride<>>>{{from}, {to}};
}

// The arguments are N, C, D, H, W, C1 and N1; or the fields of the tiling and then the scene of the call.
template <typename T>
bool ChangeLayout(int64_t api, const Call<T>& c)
{
    const int64_t* n = c.n;
    if constexpr (sizeof(T) == 2) {
        const auto plain = MakeShape(n[0], n[1], n[2], n[3], n[4]);
        const auto blocked = MakeShape(n[0], n[2], n[5], n[3], n[4], 16);
        const auto fractal = MakeShape(n[2], n[5], n[3], n[4], n[6], 16, 16);
        switch (api) {
            API(ToBlocked, TransData<kToBlocked>(c.dst, c.src, c.Tmp(), Between(plain, blocked)));
            API(FromBlocked, TransData<kFromBlocked>(c.dst, c.src, Between(blocked, plain)));
            API(ToFractal, TransData<kToFractal>(c.dst, c.src, Between(plain, fractal)));
            API(FromFractal, TransData<kFromFractal>(c.dst, c.src, c.Tmp(), Between(fractal, plain)));
        }
    }
    ConfusionTransposeTiling tiling = {uint32_t(n[0]), uint32_t(n[1]), uint32_t(n[2]),
                                       uint32_t(n[3]), uint32_t(n[4]), uint32_t(n[5])};
    switch (api) {
        API(TransposeHeads, Transpose(c.dst, c.src, c.Tmp(), TransposeType(n[6]), tiling));
        API(TransposeHeadsInPlace, ConfusionTranspose(c.dst, c.dst, TransposeType(n[6]), tiling));
        API(ConfusionTranspose, ConfusionTranspose<T>(c.dst, c.src, TransposeType(n[6]), tiling));
    }
    return false;
}

// The matrix is in src and goes to dst. The statistics lie in `other`, 64 floats each, and are updated in place.
// The arguments are the rows, the columns and the columns without padding; then what each call names.
inline bool CallOnlineSoftmax(int64_t api, const Call<float>& c)
{
    const uint32_t rows = c.n[0], columns = c.n[1], valid = c.n[2], more = c.n[3];
    const LocalTensor<float> sum = c.other, max = c.other[64], factor = c.other[128], mean = c.other[192];
    const LocalTensor<half> y = c.dst.ReinterpretCast<half>(), x = c.src.ReinterpretCast<half>();
    const LocalTensor<half> halfFactor = factor.ReinterpretCast<half>();
    const SoftMaxShapeInfo shape = {rows, columns, rows, valid};
    const SoftMaxParams params = {rows, columns, rows, valid, more};
    switch (api) {
        API(SoftmaxFlash, SoftmaxFlash<float>(c.dst, sum, max, c.src, factor, sum, max, c.Tmp(), {}, more, shape));
        API(SoftmaxFlashOfHalf, SoftmaxFlash<half, false>(y, sum, max, x, halfFactor, sum, max, {}, more, shape));
        API(SoftmaxFlashV3, SoftmaxFlashV3<half, float>(y, mean, sum, max, x, halfFactor, mean, sum, max, {}, params));
        API(SoftmaxFlashV3Update,
            SoftmaxFlashV3<half, float, true>(y, mean, sum, max, x, halfFactor, mean, sum, max, c.Tmp(), {}, params));
        API(Adjust, sum.SetValue(0, AdjustSoftMaxRes<float, float>(c.dst, c.src, more, -1.0F, shape)));
        API(AdjustFractal, sum.SetValue(0, AdjustSoftMaxRes<float, half, true>(c.dst, x, more, -1.0F, shape)));
        API(AdjustPacked, sum.SetValue(0, AdjustSoftMaxRes<float, float, false, 1>(c.dst, c.src, more, -1.0F, shape)));
    }
    return false;
}
