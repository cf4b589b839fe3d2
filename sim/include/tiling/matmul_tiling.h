// The classes that find a tiling for Matmul. A call that fails returns -1, and logs its cause as a warning.
#pragma once

#include "tiling/api_tiling_data.h"
#include "tiling/matmul_tiling_types.h"

using AscendC::tiling::TCubeTiling;

namespace matmul_tiling {

// Where a size is not set, it is -1.
class MatmulApiTilingBase {
public:
    MatmulApiTilingBase();
    explicit MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& ascendcPlatform);
    explicit MatmulApiTilingBase(const PlatformInfo& platform);
    virtual ~MatmulApiTilingBase();

    int32_t SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
    int32_t SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans = false);
    int32_t SetCType(TPosition pos, CubeFormat type, DataType dataType);
    int32_t SetBiasType(TPosition pos, CubeFormat type, DataType dataType);
    // Of the Ascend 950's cube unit: GetTiling then fails.
    int32_t SetScaleAType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = false);
    int32_t SetScaleBType(TPosition scalePos, CubeFormat scaleType, bool isScaleTrans = true);
    int32_t SetDequantType(DequantType dequantType);
    int32_t SetSparse(bool isSparseIn = false);
    int32_t SetMadType(MatrixMadType madType);
    int32_t EnableBias(bool isBiasIn = false);
    int32_t SetBias(bool isBiasIn = false);

    virtual int32_t SetShape(int32_t m, int32_t n, int32_t k);
    int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKIn);
    int32_t SetOrgShape(int32_t orgMIn, int32_t orgNIn, int32_t orgKaIn, int32_t orgKbIn);
    int32_t SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d);
    int32_t SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k);
    int32_t SetBatchNum(int32_t batch);

    int32_t SetFixSplit(int32_t baseMIn = -1, int32_t baseNIn = -1, int32_t baseKIn = -1);
    int32_t SetSplitRange(int32_t maxBaseM = -1, int32_t maxBaseN = -1, int32_t maxBaseK = -1, int32_t minBaseM = -1,
                          int32_t minBaseN = -1, int32_t minBaseK = -1);
    int32_t SetBufferSpace(int32_t l1Size = -1, int32_t l0CSize = -1, int32_t ubSize = -1, int32_t btSize = -1);
    int32_t SetTraverse(MatrixTraverse traverse);
    // Reserved: it changes no tiling.
    int32_t SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool transND2NZ = true, bool transNZ2ND = true);
    void SetMatmulConfigParams(int32_t mmConfigTypeIn = 1, bool enableL1CacheUBIn = false,
                               ScheduleType scheduleTypeIn = ScheduleType::INNER_PRODUCT,
                               MatrixTraverse traverseIn = MatrixTraverse::NOSET, bool enVecND2NZIn = false);
    void SetMatmulConfigParams(const MatmulConfigParams& configParams);

    virtual int64_t GetTiling(optiling::TCubeTiling& tiling) = 0;
    virtual int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) = 0;
    int32_t GetBaseM() const { return found_.baseM ? found_.baseM : baseM; }
    int32_t GetBaseN() const { return found_.baseN ? found_.baseN : baseN; }
    int32_t GetBaseK() const { return found_.baseK ? found_.baseK : baseK; }

    // The settings, under the names by which CANN makes them public.
    optiling::TCubeTiling tiling_;
    MatTilingType aType_, bType_, cType_, biasType_;
    bool isBias = false, isSparse_ = false, isBMNKBmm = false, enableSplitK_ = false, isSupportL0c2Out = true;
    bool transND2NZ_ = false, transNZ2ND_ = false, enableL1CacheUB = false, enVecND2NZ = false;
    int32_t blockDim = 1, batchNum = 0, mmConfigType = 1;
    int32_t orgM = -1, orgN = -1, orgKa = -1, orgKb = -1;
    int32_t singleM = -1, singleN = -1, singleK = -1;  // of SetShape
    int32_t singleCoreM = -1, singleCoreN = -1, singleCoreK = -1;
    int32_t maxSingleM = -1, maxSingleN = -1, maxSingleK = -1, minSingleM = -1, minSingleN = -1, minSingleK = -1;
    int32_t alignSingleM = 1, alignSingleN = 1, alignSingleK = 1;
    int32_t baseM = -1, baseN = -1, baseK = -1;
    struct MnmAdjust {
        int32_t maxBaseM, maxBaseN, maxBaseK, minBaseM, minBaseN, minBaseK;
    } adjust_ = {-1, -1, -1, -1, -1, -1};
    int32_t aLayoutInfoB = 0, aLayoutInfoS = 0, aLayoutInfoN = 0, aLayoutInfoG = 0, aLayoutInfoD = 0;
    int32_t bLayoutInfoB = 0, bLayoutInfoS = 0, bLayoutInfoN = 0, bLayoutInfoG = 0, bLayoutInfoD = 0;
    int32_t cLayoutInfoB = 0, cLayoutInfoS1 = 0, cLayoutInfoN = 0, cLayoutInfoG = 0, cLayoutInfoS2 = 0;
    int32_t batchM = 1, batchN = 1, singleBatchM = 1, singleBatchN = 1;
    BufferPool oriBufferPool_ = {}, bufferPool_ = {};
    MatrixTraverse traverse_ = MatrixTraverse::NOSET;
    MatrixMadType madType_ = MatrixMadType::NORMAL;
    ScheduleType scheduleType = ScheduleType::INNER_PRODUCT;
    DequantType deqType = DequantType::SCALAR;
    platform_ascendc::SocVersion socVersion = platform_ascendc::SocVersion::ASCEND910B;

protected:
    virtual int64_t Compute() = 0;
    // Leaves the tiling in found_ and tiling_.
    int64_t Search(bool splitsOverCores);
    template <typename Tiling>
    int64_t Deliver(Tiling& tiling);

    AscendC::tiling::TCubeTiling found_;
    int32_t coresAlongM_ = 0, coresAlongN_ = 0;
};

class MatmulApiTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int64_t GetTiling(optiling::TCubeTiling& tiling) override;
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) override;
    // Only the Ascend 950 has it.
    bool EnableL1BankConflictOptimise() { return false; }

protected:
    int64_t Compute() override;
};

class MultiCoreMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int32_t SetDim(int32_t dim);
    virtual int32_t SetSingleShape(int32_t singleMIn = -1, int32_t singleNIn = -1, int32_t singleKIn = -1);
    virtual int32_t SetSingleRange(int32_t maxM = -1, int32_t maxN = -1, int32_t maxK = -1, int32_t minM = -1,
                                   int32_t minN = -1, int32_t minK = -1);
    int32_t SetAlignSplit(int32_t alignM, int32_t alignN, int32_t alignK);
    void EnableMultiCoreSplitK(bool flag) { enableSplitK_ = flag; }
    void SetSplitK(bool flag) { enableSplitK_ = flag; }

    int64_t GetTiling(optiling::TCubeTiling& tiling) override;
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) override;
    int32_t GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK);
    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim);
    bool EnableL1BankConflictOptimise() { return false; }

protected:
    int64_t Compute() override;
};

class BatchMatmulTiling : public MatmulApiTilingBase {
public:
    using MatmulApiTilingBase::MatmulApiTilingBase;

    int64_t GetTiling(optiling::TCubeTiling& tiling) override;
    int64_t GetTiling(AscendC::tiling::TCubeTiling& tiling) override;
    int32_t GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM, int32_t& batchCoreN);

protected:
    int64_t Compute() override;
};

}  // namespace matmul_tiling

extern "C" {
int32_t MatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize);
int32_t MultiCoreMatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize);
int32_t BatchMatmulGetTmpBufSize(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize);
int32_t MatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize);
int32_t MultiCoreMatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling,
                                       matmul_tiling::SysTilingTempBufSize& bufSize);
int32_t BatchMatmulGetTmpBufSizeV2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize);
}
