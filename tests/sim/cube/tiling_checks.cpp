// Matmul objects that are only initialised, each with the tiling that the test gives it, and constant tilings.
#define ASCENDC_CUBE_ONLY
#include "lib/matmul_intf.h"
// Kernels share headers with their tiling.
#include "tiling/tiling_api.h"

static_assert(static_cast<int>(matmul_tiling::DataType::DT_BF16) == 27);

using namespace AscendC;

template <typename T, bool transposed = false, CubeFormat format = CubeFormat::ND, LayoutMode layout = LayoutMode::NONE,
          bool shared = false>
using In = MatmulType<TPosition::GM, format, T, transposed, layout, shared>;
using Half = In<half>;

template <const auto& config, class A = Half, class B = A,
          template <const auto&, typename...> class Policy = Impl::Detail::MatmulPolicy>
__aicore__ void Start(const TCubeTiling* tiling)
{
    using Sums = In<typename GetMmDstType<typename A::T>::Type, false, CubeFormat::ND, A::layout>;
    TPipe pipe;
    MatmulImpl<A, B, Sums, In<typename Sums::T>, config, MatmulCallBackFunc<>, Policy> mm;
    mm.Init(tiling, &pipe);  // blamed: matmul-tiling-invalid // blamed: matmul-tiling-irregular
}

constexpr MatmulFuncParams kOuterOverM = {
    false, false, false, false, 0, IterateOrder::ORDER_M, ScheduleType::OUTER_PRODUCT};
constexpr MatmulConfig kOuter = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(kOuterOverM);
constexpr MatmulConfig kSpecial = GetSpecialMDLConfig(), kPreload = GetMDLConfig(false, false, 2);
constexpr MatmulConfig kLongRows = GetNormalConfig(true), kBasic = GetBasicConfig(64, 64, 64);
constexpr MatmulConfig kSharedL0 = [] {
    MatmulConfig config = CFG_NORM;
    config.isA2B2Shared = true;
    return config;
}();

// In the order of OBJECTS in the test.
extern "C" __global__ __aicore__ void Initialise(GM_ADDR tiling, uint64_t object)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    GET_TILING_DATA_WITH_STRUCT(TCubeTiling, data, tiling);
    switch (object) {
        case 0: return Start<CFG_NORM>(&data);
        case 1: return Start<CFG_MDL>(&data);
        case 2: return Start<kSpecial>(&data);
        case 3: return Start<kPreload>(&data);
        case 4: return Start<kOuter>(&data);
        case 5: return Start<kLongRows>(&data);
        case 6: return Start<kBasic>(&data);
        case 7: return Start<kSharedL0>(&data);
        case 8: return Start<CFG_MDL, Half, Half, Impl::Detail::NBuffer33MatmulPolicy>(&data);
        case 9: return Start<CFG_NORM, In<int8_t>, In<int8_t, true>>(&data);
        case 10: return Start<CFG_NORM, In<half, false, CubeFormat::NZ>>(&data);
        case 11: return Start<CFG_NORM, In<half, false, CubeFormat::VECTOR>, Half>(&data);
        case 12: return Start<CFG_NORM, In<half, false, CubeFormat::ND, LayoutMode::BSNGD>>(&data);
        case 13: return Start<CFG_IBSHARE_NORM, Half, In<half, false, CubeFormat::ND, LayoutMode::NONE, true>>(&data);
    }
}

constexpr MatmulConfig Shaped(MatmulShapeParams shape)
{
    return GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulBiasParams{false}, shape, MatmulQuantParams{},
                                                     MatmulBatchParams{});
}

constexpr MatmulApiStaticTiling Constants(const MatmulConfig& config, int32_t l1Size = 512 * 1024)
{
    return GetMatmulApiTiling<Half, Half, In<float>, In<float>>(config, l1Size);
}

extern "C" __global__ __aicore__ void Publish(GM_ADDR out)
{
    KERNEL_TASK_TYPE_DEFAULT(KERNEL_TYPE_AIC_ONLY);
    constexpr MatmulApiStaticTiling kAll[] = {
        Constants(Shaped({1024, 2048, 4096, 128, 256, 64})),
        Constants(Shaped({1024, 2048, 4096, 128, 256, 64}), 100 * 1024),
        Constants(Shaped({256, 128, 128, 256, 128, 128})),
        Constants(MM_CFG_BB),
    };
    static_assert(CFG_NORM.enUnitFlag && !CFG_MDL.enUnitFlag && CFG_IBSHARE_NORM.doIBShareNorm &&
                  MM_CFG_BB.basicK == 128);
    static_assert(CFG_NORM.batchMode == BatchMode::BATCH_LESS_THAN_L1 && CFG_MDL.batchMode == BatchMode::NONE);
    static_assert(CFG_MDL.iterateMode == IterateMode::ITERATE_MODE_DEFAULT &&
                  CFG_MDL.bmmOutMode == BatchOutMode::SINGLE_BATCH);
    static_assert(CFG_MDL.decompMode == DecompressionMode::DECOMP_NONE &&
                  CFG_MDL.sharedCO1BufferSize == SHARED_CO1_BUFFER_SIZE);
    static_assert(sizeof(TCubeTiling) == 200 && sizeof(MatrixOffset) == 20);
    GlobalTensor<int32_t> numbers;
    numbers.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(out));
    uint32_t place = 0;
    for (const MatmulApiStaticTiling& t : kAll) {
        for (const int32_t number :
             {t.singleCoreK, t.baseM, t.dbL0A, t.stepN, t.stepKa, t.stepKb, t.depthA1, t.depthB1, t.isBias}) {
            numbers.SetValue(place++, number);
        }
    }
    for (const int64_t number :
         {int64_t{CeilDiv(65536 + 33, 16)}, int64_t{CeilAlign(uint8_t{33}, 16)}, CeilAlign(1L << 33, 3L) >> 32,
          CeilAlignT(7L, 4L), Align(9L, 4L), Ceil(1L << 34, 1L << 32), CeilT(9L, 4L), CeilNoLog(9L, 0L),
          int64_t{GetSpecialBasicConfig(16, 32, 16, 64, 64, 64, 1, 1).baseMN},
          int64_t{GetIBShareNormConfig().enUnitFlag}}) {
        numbers.SetValue(place++, number);
    }
    DataCacheCleanAndInvalid<int32_t, CacheLine::ENTIRE_DATA_CACHE>(numbers);
}
