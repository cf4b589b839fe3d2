// Calls one reduction, gather, transpose, sort or shape-level API on copies of three arrays.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr int kArrays = 3;

// Each array has a buffer of its own. Only `loaded` bytes of it are defined, and `stored` bytes are copied back.
struct Plan {
    int64_t api;
    int64_t dtype;
    int64_t bytes[kArrays];
    int64_t loaded[kArrays];
    int64_t stored[kArrays];
    int64_t scratchBytes;
    int64_t freeBytes;
    int64_t args[8];
    uint64_t mask[2];
};

template <typename T>
struct Call {
    LocalTensor<T> dst, src, other, work;
    const int64_t* n;
    const uint64_t* bits;

    LocalTensor<uint8_t> Tmp() const { return work.template ReinterpretCast<uint8_t>(); }
    LocalTensor<uint32_t> Words() const { return other.template ReinterpretCast<uint32_t>(); }
};

template <typename T>
void ReportRegisters(const Call<T>& c)
{
    T value, index;
    GetReduceMaxMinCount(value, index);
    c.other.SetValue(0, value);
    c.other.SetValue(1, index);
}

template <typename T>
void Merge(const Call<T>& c)
{
    const uint16_t lengths[] = {uint16_t(c.n[0]), uint16_t(c.n[1]), uint16_t(c.n[2]), uint16_t(c.n[3])};
    LocalTensor<T> lists[4] = {c.src};
    for (int i = 1; i < 4; ++i) {
        lists[i] = lists[i - 1][GetSortOffset<T>(lengths[i - 1])];
    }
    const MrgSortSrcList sources(lists[0], lists[1], lists[2], lists[3]);
    if (c.n[5] == 0) {
        return MrgSort(c.dst, sources, MrgSort4Info(lengths, false, c.n[4], c.n[6]));
    }
    uint32_t taken[4];
    MrgSort<T, true>(c.dst, sources, lengths, taken, c.n[4], c.n[6]);
    for (int i = 0; i < 4; ++i) {
        c.Words().SetValue(i, taken[i]);
    }
}

template <typename T, bool kFully>
void SortAndExtract(const Call<T>& c)
{
    LocalTensor<T> scores;
    const LocalTensor<T> records = c.work[GetSortLen<T>(c.n[0] * 32)];
    Concat(scores, c.src, c.work, c.n[0] * 2);
    Sort<T, kFully>(records, scores, c.Words(), c.work, c.n[0]);
    Extract(c.dst, c.Words(), records, c.n[0]);
}

// Transposes n[0] matrices of 16 blocks, naming the blocks in each of the three ways.
template <typename T>
void TransposeBlocks(const Call<T>& c)
{
    const TransDataTo5HDParams params(c.n[3], c.n[4], c.n[0], c.n[1], c.n[2]);
    const auto table = c.work.template ReinterpretCast<uint64_t>();
    LocalTensor<T> dstList[16], srcList[16];
    uint64_t dstAddresses[16], srcAddresses[16];
    for (int i = 0; i < 16; ++i) {
        dstList[i] = c.dst[i * 32 / sizeof(T)];
        srcList[i] = c.src[i * 32 / sizeof(T)];
        if (c.n[5] > 0) {
            table.SetValue(i, dstAddresses[i] = dstList[i].GetPhyAddr());
            table.SetValue(16 + i, srcAddresses[i] = srcList[i].GetPhyAddr());
        }
    }
    switch (c.n[5]) {
        case 0: return TransDataTo5HD(dstList, srcList, params);
        case 1: return TransDataTo5HD<T>(dstAddresses, srcAddresses, params);
        default: return TransDataTo5HD<T>(table, table[16], params);
    }
}

void CastScalar(const LocalTensor<int32_t>& dst, float value)
{
    dst.SetValue(0, Cast<float, int32_t, RoundMode::CAST_RINT>(value));
    dst.SetValue(1, Cast<float, int32_t, RoundMode::CAST_FLOOR>(value));
    dst.SetValue(2, Cast<float, int32_t, RoundMode::CAST_CEIL>(value));
    dst.SetValue(3, ScalarCast<float, int32_t, RoundMode::CAST_ROUND>(value));
    dst.ReinterpretCast<float>().SetValue(4, ToFloat(ToBfloat16(Cast(Cast(value)))));
    dst.ReinterpretCast<float>().SetValue(5, Cast<float, half, RoundMode::CAST_ODD>(value));
}

void Mark(LocalTensor<int32_t> dst, int place) { dst.SetValue(place, 1); }

constexpr CumSumConfig kDownColumns = {false, false, true};
constexpr CumSumConfig kSklanskyAlongRows = {true, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};
constexpr CumSumConfig kSklanskyDownColumns = {false, false, true, CumSumAlgorithm::CUMSUM_ALGORITHM_SKLANSKY};

// FNV-1a, as the tests compute it.
constexpr int64_t Hash(const char* name)
{
    uint32_t hash = 2166136261;
    for (; *name != 0; ++name) {
        hash = (hash ^ *name) * 16777619;
    }
    return hash;
}

#define API(name, ...) \
    case Hash(#name): __VA_ARGS__; return true
#define PATTERNS(name)                                                           \
    API(name##AR, name<T, Pattern::Reduce::AR>(dst, src, c.Tmp(), shape, n[2])); \
    API(name##RA, name<T, Pattern::Reduce::RA>(dst, src, shape, n[2]))

#include "row_calls.h"
#include "layout_calls.h"

template <typename T>
bool CallApi(int64_t api, const Call<T>& c)
{
    const auto& [dst, src, other, work, n, bits] = c;
    const uint32_t shape[] = {uint32_t(n[0]), uint32_t(n[1])};
    const uint32_t srcShape[] = {uint32_t(n[2]), uint32_t(n[3])};
    uint64_t kept = 0;
    using PatternWord = std::conditional_t<sizeof(T) == 2, uint16_t, uint32_t>;
    switch (api) {
        API(Gather, Gather(dst, src, c.Words(), n[0], n[1]));
        API(GatherMasked, Gather(dst, src, c.Words(), n[0], bits, n[1], n[2]));
        API(Gatherb, Gatherb(dst, src, c.Words(), n[0], {uint8_t(n[1]), uint8_t(n[2])}));
        API(GatherMaskFixed, GatherMask(dst, src, n[6], n[0], n[1], GatherMaskParams(n[2], n[3], n[4], n[5]), kept),
            c.Words().SetValue(0, kept));
        API(GatherMaskTensor,
            GatherMask(dst, src, other.template ReinterpretCast<PatternWord>(), n[0], n[1],
                       GatherMaskParams(n[2], n[3], n[4], n[5]), kept),
            c.Words().SetValue(0, kept));
        API(GatherMaskCount, GatherMask(dst, src, 2, false, 0, GatherMaskParams(1, 1, 8, 0), kept),
            c.Words().SetValue(0, AscendCUtils::GetRsvdCnt()));
        API(GatherMaskInPlace, GatherMask(dst, dst, 2, false, 0, GatherMaskParams(1, n[0], 8, 0), kept));
        API(Brcb, Brcb(dst, src, n[0], BrcbRepeatParams(n[1], n[2])));
        API(TransposeInPlace, Transpose(dst, dst));
        API(Transpose, Transpose(dst, src, c.Tmp(), TransposeParamsExt(n[0], n[1], n[2], n[3], TransposeType(n[4]))));
        API(TransDataTo5HD, TransposeBlocks(c));
        API(BroadcastVector, BroadCast<T, 1, 0>(dst, src, shape, srcShape));
        API(BroadcastRows, BroadCast<T, 2, 0>(dst, src, shape, srcShape, c.Tmp()));
        API(BroadcastColumns, Broadcast<T, 2, 1>(dst, src, shape, srcShape, c.Tmp()));
        API(Pad, Pad(dst, src, PadParams(n[3], n[4], n[5]), c.Tmp(), {shape[0], shape[1], srcShape[0]}));
        API(UnPad, UnPad(dst, src, UnPadParams(0, n[2]), c.Tmp(), {shape[0], shape[1]}));
    }
    if constexpr (sizeof(T) > 1) {
        switch (api) {
            API(CreateVecIndex, CreateVecIndex(dst, src.GetValue(0), n[0]));
            API(CreateVecIndexMasked, CreateVecIndex(dst, src.GetValue(0), bits, n[0], n[1], n[2]));
            API(Arange, ArithProgression(dst, src.GetValue(0), src.GetValue(1), n[0]));
        }
    }
    if constexpr (!std::is_integral_v<T>) {
        const SelectWithBytesMaskShapeInfo info{shape[0], shape[1], srcShape[0]};
        switch (api) {
            API(ReduceSum, ReduceSum(dst, src, work, n[0]), other.SetValue(0, GetAccVal<T>()));
            API(ReduceMax, ReduceMax(dst, src, work, n[0], n[1]));
            API(ReduceMin, ReduceMin(dst, src, work, n[0], n[1]));
            API(ReduceMaxInPlace, ReduceMax(dst, dst, dst, n[0], true));
            API(ReduceSumMasked, ReduceSum(dst, src, work, bits, n[0], n[1]));
            API(ReduceMaxMasked, ReduceMax(dst, src, work, bits, n[0], n[1], true));
            API(ReduceMinMasked, ReduceMin(dst, src, work, bits, n[0], n[1], true));
            API(WholeReduceSum, WholeReduceSum(dst, src, bits, n[0], n[1], n[2], n[3]));
            API(WholeReduceMax, WholeReduceMax(dst, src, bits, n[0], n[1], n[2], n[3], ReduceOrder(n[4])));
            API(WholeReduceMin, WholeReduceMin(dst, src, bits, n[0], n[1], n[2], n[3], ReduceOrder(n[4])));
            API(BlockReduceSum, BlockReduceSum(dst, src, n[0], bits, n[1], n[2], n[3]));
            API(BlockReduceMax, BlockReduceMax(dst, src, n[0], bits, n[1], n[2], n[3]));
            API(BlockReduceMin, BlockReduceMin(dst, src, n[0], bits, n[1], n[2], n[3]));
            API(PairReduceSum, PairReduceSum(dst, src, n[0], bits, n[1], n[2], n[3]));
            API(RepeatReduceSum, RepeatReduceSum(dst, src, n[0], n[1], 0, 1, 1, 8));
            API(MaxInRegisters, ReduceRepeat<ReduceType::MAX>(dst, src, n[1], n[0], 1, 1, 8), ReportRegisters(c));
            API(Sort32, Sort32(dst, src, c.Words(), n[0]));
            API(SortRuns, SortAndExtract<T, false>(c));
            API(SortFully, SortAndExtract<T, true>(c));
            API(MrgSort, Merge(c));
            PATTERNS(ReduceMax);
            PATTERNS(ReduceMin);
            API(Sum, Sum(dst, src, c.Tmp(), {shape[0], srcShape[0], shape[1]}));
            API(Mean, Mean<T>(dst, src, {shape[0], srcShape[0], shape[1]}));
            API(MeanInFloat, Mean<T, float>(dst, src, c.Tmp(), {shape[0], srcShape[0], shape[1]}));
            API(CumSumAlongRows, CumSum(dst, other, src, c.Tmp(), {shape[0], shape[1]}));
            API(CumSumDownColumns, CumSum<T, kDownColumns>(dst, other, src, {shape[0], shape[1]}));
            API(SklanskyAlongRows, CumSum<T, kSklanskyAlongRows>(dst, other, src, {shape[0], shape[1]}));
            API(SklanskyDownColumns, CumSum<T, kSklanskyDownColumns>(dst, other, src, {shape[0], shape[1]}));
            API(SelectScalarWhereSet, Select(dst, src, T(7), other.template ReinterpretCast<uint8_t>(), c.Tmp(), info));
            API(SelectScalarWhereClear, SelectWithBytesMask(dst, T(7), src, c.Words(), c.Tmp(), info));
        }
    }
    if constexpr (std::is_same_v<T, float> || std::is_same_v<T, uint8_t>) {
        switch (api) {
            PATTERNS(ReduceAny);
            PATTERNS(ReduceAll);
        }
    }
    if constexpr (std::is_same_v<T, float>) {
        switch (api) {
            PATTERNS(ReduceSum);
            API(ReduceSumReusingSource, ReduceSum<T, Pattern::Reduce::RA, true>(dst, src, c.Tmp(), shape, true),
                other.SetValue(0, src.GetValue(0)));
            API(ScratchAfterReduceSum, Duplicate(work, 7.0F, 512), PipeBarrier<PIPE_V>(),
                ReduceSum<T, Pattern::Reduce::AR>(dst, src, c.Tmp(), shape, true), PipeBarrier<PIPE_ALL>(),
                other.SetValue(0, work.GetValue(n[2])));
            API(MaskAfter, {
                SetMaskCount();
                SetVectorMask<T, MaskMode::COUNTER>(3);
                CallApi(n[7], c);
                PipeBarrier<PIPE_V>();
                Duplicate<T, false>(other, 1.0F, MASK_PLACEHOLDER, 1, 1, 8);
            });
            PATTERNS(ReduceProd);
            PATTERNS(ReduceMean);
        }
    }
    if constexpr (std::is_same_v<T, half>) {
        switch (api) {
            API(Bilinear,
                BilinearInterpolation(dst, src, c.Words(), src[n[5]], bits, n[0], n[1], n[2], n[3], n[4], c.Tmp()));
            API(SaturatedBlockSum, SetSaturationFlag<SaturationMode::FLOAT>(true),
                BlockReduceSum(dst, src, 1, n[0], 1, 1, 8), SetSaturationFlag<SaturationMode::FLOAT>(false));
        }
    }
    if constexpr (std::is_same_v<T, int32_t>) {
        switch (api) {
            API(Async, Async<EngineType::AIV, Mark>(dst, 0), Async<EngineType::AIC, Mark>(dst, 1));
            API(ScalarCasts, CastScalar(dst, src.template ReinterpretCast<float>().GetValue(0)));
        }
    }
    if constexpr (std::is_same_v<T, int16_t>) {
        switch (api) {
            API(ReduceXorSum, ReduceXorSum(dst, src, other, c.Tmp(), n[0]));
        }
    }
    if constexpr (std::is_same_v<T, float>) {
        return CallByRows(api, c) || CallOnlineSoftmax(api, c) || ChangeLayout(api, c);
    }
    if constexpr (std::is_same_v<T, int16_t>) {
        return ChangeLayout(api, c);
    }
    return false;
}

bool CountBits(int64_t api, const LocalTensor<int64_t>& dst, int64_t value)
{
    switch (api) {
        API(BitCounts, {
            int place = 0;
            for (const int64_t result : {GetBitCount<1>(value), ScalarGetCountOfValue<0>(value), GetSFFValue<1>(value),
                                         ScalarGetSFFValue<0>(value), ScalarCountLeadingZero(value),
                                         CountBitsCntSameAsSignBit(value), int64_t(GetScalarBitcodeValue(half(-2)))}) {
                dst.SetValue(place++, result);
            }
        });
    }
    return false;
}

template <typename T>
bool CallIf(const Plan& plan, TBuf<> (&buffers)[kArrays + 1])
{
    return plan.dtype == int64_t(opsim::kDTypeOf<T>) &&
           CallApi<T>(plan.api, {buffers[0].Get<T>(), buffers[1].Get<T>(), buffers[2].Get<T>(), buffers[3].Get<T>(),
                                 plan.args, plan.mask});
}

}  // namespace

extern "C" __global__ __aicore__ void shapes(GM_ADDR dst, GM_ADDR src, GM_ADDR other, GM_ADDR planAddress)
{
    const Plan plan = *reinterpret_cast<const Plan*>(planAddress);
    GM_ADDR addresses[] = {dst, src, other};
    GlobalTensor<uint8_t> arrays[kArrays];
    TPipe pipe;
    TBuf<> buffers[kArrays + 1];
    for (int i = 0; i < kArrays; ++i) {
        arrays[i].SetGlobalBuffer(addresses[i]);
        pipe.InitBuffer(buffers[i], plan.bytes[i]);
        DataCopyPad(buffers[i].Get<uint8_t>(), arrays[i], DataCopyExtParams(1, plan.loaded[i], 0, 0, 0), {});
    }
    pipe.InitBuffer(buffers[kArrays], plan.scratchBytes);
    TBuf<> rest;
    if (plan.freeBytes != 0) {
        pipe.InitBuffer(
            rest, TOTAL_UB_SIZE - plan.freeBytes - plan.scratchBytes - plan.bytes[0] - plan.bytes[1] - plan.bytes[2]);
    }
    PipeBarrier<PIPE_ALL>();
    const bool known = CallIf<half>(plan, buffers) || CallIf<float>(plan, buffers) || CallIf<uint8_t>(plan, buffers) ||
                       CallIf<int16_t>(plan, buffers) || CallIf<int32_t>(plan, buffers) ||
                       CountBits(plan.api, buffers[0].Get<int64_t>(), plan.args[0]);
    ascendc_assert(known, "the test names an API that this kernel does not call\n");
    PipeBarrier<PIPE_ALL>();
    for (int i = 0; i < kArrays; ++i) {
        DataCopyPad(arrays[i], buffers[i].Get<uint8_t>(), DataCopyExtParams(1, plan.stored[i], 0, 0, 0));
    }
}
