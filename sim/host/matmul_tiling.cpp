// Matmul's tiling classes, which keep what they are told until GetTiling.
#include "tiling/matmul_tiling.h"

#include <algorithm>

#include "host/failure.h"
#include "host/matmul_search.h"
#include "log/log.h"
#include "opsim/recent_error.h"

namespace matmul_tiling {
namespace {

// A warning, as in CANN: tiling code often tries again with other settings.
int32_t Refuse(const std::string& cause)
{
    opsim::Log(opsim::LogLevel::Warning, __FILE__, __LINE__, "MatmulApi Tiling", "%s", cause.c_str());
    opsim::RecordError("MatmulApi Tiling: %s", cause.c_str());
    return -1;
}

int32_t RefuseBefore(const char* call) { return Refuse(opsim::Format("%s needs a GetTiling that succeeded", call)); }

std::map<DataType, uint32_t> SizesIn(uint32_t unitBits)
{
    using D = DataType;
    const std::pair<uint32_t, std::vector<D>> byBits[] = {
        {4, {D::DT_INT4, D::DT_FLOAT4_E2M1, D::DT_FLOAT4_E1M2}},
        {8, {D::DT_INT8, D::DT_UINT8, D::DT_HIFLOAT8, D::DT_FLOAT8_E4M3FN, D::DT_FLOAT8_E5M2, D::DT_FLOAT8_E8M0}},
        {16, {D::DT_FLOAT16, D::DT_BF16, D::DT_BFLOAT16, D::DT_INT16, D::DT_UINT16}},
        {32, {D::DT_FLOAT, D::DT_INT32, D::DT_UINT32}},
        {64, {D::DT_INT64, D::DT_UINT64}},
    };
    std::map<DataType, uint32_t> sizes;
    for (const auto& [bits, dtypes] : byBits) {
        for (const D dtype : dtypes) {
            sizes[dtype] = (bits + unitBits - 1) / unitBits;
        }
    }
    return sizes;
}

int32_t BytesOf(const platform_ascendc::PlatformAscendC& platform, platform_ascendc::CoreMemType memory)
{
    uint64_t bytes = 0;
    platform.GetCoreMemSize(memory, bytes);
    return bytes;
}

platform_ascendc::PlatformAscendC SimulatedPlatform()
{
    thread_local fe::PlatFormInfos kept;
    kept = fe::PlatFormInfos();
    return platform_ascendc::PlatformAscendC(&kept);
}

int32_t SetType(MatTilingType& matrix, TPosition pos, CubeFormat type, DataType dataType, bool isTrans)
{
    matrix.pos = pos;
    matrix.type = type;
    matrix.dataType = dataType;
    matrix.isTrans = isTrans;
    return 0;
}

int32_t SetScale(MatTilingType& matrix, TPosition pos, CubeFormat type, bool isTrans)
{
    matrix.hasSetScaleType = true;
    matrix.scalePos = pos;
    matrix.scaleType = type;
    matrix.isScaleTrans = isTrans;
    return 0;
}

// Gives each field its value, unless one of them is below `least`.
int32_t SetSizes(const char* call, int32_t least, std::initializer_list<int32_t*> fields,
                 std::initializer_list<int32_t> values)
{
    if (std::min(values) < least) {
        return Refuse(opsim::Format("%s got %d, but takes nothing below %d", call, std::min(values), least));
    }
    for (size_t index = 0; index < fields.size(); ++index) {
        *fields.begin()[index] = values.begin()[index];
    }
    return 0;
}

}  // namespace

const std::map<DataType, uint32_t> DTYPE_BYTE_TAB = SizesIn(8), DTYPE_BIT_TAB = SizesIn(1);

using Base = MatmulApiTilingBase;

Base::MatmulApiTilingBase() : MatmulApiTilingBase(SimulatedPlatform()) {}

Base::MatmulApiTilingBase(const platform_ascendc::PlatformAscendC& platform) : socVersion(platform.GetSocVersion())
{
    using Memory = platform_ascendc::CoreMemType;
    bufferPool_.l1Size = BytesOf(platform, Memory::L1);
    bufferPool_.l0CSize = BytesOf(platform, Memory::L0_C);
    bufferPool_.ubSize = BytesOf(platform, Memory::UB);
    bufferPool_.l0ASize = BytesOf(platform, Memory::L0_A);
    bufferPool_.l0BSize = BytesOf(platform, Memory::L0_B);
    bufferPool_.btSize = BytesOf(platform, Memory::BT);
    oriBufferPool_ = bufferPool_;
}

Base::MatmulApiTilingBase(const PlatformInfo& platform) : MatmulApiTilingBase()
{
    socVersion = platform.socVersion;
    bufferPool_.l1Size = platform.l1Size;
    bufferPool_.l0CSize = platform.l0CSize;
    bufferPool_.ubSize = platform.ubSize;
    bufferPool_.l0ASize = platform.l0ASize;
    bufferPool_.l0BSize = platform.l0BSize;
    oriBufferPool_ = bufferPool_;
}

Base::~MatmulApiTilingBase() = default;

int32_t Base::SetAType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans)
{
    return SetType(aType_, pos, type, dataType, isTrans);
}
int32_t Base::SetBType(TPosition pos, CubeFormat type, DataType dataType, bool isTrans)
{
    return SetType(bType_, pos, type, dataType, isTrans);
}
int32_t Base::SetCType(TPosition pos, CubeFormat type, DataType dataType)
{
    return SetType(cType_, pos, type, dataType, false);
}
int32_t Base::SetBiasType(TPosition pos, CubeFormat type, DataType dataType)
{
    return SetType(biasType_, pos, type, dataType, false);
}
int32_t Base::SetScaleAType(TPosition pos, CubeFormat type, bool isTrans)
{
    return SetScale(aType_, pos, type, isTrans);
}
int32_t Base::SetScaleBType(TPosition pos, CubeFormat type, bool isTrans)
{
    return SetScale(bType_, pos, type, isTrans);
}

int32_t Base::SetDequantType(DequantType dequantType) { return deqType = dequantType, 0; }
int32_t Base::SetSparse(bool isSparseIn) { return isSparse_ = isSparseIn, 0; }
int32_t Base::SetMadType(MatrixMadType madType) { return madType_ = madType, 0; }
int32_t Base::SetTraverse(MatrixTraverse traverse) { return traverse_ = traverse, 0; }
int32_t Base::EnableBias(bool isBiasIn) { return isBias = isBiasIn, 0; }
int32_t Base::SetBias(bool isBiasIn) { return EnableBias(isBiasIn); }

// A bad shape is kept, so that GetTiling fails too.
int32_t Base::SetShape(int32_t m, int32_t n, int32_t k)
{
    return SetSizes("SetShape", INT32_MIN, {&singleM, &singleN, &singleK}, {m, n, k});
}
int32_t Base::SetOrgShape(int32_t m, int32_t n, int32_t k) { return SetOrgShape(m, n, k, k); }
int32_t Base::SetOrgShape(int32_t m, int32_t n, int32_t ka, int32_t kb)
{
    return SetSizes("SetOrgShape", INT32_MIN, {&orgM, &orgN, &orgKa, &orgKb}, {m, n, ka, kb});
}

int32_t Base::SetALayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
{
    return SetSizes("SetALayout", 1, {&aLayoutInfoB, &aLayoutInfoS, &aLayoutInfoN, &aLayoutInfoG, &aLayoutInfoD},
                    {b, s, n, g, d});
}

int32_t Base::SetBLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
{
    return SetSizes("SetBLayout", 1, {&bLayoutInfoB, &bLayoutInfoS, &bLayoutInfoN, &bLayoutInfoG, &bLayoutInfoD},
                    {b, s, n, g, d});
}

int32_t Base::SetCLayout(int32_t b, int32_t s, int32_t n, int32_t g, int32_t d)
{
    return SetSizes("SetCLayout", 1, {&cLayoutInfoB, &cLayoutInfoS1, &cLayoutInfoN, &cLayoutInfoG, &cLayoutInfoS2},
                    {b, s, n, g, d});
}

int32_t Base::SetBatchInfoForNormal(int32_t batchA, int32_t batchB, int32_t m, int32_t n, int32_t k)
{
    const int32_t most = std::max(batchA, batchB);
    if (std::min({batchA, batchB, m, n, k}) < 1 || most % batchA || most % batchB) {
        return Refuse(
            opsim::Format("SetBatchInfoForNormal got (%d, %d, %d, %d, %d), but all must be above 0, and one "
                          "number of batches a multiple of the other",
                          batchA, batchB, m, n, k));
    }
    isBMNKBmm = true;
    SetALayout(batchA, m, 1, 1, k);
    SetBLayout(batchB, n, 1, 1, k);
    SetCLayout(most, m, 1, 1, n);
    return SetBatchNum(most);
}

int32_t Base::SetBatchNum(int32_t batch) { return SetSizes("SetBatchNum", 1, {&batchNum}, {batch}); }

int32_t Base::SetFixSplit(int32_t m, int32_t n, int32_t k)
{
    for (const int32_t size : {m, n}) {
        if (size != -1 && (size <= 0 || size % C0_SIZE)) {
            return Refuse(opsim::Format("SetFixSplit got %d, but baseM and baseN are -1 or multiples of 16", size));
        }
    }
    return SetSizes("SetFixSplit", -1, {&baseM, &baseN, &baseK}, {m, n, k});
}

int32_t Base::SetSplitRange(int32_t maxM, int32_t maxN, int32_t maxK, int32_t minM, int32_t minN, int32_t minK)
{
    return adjust_ = {maxM, maxN, maxK, minM, minN, minK}, 0;
}

int32_t Base::SetBufferSpace(int32_t l1Size, int32_t l0CSize, int32_t ubSize, int32_t btSize)
{
    const auto within = [](int32_t bytes, int32_t all) { return bytes == -1 ? all : std::min(bytes, all); };
    return SetSizes("SetBufferSpace", 0,
                    {&bufferPool_.l1Size, &bufferPool_.l0CSize, &bufferPool_.ubSize, &bufferPool_.btSize},
                    {within(l1Size, oriBufferPool_.l1Size), within(l0CSize, oriBufferPool_.l0CSize),
                     within(ubSize, oriBufferPool_.ubSize), within(btSize, oriBufferPool_.btSize)});
}

int32_t Base::SetDoubleBuffer(bool a, bool b, bool c, bool bias, bool transND2NZ, bool transNZ2ND)
{
    aType_.isDB = a;
    bType_.isDB = b;
    cType_.isDB = c;
    biasType_.isDB = bias;
    transND2NZ_ = transND2NZ;
    transNZ2ND_ = transNZ2ND;
    return 0;
}

void Base::SetMatmulConfigParams(int32_t type, bool cachesUb, ScheduleType schedule, MatrixTraverse traverse,
                                 bool vecND2NZ)
{
    mmConfigType = type;
    enableL1CacheUB = cachesUb;
    scheduleType = schedule;
    traverse_ = traverse == MatrixTraverse::NOSET ? traverse_ : traverse;
    enVecND2NZ = vecND2NZ;
}

void Base::SetMatmulConfigParams(const MatmulConfigParams& params)
{
    SetMatmulConfigParams(params.mmConfigType, params.enableL1CacheUB, params.scheduleType, params.traverse,
                          params.enVecND2NZ);
}

int64_t Base::Search(bool splitsOverCores)
{
    found_ = {};
    try {
        const opsim::FoundTiling found = opsim::SearchTiling(*this, splitsOverCores);
        found_ = found.tiling;
        coresAlongM_ = found.coresAlongM;
        coresAlongN_ = found.coresAlongN;
    } catch (const opsim::Failure& failure) {
        return Refuse(failure.what());
    }
    opsim::PutTiling(tiling_, found_);
    if (opsim::LogsAt(opsim::LogLevel::Info)) {
        for (const optiling::TilingDef::Field& field : tiling_.GetFieldInfo()) {
            opsim::Log(opsim::LogLevel::Info, __FILE__, __LINE__, "MatmulTiling", "%s = %d", field.name,
                       reinterpret_cast<const int32_t*>(&found_)[field.offset / sizeof(int32_t)]);
        }
    }
    return 0;
}

template <typename Tiling>
int64_t Base::Deliver(Tiling& tiling)
{
    const int64_t status = Compute();
    if (status == 0) {
        opsim::PutTiling(tiling, found_);
    }
    return status;
}

#define OPSIM_TILING_CLASS(Class, splitsOverCores)                                      \
    int64_t Class::Compute() { return Search(splitsOverCores); }                        \
    int64_t Class::GetTiling(optiling::TCubeTiling& tiling) { return Deliver(tiling); } \
    int64_t Class::GetTiling(AscendC::tiling::TCubeTiling& tiling) { return Deliver(tiling); }
OPSIM_TILING_CLASS(MatmulApiTiling, false)
OPSIM_TILING_CLASS(MultiCoreMatmulTiling, true)
OPSIM_TILING_CLASS(BatchMatmulTiling, false)

int32_t MultiCoreMatmulTiling::SetDim(int32_t dim) { return SetSizes("SetDim", 1, {&blockDim}, {dim}); }

int32_t MultiCoreMatmulTiling::SetSingleShape(int32_t m, int32_t n, int32_t k)
{
    return SetSizes("SetSingleShape", INT32_MIN, {&singleCoreM, &singleCoreN, &singleCoreK}, {m, n, k});
}

int32_t MultiCoreMatmulTiling::SetSingleRange(int32_t maxM, int32_t maxN, int32_t maxK, int32_t minM, int32_t minN,
                                              int32_t minK)
{
    return SetSizes("SetSingleRange", -1,
                    {&maxSingleM, &maxSingleN, &maxSingleK, &minSingleM, &minSingleN, &minSingleK},
                    {maxM, maxN, maxK, minM, minN, minK});
}

int32_t MultiCoreMatmulTiling::SetAlignSplit(int32_t m, int32_t n, int32_t k)
{
    return SetSizes("SetAlignSplit", -1, {&alignSingleM, &alignSingleN, &alignSingleK}, {m, n, k});
}

int32_t MultiCoreMatmulTiling::GetSingleShape(int32_t& shapeM, int32_t& shapeN, int32_t& shapeK)
{
    shapeM = found_.singleCoreM;
    shapeN = found_.singleCoreN;
    shapeK = found_.singleCoreK;
    return found_.usedCoreNum ? 0 : RefuseBefore("GetSingleShape");
}

int32_t MultiCoreMatmulTiling::GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim)
{
    dim = found_.usedCoreNum;
    mDim = coresAlongM_;
    nDim = coresAlongN_;
    return dim ? 0 : RefuseBefore("GetCoreNum");
}

int32_t BatchMatmulTiling::GetCoreNum(int32_t& dim, int32_t& mDim, int32_t& nDim, int32_t& batchCoreM,
                                      int32_t& batchCoreN)
{
    dim = mDim = nDim = batchCoreM = batchCoreN = found_.usedCoreNum;
    return dim ? 0 : RefuseBefore("GetCoreNum");
}

}  // namespace matmul_tiling

#define OPSIM_TMP_BUF_SIZE(Name)                                                                             \
    int32_t Name(optiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize)                \
    {                                                                                                        \
        return bufSize = {tiling.get_shareUbSize(), tiling.get_shareL1Size(), tiling.get_shareL0CSize()}, 0; \
    }                                                                                                        \
    int32_t Name##V2(AscendC::tiling::TCubeTiling& tiling, matmul_tiling::SysTilingTempBufSize& bufSize)     \
    {                                                                                                        \
        return bufSize = {tiling.shareUbSize, tiling.shareL1Size, tiling.shareL0CSize}, 0;                   \
    }
OPSIM_TMP_BUF_SIZE(MatmulGetTmpBufSize)
OPSIM_TMP_BUF_SIZE(MultiCoreMatmulGetTmpBufSize)
OPSIM_TMP_BUF_SIZE(BatchMatmulGetTmpBufSize)
