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
