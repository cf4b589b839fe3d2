// One product and its way out of the L0C, as a table of settings says. A and B arrive in the fractals of the L0.
#include "global_tensor.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

enum Form {
    kPlain,
    kBiasTensor,
    kBiasTable,
    kTwice,
    kTwiceByBias,
    kTwiceByIsBias,
    kSparse,
    kIntrinsic,
    kIntrinsicBias
};
enum Way { kFixpipe, kDataCopy, kBursts, kRawPointers };

// test_mmad.py has the same fields.
struct Settings {
    uint64_t aBytes, bBytes, outBytes, m, n, k, form, kDirectionAlign, hf32, saturates, unitFlag;
    uint64_t resultType, way, isNd, throughL1, nSize, mSize, srcStride, dstStride, quantPre, deqScalar, hasTable, relu;
    uint64_t ndNum, srcNdStride, dstNdStride, channelSplit, atomic;
};

template <typename T>
LocalTensor<T> At(TPosition position, uint32_t address = 0)
{
    return LocalTensor<T>(position, address, 256);
}

template <typename T>
T* Raw(const LocalTensor<T>& tensor)
{
    return reinterpret_cast<T*>(tensor.GetPhyAddr());
}

constexpr FixpipeConfig kOwnNz = {CO2Layout::NZ};

// Places in the L1.
constexpr uint32_t kA = 0, kB = 64 << 10, kExtra = 128 << 10, kScales = 160 << 10, kResults = 192 << 10;
constexpr uint32_t kExtraBytes = 1024, kScaleBytes = 2048;

void Load(const Settings& s, GM_ADDR a, GM_ADDR b, GM_ADDR extra, GM_ADDR scales)
{
    DataCopy(At<int8_t>(TPosition::A1, kA), Global<int8_t>(a), s.aBytes);
    DataCopy(At<int8_t>(TPosition::B1, kB), Global<int8_t>(b), s.bBytes);
    DataCopy(At<int8_t>(TPosition::C1, kExtra), Global<int8_t>(extra), s.form == kSparse ? s.bBytes / 4 : kExtraBytes);
    DataCopy(At<int8_t>(TPosition::C1, kScales), Global<int8_t>(scales), kScaleBytes);
    PipeBarrier<PIPE_ALL>();
    const auto fractals = [](uint64_t bytes) { return LoadData2DParams(0, bytes / 512, 1, 0, 0, false, 0); };
    LoadData(At<int8_t>(TPosition::A2), At<int8_t>(TPosition::A1, kA), fractals(s.aBytes));
    if (s.form == kSparse) {
        LoadDataWithSparse(At<int8_t>(TPosition::B2), At<int8_t>(TPosition::B1, kB), At<uint8_t>(TPosition::B1, kExtra),
                           fractals(s.bBytes));
    } else {
        LoadData(At<int8_t>(TPosition::B2), At<int8_t>(TPosition::B1, kB), fractals(s.bBytes));
        DataCopy(At<float>(TPosition::C2), At<float>(TPosition::C1, kExtra), DataCopyParams(1, kExtraBytes / 64, 0, 0));
    }
    DataCopy(At<uint64_t>(TPosition::C2PIPE2GM), At<uint64_t>(TPosition::C1, kScales),
             DataCopyParams(1, kScaleBytes / 128, 0, 0));
    PipeBarrier<PIPE_ALL>();
}

template <typename Sum, typename T>
void Multiply(const Settings& s)
{
    const auto c = At<Sum>(TPosition::CO1);
    const auto a = At<T>(TPosition::A2), b = At<T>(TPosition::B2);
    const auto bias = At<Sum>(TPosition::C2, 64);
    MmadParams params(s.m, s.n, s.k, s.unitFlag, s.form == kBiasTable, s.form != kBiasTable && s.form != kBiasTensor);
    params.kDirectionAlign = s.kDirectionAlign;
    if (s.form == kPlain || s.form == kBiasTable || (s.form >= kTwice && s.form <= kTwiceByIsBias)) {
        Mmad(c, a, b, params);
        PipeBarrier<PIPE_M>();
    }
    params.cmatrixInitVal = false;
    if (s.form == kTwice) {
        Mmad(c, a, b, params);
    } else if (s.form == kTwiceByIsBias) {
        Mmad(c, a, b, {params.m, params.n, params.k, true, 0, false, false, false});
    }
    if constexpr (std::is_same_v<T, int4b_t>) {
        if (s.form == kIntrinsic) {
            mad_s4(Raw(c), Raw(a), Raw(b), s.m, s.k, s.n, 0, false, false, true);
        }
    } else if (s.form == kBiasTensor || s.form == kTwiceByBias) {
        Mmad(c, a, b, s.form == kBiasTensor ? bias : c, params);
    } else if (s.form == kIntrinsic) {
        mad(Raw(c), Raw(a), Raw(b), s.m, s.k, s.n, 0, s.kDirectionAlign, false, true);
    } else if (s.form == kIntrinsicBias) {
        mad(Raw(c), Raw(a), Raw(b), bias.GetPhyAddr(), s.m, s.k, s.n, 0, s.kDirectionAlign, true, false);
    }
    if constexpr (std::is_same_v<T, int8_t>) {
        if (s.form == kSparse && s.way == kRawPointers) {
            mad_sp(Raw(c), Raw(a), Raw(b), s.m, s.k, s.n, 0, false, true);
        } else if (s.form == kSparse) {
            params.cmatrixInitVal = true;
            MmadWithSparse(c, a, b, params);
        }
    }
}

template <typename T, typename Sum, template <typename> class Tensor>
void Drain(const Settings& s, const Tensor<T>& dst)
{
    const auto c = At<Sum>(TPosition::CO1);
    const auto table = At<uint64_t>(TPosition::C1, kScales);
    const QuantMode_t mode = static_cast<QuantMode_t>(s.quantPre);
    if (s.way == kFixpipe) {
        const FixpipeParamsV220 params(s.nSize, s.mSize, s.srcStride, s.dstStride, s.relu, mode, s.deqScalar, s.ndNum,
                                       s.srcNdStride, s.dstNdStride, s.unitFlag, s.channelSplit);
        if (s.hasTable) {
            s.isNd ? Fixpipe(dst, c, table, params) : Fixpipe<T, Sum, kOwnNz>(dst, c, table, params);
        } else {
            s.isNd ? Fixpipe<T, Sum, CFG_ROW_MAJOR>(dst, c, params) : Fixpipe<T, Sum, CFG_NZ>(dst, c, params);
        }
    } else if (s.way == kBursts) {
        const uint32_t blocks = s.isNd ? 0 : s.mSize * (sizeof(T) == 4 ? 2 : 1);
        FixpipeParams<Sum> params((s.nSize + 15) / 16, s.mSize * 2, (s.srcStride - s.mSize) / 16, s.dstStride - blocks);
        params.quantParams = QuantParams(mode, s.deqScalar);
        params.reluEn = s.relu;
        params.nz2ndParams = Nz2NdParams(s.isNd, s.ndNum, s.srcNdStride, s.dstNdStride, s.nSize);
        s.hasTable ? Fixpipe(dst, c, table, params) : Fixpipe(dst, c, params);
    } else if (s.way == kDataCopy) {
        SetFixPipeConfig(At<uint64_t>(TPosition::C2PIPE2GM));
        SetFixpipePreQuantFlag(s.deqScalar);
        SetFixpipeNz2ndFlag(s.ndNum, s.srcNdStride, s.dstNdStride);
        DataCopy(
            dst, c,
            DataCopyCO12DstParams(s.nSize, s.mSize, s.dstStride, s.srcStride, mode, s.relu, s.channelSplit, s.isNd));
    } else {
        SetFixPipeConfig(LocalTensor<uint64_t>(), At<uint64_t>(TPosition::C2PIPE2GM));
        set_quant_pre(s.deqScalar);
        set_nd_para(s.ndNum | s.srcNdStride << 16 | s.dstNdStride << 32);
        if constexpr (std::is_same_v<Tensor<T>, LocalTensor<T>>) {
            copy_matrix_cc_to_cbuf(Raw(dst), Raw(c), 0, s.nSize, s.mSize, s.dstStride, s.srcStride, 0, mode, s.relu,
                                   false, false);
        } else {
            copy_matrix_cc_to_gm(dst.GetPhyAddr(0), Raw(c), 0, s.nSize, s.mSize, s.dstStride, s.srcStride, 0, mode,
                                 s.relu, s.channelSplit, s.isNd);
        }
    }
}

template <typename T, typename Sum>
void Store(const Settings& s, GM_ADDR out)
{
    if (!s.throughL1) {
        return Drain<T, Sum>(s, Global<T>(out));
    }
    if constexpr (sizeof(T) < 4) {
        const auto staged = At<half>(TPosition::C1, kResults);
        DataCopy(staged, Global<half>(out), s.outBytes / 2);
        PipeBarrier<PIPE_ALL>();
        Drain<T, Sum>(s, At<T>(TPosition::C1, kResults));
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<half>(out), staged, s.outBytes / 2);
    }
}

template <typename Sum, typename T>
void Run(const Settings& s, GM_ADDR out)
{
    s.hf32 % 2 ? SetHF32Mode(HF32Mode::ENABLE) : SetHF32Mode(s.hf32 != 0);
    s.hf32 % 2 ? SetHF32TransMode(s.hf32 == 3)
               : SetHF32TransMode(s.hf32 == 4 ? HF32TransMode::NEAREST_ZERO : HF32TransMode::NEAREST_EVEN);
    s.isNd ? SetMMRowMajor() : SetMMColumnMajor();
    SetMMLayoutTransform(s.isNd);
    AscendCUtils::SetOverflow(!s.saturates);
    Multiply<Sum, T>(s);
    if (s.unitFlag == 0) {
        PipeBarrier<PIPE_ALL>();
    }
    if (s.atomic) {
        SetAtomicAdd<Sum>();
    }
    switch (s.resultType) {
        case 0: Store<Sum, Sum>(s, out); break;
        case 1: Store<half, Sum>(s, out); break;
        case 2: Store<int8_t, Sum>(s, out); break;
        case 3: Store<uint8_t, Sum>(s, out); break;
        default: Store<std::conditional_t<std::is_same_v<Sum, float>, bfloat16_t, half>, Sum>(s, out);
    }
    SetAtomicNone();
    SetHF32Mode(HF32Mode::DISABLE);
}

}  // namespace

#define PRODUCT(name, Sum, T)                                                                                  \
    extern "C" __global__ __cube__ void name(GM_ADDR a, GM_ADDR b, GM_ADDR extra, GM_ADDR scales, GM_ADDR out, \
                                             GM_ADDR settings)                                                 \
    {                                                                                                          \
        const Settings s = *reinterpret_cast<const Settings*>(settings);                                       \
        Load(s, a, b, extra, scales);                                                                          \
        Run<Sum, T>(s, out);                                                                                   \
    }

PRODUCT(of_float16, float, half)
PRODUCT(of_bfloat16, float, bfloat16_t)
PRODUCT(of_float32, float, float)
PRODUCT(of_int8, int32_t, int8_t)
PRODUCT(of_int4, int32_t, int4b_t)
