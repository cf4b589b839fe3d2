// The functions of the high-level math API. Where the manual gives a formula of its own, that is computed; otherwise
// the host's library stands for the toolkit's polynomials, whose error the manual does not state.
#include <math.h>

#include "instructions/composite.h"
#include "instructions/float_loops.h"

namespace opsim {
namespace {

template <float (*kFunction)(float)>
void Unary(const Chunk<float>& chunk)
{
    std::transform(chunk.in[0], chunk.in[0] + chunk.count, chunk.out, kFunction);
}

template <Rounding kRounding>
void Integral(const Chunk<float>& chunk)
{
    HostFloatLoops().roundToIntegral(chunk.in[0], chunk.out, chunk.count, kRounding);
}

float Fraction(float x) { return x - truncf(x); }
float Signum(float x) { return x > 0 ? 1.0F : x < 0 ? -1.0F : 0.0F; }
float Remainder(float x, float y) { return x - truncf(x / y) * y; }
float AtMost(float x, float bound) { return x > bound ? bound : x; }
float AtLeast(float x, float bound) { return x < bound ? bound : x; }
float RaisedTo(float base, float exponent) { return powf(base, exponent); }
int64_t BitXor(int64_t x, int64_t y) { return x ^ y; }

// A negative exponent gives the quotient, truncated.
int64_t IntegerPower(int64_t base, int64_t exponent)
{
    if (exponent < 0 && base != 1 && base != -1) {
        return 0;
    }
    uint32_t result = 1;
    for (auto factor = static_cast<uint32_t>(base), rest = static_cast<uint32_t>(exponent); rest != 0;
         rest /= 2, factor *= factor) {
        result *= rest % 2 != 0 ? factor : 1;
    }
    return result;
}

float LogGamma(float x)
{
    int sign = 0;
    return lgammaf_r(x, &sign);
}

// Reflects a negative x, raises a small one by the recurrence, and ends with the asymptotic series.
float Digamma(float value)
{
    double x = value;
    double result = 0;
    if (x <= 0) {
        if (x == floor(x)) {
            return x == 0 ? -1 / value : NAN;
        }
        result = -M_PI / tan(M_PI * (x - floor(x)));
        x = 1 - x;
    }
    for (; x < 10; x += 1) {
        result -= 1 / x;
    }
    const double t = 1 / (x * x);
    return static_cast<float>(result + log(x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t / 240))));
}

// The exponential of the whole part times the series of the fraction, up to the power that the call asks for.
void TaylorExp(const Chunk<float>& chunk)
{
    const int64_t level = chunk.instruction.parameters.composite.taylorLevel;
    for (size_t i = 0; i < chunk.count; ++i) {
        const double x = chunk.in[0][i];
        const double whole = level == 0 || !isfinite(x) ? x : floor(x);
        double series = 1;
        for (int64_t power = isfinite(x) ? level : 0; power > 0; --power) {
            series = 1 + series * (x - whole) / static_cast<double>(power);
        }
        chunk.out[i] = static_cast<float>(exp(whole) * series);
    }
}

void PreciseAxpy(const Chunk<float>& chunk)
{
    for (size_t i = 0; i < chunk.count; ++i) {
        chunk.out[i] = chunk.in[0][i] * chunk.in[1][i] + chunk.in[2][i];
    }
}

float Sigmoid(float x) { return 1 / (1 + expf(-x)); }
float Swish(float x, float beta) { return x / (1 + expf(-beta * x)); }
float Silu(float x) { return Swish(x, 1); }
float FasterGelu(float x) { return Swish(x, 1.702F); }
// The tanh approximation, written as a sigmoid.
float Gelu(float x) { return x / (1 + expf(-1.5957691216F * (x + 0.044715F * x * x * x))); }

float FasterGeluV2(float x)
{
    const float below = AtMost(fabsf(0.7071F * x), 1.769F) - 1.769F;
    return x * (copysignf(-0.1444F * below * below + 0.5F, x) + 0.5F);
}

float GeGlu(float x, float gate) { return x * Gelu(gate); }
float ReGlu(float x, float gate) { return x * Rectified(gate); }

// Its beta is a float whatever the tensors are.
void SwiGlu(const Chunk<float>& chunk)
{
    const auto beta = BitCast<float>(static_cast<uint32_t>(chunk.instruction.scalar));
    for (size_t i = 0; i < chunk.count; ++i) {
        chunk.out[i] = chunk.in[0][i] * Swish(chunk.in[1][i], beta);
    }
}

constexpr Composite PowerOf(Inputs inputs, bool ofTwoTensors)
{
    return Composite("Power", inputs, EachLane<float, RaisedTo>, scratch::Power(ofTwoTensors, false), 30)
        .AlsoOnIntegers(EachLane<int64_t, IntegerPower>, scratch::Power(ofTwoTensors, true));
}

constexpr Domain kHalfRange = {0, 65504};

}  // namespace

namespace ops {

extern const Composite kSin = Composite("Sin", kOneTensor, Unary<sinf>, scratch::kSin, 32).Within(kHalfRange);
extern const Composite kCos = Composite("Cos", kOneTensor, Unary<cosf>, scratch::kCos, 32).Within(kHalfRange);
extern const Composite kTan = Composite("Tan", kOneTensor, Unary<tanf>, scratch::kTan, 40).Within(kHalfRange);
extern const Composite kAsin("Asin", kOneTensor, Unary<asinf>, scratch::kAsin, 48);
extern const Composite kAcos("Acos", kOneTensor, Unary<acosf>, scratch::kAcos, 50);
extern const Composite kAtan("Atan", kOneTensor, Unary<atanf>, scratch::kAtan, 80);
extern const Composite kSinh("Sinh", kOneTensor, Unary<sinhf>, scratch::kSinh, 8);
extern const Composite kCosh("Cosh", kOneTensor, Unary<coshf>, scratch::kCosh, 8);
extern const Composite kTanh("Tanh", kOneTensor, Unary<tanhf>, scratch::kTanh, 9);
extern const Composite kAsinh = Composite("Asinh", kOneTensor, Unary<asinhf>, scratch::kAsinh, 14).Within(kHalfRange);
extern const Composite kAcosh = Composite("Acosh", kOneTensor, Unary<acoshf>, scratch::kAcosh, 7).Within(kHalfRange);
extern const Composite kAtanh =
    Composite("Atanh", kOneTensor, Unary<atanhf>, scratch::kAtanh, 8).Within({0.001F, 0.99F});

extern const Composite kFloor =
    Composite("Floor", kOneTensor, Integral<Rounding::Down>, scratch::kFloor, 1).With(InPlace::Tolerated);
extern const Composite kCeil =
    Composite("Ceil", kOneTensor, Integral<Rounding::Up>, scratch::kCeil, 1).With(InPlace::Tolerated);
extern const Composite kRound =
    Composite("Round", kOneTensor, Integral<Rounding::NearestEven>, scratch::kRound, 1).With(InPlace::Allowed);
extern const Composite kTrunc =
    Composite("Trunc", kOneTensor, Integral<Rounding::TowardZero>, scratch::kTrunc, 1).With(InPlace::Allowed);
extern const Composite kFrac("Frac", kOneTensor, Unary<Fraction>, scratch::kFrac, 2);
extern const Composite kSign("Sign", kOneTensor, Unary<Signum>, scratch::kSign, 6);
extern const Composite kFmod("Fmod", kTwoTensors, EachLane<float, Remainder>, scratch::kFmod, 5);
extern const Composite kClampMax("ClampMax", kTensorAndScalar, EachLane<float, AtMost>, scratch::kClamp, 2);
extern const Composite kClampMin("ClampMin", kTensorAndScalar, EachLane<float, AtLeast>, scratch::kClamp, 2);

extern const Composite kPlainExp = Composite("Exp", kOneTensor, TaylorExp, scratch::kExp, 1).With(InPlace::Tolerated);
extern const Composite kTaylorExp("Exp", kOneTensor, TaylorExp, scratch::kExp, 36);
extern const Composite kLog = Composite("Log", kOneTensor, Unary<logf>, scratch::kLog, 2).With(InPlace::Tolerated);
extern const Composite kLog2 = Composite("Log2", kOneTensor, Unary<log2f>, scratch::kLog2, 3).With(InPlace::Tolerated);
extern const Composite kLog10 =
    Composite("Log10", kOneTensor, Unary<log10f>, scratch::kLog10, 3).With(InPlace::Tolerated);
extern const Composite kPower = PowerOf(kTwoTensors, true);
extern const Composite kPowerToScalar = PowerOf(kTensorAndScalar, false);
extern const Composite kPowerOfScalar = PowerOf({Input::Scalar, Input::Src0}, false);
extern const Composite kErf("Erf", kOneTensor, Unary<erff>, scratch::kErf, 26);
extern const Composite kErfc("Erfc", kOneTensor, Unary<erfcf>, scratch::kErfc, 42);
extern const Composite kLgamma("Lgamma", kOneTensor, Unary<LogGamma>, scratch::kLgamma, 200);
extern const Composite kDigamma("Digamma", kOneTensor, Unary<Digamma>, scratch::kDigamma, 200);
extern const Composite kXor =
    Composite("Xor", kTwoTensors, nullptr, scratch::kNone, 4).AlsoOnIntegers(EachLane<int64_t, BitXor>, scratch::kXor);
extern const Composite kPreciseAxpy("Axpy", {Input::Src0, Input::Scalar, Input::Dst}, PreciseAxpy, scratch::kAxpy, 2);

extern const Composite kSigmoid("Sigmoid", kOneTensor, Unary<Sigmoid>, scratch::kSigmoid, 7);
extern const Composite kSilu("Silu", kOneTensor, Unary<Silu>, scratch::kNone, 6);
extern const Composite kSwish("Swish", kTensorAndScalar, EachLane<float, Swish>, scratch::kNone, 6);
extern const Composite kGelu = Composite("Gelu", kOneTensor, Unary<Gelu>, scratch::kGelu, 16).With(InPlace::Allowed);
extern const Composite kFasterGelu =
    Composite("FasterGelu", kOneTensor, Unary<FasterGelu>, scratch::kGelu, 6).With(InPlace::Allowed);
extern const Composite kFasterGeluV2 =
    Composite("FasterGeluV2", kOneTensor, Unary<FasterGeluV2>, scratch::kGelu, 14).With(InPlace::Allowed);
extern const Composite kGeGLU("GeGLU", kTwoTensors, EachLane<float, GeGlu>, scratch::kGeGLU, 11);
extern const Composite kReGlu("ReGlu", kTwoTensors, EachLane<float, ReGlu>, scratch::kReGlu, 2);
extern const Composite kSwiGLU("SwiGLU", kTwoTensors, SwiGlu, scratch::kSwiGLU, 7);

}  // namespace ops
}  // namespace opsim
