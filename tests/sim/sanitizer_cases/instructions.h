// Rules of single instructions

CASE(CastInAModeThatItLacks)
{
    k.FillA();
    Cast(k.b, k.a, k.faulty ? RoundMode::CAST_NONE : RoundMode::CAST_RINT, 8);  // blamed: unsupported-combination
}

CASE(SelectInAFullUb)
{
    TBuf<TPosition::VECCALC> rest;
    k.pipe.InitBuffer(rest, (k.faulty ? 182 : 181) * 1024);
    k.FillA();
    const LocalTensor<uint8_t> bits = k.a.ReinterpretCast<uint8_t>();
    Select(k.b, bits, k.a, 3.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64);  // blamed: reserved-ub-in-use
}

CASE(AndOfBytes)
{
    k.FillA();
    const LocalTensor<uint8_t> bytes = k.a.ReinterpretCast<uint8_t>();
    const LocalTensor<uint16_t> words = k.a.ReinterpretCast<uint16_t>();
    k.faulty ? And(bytes, bytes, bytes, 8) : And(words, words, words, 4);  // blamed: undocumented-type
}

CASE(DequantisesWithoutScale)
{
    k.FillA();
    if (!k.faulty) {
        SetDeqScale(half(1));
    }
    const LocalTensor<int32_t> integers = k.a.ReinterpretCast<int32_t>();
    Cast(k.b.ReinterpretCast<half>(), integers, RoundMode::CAST_NONE, 8);  // blamed: deq-scale-not-set
}

CASE(SineOfAHugeAngle)
{
    Duplicate(k.a, k.faulty ? 65505.0f : 65504.0f, 8);
    Sin(k.b, k.a, 8);  // blamed: outside-documented-domain
}

CASE(FloorOntoItsSource)
{
    k.FillA();
    Floor(k.faulty ? k.a : k.b, k.a, 8);  // blamed: undocumented-in-place
}

CASE(ScratchBelowTheMinimum)
{
    k.FillA();
    auto scratch = k.b[64].ReinterpretCast<uint8_t>();
    scratch.SetSize(k.faulty ? 736 : 768);
    Sin(k.b, k.a, scratch, 8);  // blamed: scratch-too-small
}

// A buffer that fills the UB. `Top` counts from the start of its reserved part.
struct FullUb {
    FullUb()
    {
        pipe.InitBuffer(buffer, 192 * 1024);
        all = buffer.Get<float>();
        Duplicate(all, 1.0f, 64);
    }

    LocalTensor<float> Top(int64_t first) { return all[46 * 1024 + first]; }
    void Choose() { Select(all[64], all.ReinterpretCast<uint8_t>(), all, 3.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE, 64); }

    TPipe pipe;
    TBuf<TPosition::VECCALC> buffer;
    LocalTensor<float> all;
};

extern "C" __global__ __aicore__ void SelectBesideKeptData(int64_t first, GM_ADDR y)
{
    FullUb ub;
    GlobalTensor<float> out;
    out.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(y));
    Duplicate(ub.Top(first), 2.0f, 8);
    ub.Choose();
    PipeBarrier<PIPE_ALL>();
    DataCopy(out, ub.Top(first), 8);
}

extern "C" __global__ __aicore__ void SelectDuringCopy(int64_t first, GM_ADDR x)
{
    FullUb ub;
    GlobalTensor<float> in;
    in.SetGlobalBuffer(reinterpret_cast<__gm__ float*>(x));
    DataCopy(ub.Top(first), in, 8);
    ub.Choose();
}
