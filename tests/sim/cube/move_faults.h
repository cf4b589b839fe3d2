// Moves with one mistake each and, when `faulty` is false, without it. tests/support/twins.py reads the comments.
#pragma once

// x and y hold 250 floats.
#define CASE_ON(cores, name)                                                             \
    static void name##Body(GM_ADDR x, GM_ADDR y, bool faulty);                           \
    extern "C" __global__ cores void name(GM_ADDR x, GM_ADDR y, GM_ADDR, GM_ADDR tiling) \
    {                                                                                    \
        name##Body(x, y, *tiling != 0);                                                  \
    }                                                                                    \
    static void name##Body([[maybe_unused]] GM_ADDR x, [[maybe_unused]] GM_ADDR y, bool faulty)
#define CASE(name) CASE_ON(__cube__, name)

namespace {

// A fractal of halves at the L1's start.
LocalTensor<half> FilledL1()
{
    Fill(At<half>(TPosition::A1), {1, 16, 0, 1});
    Settle();
    return At<half>(TPosition::A1);
}

LoadData3DParamsV2<half> OneFractal()
{
    LoadData3DParamsV2<half> params;
    params.l1H = 1;
    params.l1W = params.channelSize = params.kExtension = params.mExtension = 16;
    return params;
}

constexpr IsResetLoad3dConfig kKeepRegisters = {false, false};

}  // namespace

CASE(PaddedCopyIntoL1)
{
    const LocalTensor<float> l1 = At<float>(TPosition::A1);
    if (faulty) {
        DataCopyPad(l1, Global<float>(x), DataCopyExtParams{1, 20, 0, 0, 0}, {});  // blamed: unsupported-move
    }
    DataCopy(l1, Global<float>(x), {1, 1, 5, 0, 5, 1, 1, 0});
}

CASE(CopyInPlaceOfLoad)
{
    const LocalTensor<half> l1 = FilledL1();
    if (faulty) {
        DataCopy(At<half>(TPosition::A2), l1, 256);  // blamed: unsupported-move
    }
    LoadData(At<half>(TPosition::A2), l1, {0, 1, 1, 0, 0, false, 0});
}

CASE(HalvesInBiasTable)
{
    const LocalTensor<half> l1 = FilledL1();
    if (faulty) {
        DataCopy(At<half>(TPosition::C2), l1, {1, 1, 0, 0});  // blamed: unsupported-move
    }
    DataCopy(At<float>(TPosition::C2), l1, {1, 1, 0, 0});
}

CASE(FillInL0C)
{
    Fill(At<float>(faulty ? TPosition::CO1 : TPosition::A2), {1, 1, 0, 0});  // blamed: unsupported-move
}

CASE(FeatureMapNeverSet)
{
    const LoadData3DParamsV2<half> params = OneFractal();
    if (!faulty) {
        SetFmatrix(1, 16, params.padList, FmatrixMode::FMATRIX_LEFT);
    }
    LoadData<half, kKeepRegisters>(At<half>(TPosition::A2), FilledL1(), params);  // blamed: load-not-set-up
}

CASE(ImageOfAnotherDtype)
{
    faulty ? SetAippFunctions(Global<uint8_t>(x), AippInputFormat::YUV400_U8, AippParams<int8_t>())
           : SetAippFunctions(Global<uint8_t>(x), AippInputFormat::YUV400_U8, AippParams<half>());
    LoadImageToLocal(At<half>(TPosition::A1), {2, 2, 0, 0, 2, 0, 0, 0, 0});  // blamed: load-not-set-up
}

CASE(RowsRoundedUpInGlobalMemory)
{
    const Nd2NzParams params(1, faulty ? 16 : 10, 25, 0, 25, 16, 1, 0);
    DataCopy(At<float>(TPosition::A1), Global<float>(x), params);  // blamed: global-read-out-of-bounds
}

CASE(LoadBetweenFractals)
{
    const LocalTensor<half> dst = At<half>(TPosition::B2, faulty ? 256 : 512);
    LoadData(dst, FilledL1(), {0, 1, 1, 0, 0, true, 0});  // blamed: misaligned-address
}

CASE(LoadBeforeTheCopyEnds)
{
    DataCopy(At<float>(TPosition::A1), Global<float>(x), {1, 16, 8, 0, 8, 16, 1, 0});  // other
    if (!faulty) {
        SetFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
    }
    LoadData(At<half>(TPosition::A2), At<half>(TPosition::A1), OneFractal());  // blamed: pipe-race
}

CASE(FillOfL1IsOnThePipeOfItsCopies)
{
    Fill(At<half>(TPosition::A1), {1, 16, 0, 1});  // other
    if (!faulty) {
        SetFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
        WaitFlag<HardEvent::MTE2_MTE1>(EVENT_ID0);
    }
    LoadData(At<half>(TPosition::A2), At<half>(TPosition::A1), {0, 1, 1, 0, 0, false, 0});  // blamed: pipe-race
}

CASE(UbToL1WithoutServer)
{
    if (faulty) {
        DataCopy(At<half>(TPosition::TSCM), At<half>(TPosition::VECOUT), 16);  // blamed: no-matmul-server
    }
}
