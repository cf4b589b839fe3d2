// Small kernels that multiply, each with one mistake and, when `k.faulty` is false, without it. The comments are those
// of sanitizer_cases/kernel.h.
#include "kernel_operator.h"

using namespace AscendC;

namespace {

// x and y hold 250 floats, and the workspace 256.
struct Kernel {
    Kernel(GM_ADDR xAddress, GM_ADDR yAddress, GM_ADDR workspace, GM_ADDR tiling) : faulty(*tiling != 0)
    {
        x.SetGlobalBuffer(reinterpret_cast<__gm__ half*>(xAddress));
        y.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(yAddress));
        work.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(workspace));
        Fill(a, 8);
        Fill(b, 8);
    }

    // Leaves the first fractals written, and every pipe idle.
    static void Fill(const LocalTensor<half>& operand, uint16_t fractals, float value = 1)
    {
        InitConstValue(operand, InitConstValueParams<half>(1, fractals, 0, half(value)));
        PipeBarrier<PIPE_ALL>();
    }

    // Loads two fractals, of which only the first `lines` were written. With a transposition those are along k.
    void LoadPartly(const LocalTensor<half>& operand, uint16_t lines, bool transposes)
    {
        DataCopy(l1, x, lines * 16);
        PipeBarrier<PIPE_ALL>();
        LoadData(operand, l1, LoadData2DParams(0, 2, 1, 0, 0, transposes, 0));
        PipeBarrier<PIPE_ALL>();
    }

    // Waits for the cube first.
    void CopyOut(uint16_t m = 8, uint16_t n = 16)
    {
        PipeBarrier<PIPE_ALL>();
        Fixpipe(y, c, FixpipeParamsV220(n, m, 16, n, false));
    }

    void Multiply()
    {
        Mmad(c, a, b, {16, 16, 16, 0, false, true});
        PipeBarrier<PIPE_ALL>();
    }

    template <HardEvent event>
    void Sync()
    {
        SetFlag<event>(EVENT_ID1);
        WaitFlag<event>(EVENT_ID1);
    }

    const bool faulty;
    GlobalTensor<half> x;
    GlobalTensor<float> y, work;
    LocalTensor<half> l1{TPosition::A1, 0, 512}, a{TPosition::A2, 0, 4096}, b{TPosition::B2, 0, 4096};
    LocalTensor<float> c{TPosition::CO1, 0, 4096};
};

MmadParams First(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag = 0) { return {m, n, k, unitFlag, false, true}; }
MmadParams Next(uint16_t m, uint16_t n, uint16_t k, uint8_t unitFlag = 0) { return {m, n, k, unitFlag, false, false}; }

FixpipeParamsV220 Rows(uint8_t unitFlag, QuantMode_t mode = NoQuant, uint64_t scale = 0)
{
    return {16, 8, 16, 16, false, mode, static_cast<int64_t>(scale), 1, 0, 0, unitFlag};
}

constexpr uint64_t kOne = 0x3F800000;

}  // namespace

#define CASE(name)                                                                                    \
    static void name##Body(Kernel& k);                                                                \
    extern "C" __global__ __cube__ void name(GM_ADDR x, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) \
    {                                                                                                 \
        Kernel kernel(x, y, workspace, tiling);                                                       \
        name##Body(kernel);                                                                           \
    }                                                                                                 \
    static void name##Body(Kernel& k)

// clang-format off
CASE(k_rounded_up_in_a)
{
    k.LoadPartly(k.a, 10, true);
    Mmad(k.c, k.a, k.b, First(16, 16, k.faulty ? 11 : 10));  // blamed: fractal-padding
    k.CopyOut();
}

CASE(k_rounded_up_against_zeros)
{
    k.LoadPartly(k.b, 10, true);
    k.Fill(k.a, 1, 0);
    Mmad(k.c, k.a, k.b, First(16, 16, k.faulty ? 16 : 10));  // blamed: fractal-padding
    k.CopyOut();
}

CASE(integers_need_zeros_against_padding)
{
    k.LoadPartly(k.a, 10, true);
    k.Fill(k.b, 1, k.faulty);
    const auto sums = k.c.ReinterpretCast<int32_t>();
    Mmad(sums, k.a.ReinterpretCast<int8_t>(), k.b.ReinterpretCast<int8_t>(), First(16, 16, 32));  // blamed: fractal-padding
    k.CopyOut();
}

CASE(padded_row_of_a_copied_out)
{
    k.LoadPartly(k.a, 5, false);
    Mmad(k.c, k.a, k.b, First(16, 16, 16));  // blamed: fractal-padding
    k.CopyOut(k.faulty ? 6 : 5);
}

CASE(padded_column_of_b_copied_out)
{
    k.LoadPartly(k.b, 5, false);
    Mmad(k.c, k.a, k.b, First(16, 16, 16));  // blamed: fractal-padding
    PipeBarrier<PIPE_M>();
    Mmad(k.c, k.a, k.b[512], Next(16, 16, 16));
    k.CopyOut(8, k.faulty ? 6 : 5);
}

CASE(row_beyond_m_copied_out)
{
    Mmad(k.c, k.a, k.b, First(5, 16, 16));  // blamed: fractal-padding
    k.CopyOut(k.faulty ? 6 : 5);
}

CASE(columns_beyond_n_not_zeroed)
{
    k.Fill(k.b, 1, k.faulty);
    Mmad(k.c, k.a, k.b, First(16, 5, 16));  // blamed: fractal-padding
    k.CopyOut();
}

CASE(padding_through_the_l1)
{
    Mmad(k.c, k.a, k.b, First(16, 5, 16));
    PipeBarrier<PIPE_ALL>();
    Fixpipe<half, float, CFG_NZ>(k.l1, k.c, {16, 16, 16, 16, false, F322F16, 0, 1, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    LoadData(k.a, k.l1, LoadData2DParams(0, 1, 1, 0, 0, false, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(k.c, k.a, k.b, First(16, 16, k.faulty ? 6 : 5));  // blamed: fractal-padding
    k.CopyOut();
}

CASE(vector_longer_than_loaded)
{
    const uint16_t length = k.faulty ? 257 : 256;
    k.Fill(k.b, 17);
    Mmad(k.c, k.a[7 * 256], k.b, First(1, 16, length));  // other
    PipeBarrier<PIPE_ALL>();
    Fixpipe(k.y, k.c, FixpipeParamsV220(16, 1, 16, 16, false));  // blamed: uninitialized-store
}

CASE(bias_never_loaded)
{
    Mmad(k.c, k.a, k.b, {16, 16, 16, 0, true, !k.faulty});  // other
    PipeBarrier<PIPE_ALL>();
    Fixpipe(k.y, k.c, Rows(0));  // blamed: uninitialized-store
}

CASE(scales_never_loaded)
{
    GlobalTensor<int8_t> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ int8_t*>(k.y.GetPhyAddr(0)));
    InitConstValue(k.l1, InitConstValueParams<half>(1, k.faulty ? 3 : 4, 0, half(1)));
    k.Multiply();
    Fixpipe(out, k.c, k.l1.ReinterpretCast<uint64_t>(), Rows(0, VQF322B8_PRE));  // blamed: uninitialized-store, other
}

CASE(first_product_accumulates)
{
    Mmad(k.c, k.a, k.b, {16, 16, 16, 0, false, !k.faulty});  // blamed: uninitialized-accumulator
    k.CopyOut();
}

CASE(bias_with_zero_start)
{
    const LocalTensor<float> bias(TPosition::C2, 0, 16);
    DataCopy(k.l1, k.x, 32);
    PipeBarrier<PIPE_ALL>();
    DataCopy(bias, k.l1.ReinterpretCast<float>(), DataCopyParams(1, 1, 0, 0));
    PipeBarrier<PIPE_ALL>();
    Mmad(k.c, k.a, k.b, bias, {16, 16, 16, 0, false, k.faulty});  // blamed: bias-ignored
}

CASE(hf32_not_turned_off)
{
    SetHF32Mode(HF32Mode::ENABLE);  // blamed: reduced-precision-left-on
    k.Multiply();
    if (!k.faulty) {
        SetHF32Mode(HF32Mode::DISABLE);
    }
}

CASE(factors_exchanged)
{
    Mmad(k.c, k.faulty ? k.b : k.a, k.faulty ? k.a : k.b, First(16, 16, 16));  // blamed: wrong-memory
}

CASE(sums_between_fractals)
{
    Mmad(k.c[k.faulty ? 128 : 256], k.a, k.b, First(16, 16, 16));  // blamed: misaligned-address
}

CASE(weights_without_index)
{
    const auto weights = k.b.ReinterpretCast<int8_t>();
    InitConstValue(k.l1, InitConstValueParams<half>(1, 16, 0, half(0)));
    PipeBarrier<PIPE_ALL>();
    if (!k.faulty) {
        LoadDataWithSparse(weights, k.l1.ReinterpretCast<int8_t>(), k.l1.ReinterpretCast<uint8_t>(), {0, 1, 0, 0, 0, false, 0});
    }
    PipeBarrier<PIPE_ALL>();
    MmadWithSparse(k.c.ReinterpretCast<int32_t>(), k.a.ReinterpretCast<int8_t>(), weights, First(16, 16, 64));  // blamed: sparse-index
}

CASE(index_of_three)
{
    const auto weights = k.b.ReinterpretCast<int8_t>();
    InitConstValue(k.l1, InitConstValueParams<half>(1, 16, 0, half(k.faulty ? 1 : 2)));  // 0x3C00 or 0x4000
    PipeBarrier<PIPE_ALL>();
    LoadDataWithSparse(weights, k.l1.ReinterpretCast<int8_t>(), k.l1.ReinterpretCast<uint8_t>(), {0, 1, 0, 0, 0, false, 0});
    PipeBarrier<PIPE_ALL>();
    MmadWithSparse(k.c.ReinterpretCast<int32_t>(), k.a.ReinterpretCast<int8_t>(), weights, First(16, 16, 64));  // blamed: sparse-index
}

CASE(small_products_without_barrier)
{
    const uint16_t m = k.faulty ? 48 : 32, n = k.faulty ? 48 : 80;
    Mmad(k.c, k.a, k.b, First(m, n, 16));  // other
    Mmad(k.c, k.a, k.b, Next(m, n, 16));   // blamed: same-pipe-race
}

CASE(copied_out_without_event)
{
    Mmad(k.c, k.a, k.b, First(64, 64, 16));  // other
    if (!k.faulty) {
        k.Sync<HardEvent::M_FIX>();
    }
    Fixpipe(k.y, k.c, Rows(0));  // blamed: pipe-race
}

CASE(unit_flag_on_one_side)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, 3));      // other
    Fixpipe(k.y, k.c, Rows(k.faulty ? 0 : 3));  // blamed: pipe-race
}

CASE(next_tile_without_unit_flag)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, 3));
    Fixpipe(k.y, k.c, Rows(3));                                // other
    Mmad(k.c, k.a, k.b, First(16, 16, 16, k.faulty ? 0 : 2));  // blamed: pipe-race
}

// The fixpipe has waited for all that the cube waited for, but the cube only for the fixpipe's reading.
CASE(unit_flag_does_not_wait_for_the_store)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, 3));
    Fixpipe(k.work, k.c, Rows(3));  // other
    Mmad(k.c, k.a, k.b, First(16, 16, 16, 2));
    k.faulty ? k.Sync<HardEvent::M_MTE2>() : k.Sync<HardEvent::FIX_MTE2>();
    DataCopy(k.l1.ReinterpretCast<float>(), k.work, 8);  // blamed: pipe-race
}

CASE(unit_flag_passes_on_what_the_cube_waited_for)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, 3));
    Mmad(k.c[256], k.a[256], k.b, First(16, 16, 16));  // other
    Fixpipe(k.y, k.c, Rows(3));
    k.Sync<HardEvent::FIX_MTE1>();
    InitConstValue(k.a[k.faulty ? 256 : 0], InitConstValueParams<half>(1, 1, 0, half(1)));  // blamed: pipe-race
}

CASE(last_product_keeps_the_flag_clear)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, k.faulty ? 2 : 3));
    Fixpipe(k.y, k.c, Rows(3));  // blamed: unit-flag-hang
}

CASE(early_product_sets_the_flag)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, k.faulty ? 3 : 2));  // other
    PipeBarrier<PIPE_M>();
    Mmad(k.c, k.a, k.b, Next(16, 16, 16, 3));  // blamed: unit-flag-hang
    Fixpipe(k.y, k.c, Rows(3));
}

CASE(first_of_two_copies_clears_the_flag)
{
    Mmad(k.c, k.a, k.b, First(16, 16, 16, 3));
    Fixpipe(k.work, k.c, Rows(k.faulty ? 3 : 2));
    Fixpipe(k.y, k.c, Rows(3));  // blamed: unit-flag-hang
}

CASE(half_of_the_tile_copied_out)
{
    Mmad(k.c, k.a, k.b, First(16, 32, 16, 3));  // blamed: unit-flag-left-set
    Fixpipe(k.y, k.c, Rows(3));
    SetFixPipeConfig(k.faulty ? LocalTensor<uint64_t>() : k.c.ReinterpretCast<uint64_t>(), !k.faulty);
}

CASE(cast_without_its_mode)
{
    k.Multiply();
    Fixpipe(k.l1, k.c, Rows(0, k.faulty ? NoQuant : F322F16));  // blamed: quant-mode
}

CASE(scale_given_as_an_integer)
{
    k.Multiply();
    Fixpipe(k.l1.ReinterpretCast<int8_t>(), k.c, Rows(0, QF322B8_PRE, k.faulty ? 1 : kOne));  // blamed: quant-scale
}

CASE(atomic_type_of_the_sums)
{
    k.Multiply();
    k.faulty ? SetAtomicAdd<float>() : SetAtomicAdd<half>();
    Fixpipe(k.y.ReinterpretCast<half>(), k.c, Rows(0, F322F16));  // blamed: atomic-type
    SetAtomicNone();
}

CASE(sums_sized_without_padding)
{
    TPipe pipe;
    TBuf<TPosition::CO1> sums;
    pipe.InitBuffer(sums, (k.faulty ? 24 : 32) * 32 * sizeof(float));
    Mmad(sums.Get<float>(), k.a, k.b, First(24, 32, 16));  // blamed: ub-write-out-of-bounds
}

CASE(factor_at_an_odd_address)
{
    const LocalTensor<half> a(TPosition::A2, k.faulty ? 1 : 0, 256);
    Mmad(k.c, a, k.b, First(16, 16, 16));  // blamed: misaligned-address
}

CASE(bias_table_never_written)
{
    Mmad(k.c, k.a, k.b, {16, 16, 16, 0, true, !k.faulty});  // other
    PipeBarrier<PIPE_ALL>();
    Fixpipe(k.y, k.c, Rows(0));  // blamed: uninitialized-store
}

CASE(rows_without_their_register)
{
    k.Multiply();
    if (!k.faulty) {
        SetFixpipeNz2ndFlag(1, 0, 0);
    }
    DataCopy(k.y, k.c, DataCopyCO12DstParams(16, 8, 16, 16, NoQuant, 0, false, true));  // blamed: fixpipe-register-not-set
}

CASE(scale_without_its_register)
{
    k.Multiply();
    if (!k.faulty) {
        SetFixpipePreQuantFlag(kOne);
    }
    const DataCopyCO12DstParams params(16, 8, 16, 16, QF322B8_PRE, 0, false, false);
    DataCopy(k.l1.ReinterpretCast<int8_t>(), k.c, params);  // blamed: fixpipe-register-not-set
}
// clang-format on
