// Each kernel makes one move, with the parameters in `p`, and shows the bytes of the memory that it went to.
#include "global_tensor.h"
#include "kernel_operator.h"

using namespace AscendC;

namespace {

constexpr uint32_t kL1Bytes = 32768;
constexpr uint16_t kL0Rows = 768;  // of 32 bytes

// As in test_moves.py.
enum Form { kFractals, kFromGlobal, kSquares, kWindows, kFill, kBlocks, kNdToNz };
enum Way { kByApi, kByIntrinsic, kByRegisters };

struct Call {
    int32_t form, way, bits, isRight, p[24];
};

template <typename T>
LocalTensor<T> At(TPosition position, uint32_t address = 0)
{
    return {position, address, 0};
}

template <typename T>
auto Raw(const LocalTensor<T>& tensor)
{
    return reinterpret_cast<std::conditional_t<std::is_same_v<T, int4b_t>, void, T>*>(tensor.GetPhyAddr());
}

template <typename T>
T OfBits(int32_t bits)
{
    T value;
    __builtin_memcpy(static_cast<void*>(&value), &bits, sizeof(T));
    return value;
}

void Settle() { PipeBarrier<PIPE_ALL>(); }

// Becomes whichever integer a parameter is.
struct Number {
    template <typename T>
    operator T() const
    {
        return static_cast<T>(value);
    }
    int32_t value;
};
#define P(index) (Number{call.p[index]})

uint64_t Packed(const int32_t* fields, int count, int bits)
{
    return count == 0 ? 0 : fields[0] | Packed(fields + 1, count - 1, bits) << bits;
}

template <typename T>
void FillWith(const LocalTensor<T>& dst, const Call& call)
{
    const T value = OfBits<T>(call.p[3]);
    const uint64_t config = Packed(call.p, 3, 16);
    const auto position = static_cast<TPosition>(dst.GetPosition());
    if (call.way == kByApi) {
        InitConstValue(dst, InitConstValueParams<T>(P(0), P(1), P(2), value));
    } else if constexpr (std::is_same_v<T, bfloat16_t>) {
        position == TPosition::A1   ? create_cbuf_matrix_bf16(Raw(dst), config, value)
        : position == TPosition::A2 ? create_ca_matrix_bf16(Raw(dst), config, value)
                                    : create_cb_matrix_bf16(Raw(dst), config, value);
    } else {
        position == TPosition::A1   ? create_cbuf_matrix(Raw(dst), config, value)
        : position == TPosition::A2 ? create_ca_matrix(Raw(dst), config, value)
                                    : create_cb_matrix(Raw(dst), config, value);
    }
}

template <typename T>
void LoadFromGlobal(const LocalTensor<T>& dst, GM_ADDR x, const Call& call)
{
    const auto position = static_cast<TPosition>(dst.GetPosition());
    const addr_cal_mode_t mode = call.p[5] != 0 ? dec : inc;
    if (call.way == kByApi) {
        return LoadData(dst, Global<T>(x), LoadData2DParams(P(0), P(1), P(2), 0, P(3), P(4), P(5)));
    }
    position == TPosition::A1   ? load_gm_to_cbuf(Raw(dst), x, P(0), P(1), P(2), P(3), 0, mode)
    : position == TPosition::A2 ? load_gm_to_ca(Raw(dst), x, P(0), P(1), P(2), P(3), 0, mode)
                                : load_gm_to_cb(Raw(dst), x, P(0), P(1), P(2), P(3), 0, mode);
}

// p: the extents and starts, the filter, channelSize, enTranspose, width, height, the pads, the value, the repeats.
template <typename T>
void LoadWindows(const LocalTensor<T>& dst, const LocalTensor<T>& src, const Call& call)
{
    const uint8_t pads[] = {P(14), P(15), P(16), P(17)};
    if (call.way == kByIntrinsic) {
        const uint64_t map = Packed(call.p + 12, 2, 16) | Packed(call.p + 14, 4, 8) << 32;
        call.isRight ? set_fmatrix_b(map) : set_fmatrix(map);
        set_padding(call.p[18]);
        set_l3d_rpt(call.p[19] | Packed(call.p + 20, 2, 8) << 16);
        set_l1_3d_size(P(22));
#define OPERANDS                                                                                                       \
    Raw(dst), Raw(src), P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7), P(8), P(9), false, false, P(11), call.isRight, \
        P(10)
        return call.isRight    ? img2colv2_cbuf_to_cb(OPERANDS)
               : call.bits > 4 ? img2colv2_cbuf_to_ca(OPERANDS)
                               : img2colv2_cbuf_to_ca_s4(OPERANDS);
#undef OPERANDS
    }
    SetLoadDataRepeat(LoadDataRepeatParam(P(19), P(20), P(21)));
    SetLoadDataBoundary(P(22));
    if (call.way == kByApi) {
        return LoadData(dst, src,
                        LoadData3DParamsV2<T>(pads, P(13), P(12), P(10), P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7),
                                              P(8), P(9), P(11), false, OfBits<T>(call.p[18])));
    }
    SetFmatrix(P(13), P(12), pads, FmatrixMode::FMATRIX_LEFT);
    SetLoadDataPaddingValue(call.p[18]);
    LoadData(dst, src,
             LoadData3DParamsV2Pro(P(10), P(11), false, false, false, false, Packed(call.p, 4, 16),
                                   Packed(call.p + 4, 6, 8)));
}

template <typename T>
void LoadL0(GM_ADDR x, const Call& call)
{
    const LocalTensor<T> src = At<T>(TPosition::A1);
    const LocalTensor<T> dst = At<T>(call.isRight ? TPosition::B2 : TPosition::A2);
    const bool isNarrow = call.bits == 4;
    if (call.form == kFromGlobal) {
        LoadFromGlobal(dst, x, call);
    } else if (call.form == kWindows) {
        LoadWindows(dst, src, call);
    } else if (call.form == kFractals && call.way == kByApi) {
        LoadData(dst, src, LoadData2DParams(P(0), P(1), P(2), 0, P(3), P(4), P(5)));
    } else if (call.form == kFractals) {
#define OPERANDS Raw(dst), Raw(src), P(0), P(1), P(2), P(3), 0, P(4), call.p[5] != 0 ? dec : inc
        call.isRight ? (isNarrow ? load_cbuf_to_cb_s4(OPERANDS) : load_cbuf_to_cb(OPERANDS))
                     : (isNarrow ? load_cbuf_to_ca_s4(OPERANDS) : load_cbuf_to_ca(OPERANDS));
#undef OPERANDS
    } else if (call.way == kByApi) {
        LoadDataWithTranspose(dst, src, LoadData2dTransposeParams(P(0), P(1), P(2), P(3), P(4), P(5)));
    } else {
#define OPERANDS Raw(dst), Raw(src), P(0), P(1), P(2), P(3), P(5), P(4)
        !call.isRight ? load_cbuf_to_ca_transpose(OPERANDS)
        : isNarrow    ? load_cbuf_to_cb_transpose_s4(OPERANDS)
                      : load_cbuf_to_cb_transpose(OPERANDS);
#undef OPERANDS
    }
}

void FillEither(TPosition position, const Call& call)
{
    call.bits == 16 ? FillWith(At<bfloat16_t>(position), call) : FillWith(At<float>(position), call);
}

template <typename T>
void CopyMatrices(GM_ADDR x, const Call& call)
{
    const LocalTensor<T> dst = At<T>(TPosition::A1);
    if (call.way == kByApi) {
        return DataCopy(dst, Global<T>(x), Nd2NzParams(P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7)));
    }
    (call.bits <= 8 ? copy_gm_to_cbuf_multi_nd2nz_b8
     : call.bits == 16
         ? copy_gm_to_cbuf_multi_nd2nz_b16
         : copy_gm_to_cbuf_multi_nd2nz_b32s)(Raw(dst), x, 0, P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7));
}

// An Mmad of the L0A and the L0B as int8_t.
void Multiply(uint16_t m, uint16_t n, uint16_t k)
{
    Settle();
    Mmad(At<int32_t>(TPosition::CO1), At<int8_t>(TPosition::A2), At<int8_t>(TPosition::B2), {m, n, k, 0, false, true});
    Settle();
}

void MarkL1()
{
    Fill(At<uint16_t>(TPosition::A1), {1, kL1Bytes / 32, 0, 0x5A5A});
    Settle();
}

}  // namespace

// Blocks of the L1 from `holeStart` to `holeEnd` are never written. The L0 is shown by a product with the identity:
// whole or, if `bytes` is not 0, only as many of one row of the L0A.
extern "C" __global__ __cube__ void into_l0(GM_ADDR x, GM_ADDR identity, GM_ADDR y, GM_ADDR settings,
                                            uint64_t holeStart, uint64_t holeEnd, uint64_t row, uint64_t bytes)
{
    const Call call = *reinterpret_cast<Call*>(settings);
    const TPosition position = call.isRight ? TPosition::B2 : TPosition::A2;
    DataCopy(At<uint8_t>(TPosition::A1), Global<uint8_t>(x), holeStart * 32);
    DataCopy(At<uint8_t>(TPosition::A1, holeEnd * 32), Global<uint8_t>(x + holeEnd * 32), kL1Bytes - holeEnd * 32);
    LoadData(At<int8_t>(call.isRight ? TPosition::A2 : TPosition::B2), Global<int8_t>(identity),
             {0, 2, 1, 0, 0, false, 0});
    Fill(At<uint16_t>(position), {1, kL0Rows / 16, 0, 0x5A5A});
    Settle();
    call.form == kFill ? FillEither(position, call)
    : call.bits == 4   ? LoadL0<int4b_t>(x, call)
    : call.bits == 8   ? LoadL0<int8_t>(x, call)
    : call.bits == 16  ? LoadL0<half>(x, call)
                       : LoadL0<float>(x, call);
    const uint16_t m = call.isRight ? 32 : kL0Rows;
    const uint16_t n = call.isRight ? kL0Rows : 32;
    Multiply(m, n, bytes == 0 ? 32 : bytes);
    Fixpipe(Global<int32_t>(y), At<int32_t>(TPosition::CO1)[row * 16],
            FixpipeParamsV220(n, bytes == 0 ? m : 1, m, n, false));
}

extern "C" __global__ __cube__ void into_l1(GM_ADDR x, GM_ADDR y, GM_ADDR settings, uint64_t offset)
{
    const Call call = *reinterpret_cast<Call*>(settings);
    const LocalTensor<float> l1 = At<float>(TPosition::A1);
    x += offset;
    MarkL1();
    if (call.form == kFill) {
        FillEither(TPosition::A1, call);
    } else if (call.form == kFromGlobal) {
        LoadFromGlobal(l1, x, call);
    } else if (call.form == kNdToNz) {
        call.bits == 4    ? CopyMatrices<int4b_t>(x, call)
        : call.bits == 8  ? CopyMatrices<int8_t>(x, call)
        : call.bits == 16 ? CopyMatrices<half>(x, call)
        : call.bits == 32 ? CopyMatrices<float>(x, call)
                          : CopyMatrices<int64_t>(x, call);
    } else if (call.way == kByApi) {
        DataCopy(l1, Global<float>(x), {P(0), P(1), P(2), P(3)},
                 {BlockMode::BLOCK_MODE_MATRIX, DeqScale::DEQ_NONE, 0, 0, false, pad_t::PAD_NONE, 0});
    } else {
        copy_gm_to_cbuf(Raw(l1), x, 0, P(0), P(1), P(2), P(3), P(4));
    }
    Settle();
    DataCopy(Global<float>(y), l1, kL1Bytes / 4);
}

extern "C" __global__ __cube__ void out_of_l1(GM_ADDR x, GM_ADDR y, GM_ADDR settings)
{
    const Call call = *reinterpret_cast<Call*>(settings);
    const LocalTensor<uint8_t> l1 = At<uint8_t>(TPosition::B1);
    DataCopy(l1, Global<uint8_t>(x), kL1Bytes);
    Settle();
    call.way == kByApi ? DataCopy(Global<uint8_t>(y), l1, DataCopyParams(P(0), P(1), P(2), P(3)))
                       : copy_cbuf_to_gm(y, Raw(l1), 0, P(0), P(1), P(2), P(3));
}

// The table first holds the start of x as floats. It is shown as the bias of a product of zeros.
extern "C" __global__ __cube__ void into_bias_table(GM_ADDR x, GM_ADDR y, GM_ADDR settings)
{
    const Call call = *reinterpret_cast<Call*>(settings);
    const LocalTensor<float> table = At<float>(TPosition::C2);
    DataCopy(At<float>(TPosition::C1), Global<float>(x), 1024);
    Fill(At<half>(TPosition::A2), {1, 1, 0, 0});
    Fill(At<half>(TPosition::B2), {1, 16, 0, 0});
    Settle();
    DataCopy(table, At<float>(TPosition::C1), 256);
    Settle();
    const DataCopyParams params(P(0), P(1), P(2), P(3));
    call.way != kByApi ? copy_cbuf_to_bt(table.GetPhyAddr(), Raw(At<half>(TPosition::C1, 1024)), call.bits == 16, P(0),
                                         P(1), P(2), P(3))
    : call.bits == 16  ? DataCopy(table, At<half>(TPosition::C1, 1024), params)
                       : DataCopy(table, At<float>(TPosition::C1, 1024), params);
    Settle();
    Mmad(At<float>(TPosition::CO1), At<half>(TPosition::A2), At<half>(TPosition::B2), table,
         {16, 256, 16, 0, true, false});
    Settle();
    Fixpipe(Global<float>(y), At<float>(TPosition::CO1), FixpipeParamsV220(256, 1, 16, 256, false));
}

// Likewise. The buffer is shown as the scales of a product of ones.
extern "C" __global__ __cube__ void into_fixpipe_buffer(GM_ADDR x, GM_ADDR y, GM_ADDR settings)
{
    const Call call = *reinterpret_cast<Call*>(settings);
    const LocalTensor<uint64_t> scales = At<uint64_t>(TPosition::C2PIPE2GM);
    const LocalTensor<uint64_t> l1 = At<uint64_t>(TPosition::C1);
    DataCopy(l1, Global<uint64_t>(x), 512);
    Fill(At<uint16_t>(TPosition::A2), {1, 1, 0, 1});
    Fill(At<uint16_t>(TPosition::B2), {1, 8, 0, 1});
    Settle();
    DataCopy(scales, l1, 128);
    Multiply(16, 128, 1);
    call.way == kByApi ? DataCopy(scales, l1[128], DataCopyParams(P(0), P(1), P(2), P(3)))
                       : copy_cbuf_to_fbuf(Raw(scales), Raw(l1[128]), P(0), P(1), P(2), P(3));
    Settle();
    SetFixPipeConfig(scales);
    DataCopy(Global<half>(y), At<int32_t>(TPosition::CO1),
             DataCopyCO12DstParams(128, 1, 1, 16, VDEQF16, 0, false, false));
}

// x holds two fractals of A, three of B, and three of the index. The last two of each are for 32 columns.
extern "C" __global__ __cube__ void sparse(GM_ADDR x, GM_ADDR y)
{
    DataCopy(At<uint8_t>(TPosition::B1), Global<uint8_t>(x), 5 * 512 + 3 * 128);
    Settle();
    LoadData(At<int8_t>(TPosition::A2), At<int8_t>(TPosition::A1), LoadData2dParams(0, 2, 1, 0, 0, false, 0));
    LoadDataWithSparse(At<int8_t>(TPosition::B2, 1024), At<int8_t>(TPosition::B1, 1024),
                       At<uint8_t>(TPosition::B1, 2560), {1, 2, 7, 0, 7, true, 0});
    Settle();
    MmadWithSparse(At<int32_t>(TPosition::CO1), At<int8_t>(TPosition::A2), At<int8_t>(TPosition::B2, 1024),
                   {16, 32, 64, 0, false, true});
    Settle();
    Fixpipe(Global<int32_t>(y), At<int32_t>(TPosition::CO1), FixpipeParamsV220(32, 16, 16, 32, false));
}

namespace {

// p: the crop and the pads, the format, the modes of padding, the swaps, one line, and whether colours are converted.
template <typename T>
void LoadImage(GM_ADDR first, GM_ADDR second, const Call& call)
{
    const AippParams<T> steps = {
        AippPaddingParams<T>{P(10), T(1), T(2), T(3), T(4)},
        AippSwapParams{P(12), P(13), P(14)},
        AippSingleLineParams{P(15)},
        AippDataTypeConvParams{100, 120, 140, half(0.5f), half(1.0f), half(-2.0f), half(0.25f), half(0.5f), half(2.0f)},
        AippChannelPaddingParams<T>{P(11), T(9)},
        AippColorSpaceConvParams{P(16), 298, 0, 409, 298, -100, -208, 298, 516, 0, 16, 128, 128, 0, 1, 2}};
    const AippInputFormat format = P(9);
    format == AippInputFormat::YUV420SP_U8
        ? SetAippFunctions(Global<uint8_t>(first), Global<uint8_t>(second), format, steps)
        : SetAippFunctions(Global<uint8_t>(first), format, steps);
    LoadImageToLocal(At<T>(TPosition::A1),
                     LoadImageToLocalParams(P(0), P(1), P(2), P(3), P(4), P(5), P(6), P(7), P(8)));
}

}  // namespace

extern "C" __global__ __cube__ void image(GM_ADDR first, GM_ADDR second, GM_ADDR y, GM_ADDR settings)
{
    const Call call = *reinterpret_cast<Call*>(settings);
    MarkL1();
    call.bits == 8 ? LoadImage<int8_t>(first, second, call) : LoadImage<half>(first, second, call);
    Settle();
    DataCopy(Global<uint8_t>(y), At<uint8_t>(TPosition::A1), kL1Bytes);
}

#include "move_faults.h"
