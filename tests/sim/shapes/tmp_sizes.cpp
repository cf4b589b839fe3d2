// Prints what the host's queries answer: a name, the largest size and the smallest.
#include <cstdio>

#include "kernel_tiling/kernel_tiling.h"
#include "tiling/tiling_api.h"

using namespace AscendC;

#define ASK(name, query, ...)        \
    query(__VA_ARGS__, most, least); \
    std::printf(name " %u %u\n", most, least)

int main()
{
    const platform_ascendc::PlatformAscendC platform(nullptr);
    const ge::Shape matrix({40, 100}), column({40, 1}), scalar({1});
    uint32_t most = 0, least = 0;
    ASK("rows", GetReduceMaxMaxMinTmpSize, matrix, ge::DT_FLOAT, ReducePattern::AR, true, false);
    ASK("columns", GetReduceAnyMaxMinTmpSize, matrix, ge::DT_UINT8, ReducePattern::RA, true, false);
    ASK("reused", GetReduceSumMaxMinTmpSize, matrix, ge::DT_FLOAT, ReducePattern::AR, true, true);
    ASK("vector", GetReduceSumMaxMinTmpSize, ge::Shape({8320}), ge::DT_FLOAT, ReducePattern::R, true, false);
    ASK("xor", GetReduceXorSumMaxMinTmpSize, matrix, 2, false);
    ASK("sum", GetSumMaxMinTmpSize, 100, 2, false);
    ASK("mean", GetMeanMaxMinTmpSize, 100, 2, 4, false);
    ASK("cumsum", GetCumSumMaxMinTmpSize, matrix, 2, true, false);
    ASK("broadcast", GetBroadCastMaxMinTmpSize, platform, column, matrix, 1, false);
    ASK("select", GetSelectWithBytesMaskMaxMinTmpSize, matrix, scalar, 4, matrix, 1, true);
    ASK("pad", GetPadMaxMinTmpSize, matrix, 2);
    ASK("layer_norm", GetLayerNormMaxMinTmpSize, ge::Shape({2, 20, 104, 100}), 4, false);
    std::printf("softmax %u %u\n", GetSoftMaxMaxTmpSize(matrix, 4, false), GetSoftMaxMinTmpSize(matrix, 4, false));
    optiling::SoftMaxTiling split;
    const ge::Shape block({5, 4, 64});
    SoftMaxTilingFunc(block, 4, 9 * GetSoftMaxMinTmpSize(block, 4, false), split);
    std::printf("split %u %u %u %d\n", split.get_splitM(), split.get_rangeM(), split.get_tailM(),
                IsBasicBlockInSoftMax(split, 4));
    RmsNormTiling norm;
    GetRmsNormTilingInfo(block, ge::Shape({5, 4, 60}), most, 4, norm);
    std::printf("norm %u %u %u %u\n", norm.bLength, norm.sLength, norm.hLength, norm.originalHLength);
    std::printf("sort %u %u\n", GetSortTmpSize(platform, 128, 2), GetConcatTmpSize(platform, 128, 2));
    optiling::PadTiling tiling;
    PadTilingFunc(ge::Shape({16, 32}), ge::Shape({16, 30}), least, 2, tiling);
    std::printf("tiling %u %u %u\n", tiling.get_srcHeight(), tiling.get_srcWidth(), tiling.get_srcOriWidth());
}
