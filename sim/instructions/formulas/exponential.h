// Hyperbolic functions, powers, logarithms and error functions, as the toolkit builds them from Exp and Ln.
#pragma once

#include "instructions/formulas/steps.h"

namespace opsim::formula {

constexpr float kLn2 = 0.693147181F;

inline float Sinh(float x) { return expf(x - kLn2) - expf(-x - kLn2); }

inline float Cosh(float x)
{
    const float rising = expf(x - kLn2);
    return rising + 0.25F / rising;
}

inline float Tanh(float x)
{
    const float growth = expf(2 * Clamped(x, 8.8F));
    return (growth - 1) / (growth + 1);
}

inline float Asinh(float x) { return logf(sqrtf(x * x + 1) + fabsf(x)) * SignByDivision(x); }

inline float Acosh(float x)
{
    const float sum = x + sqrtf(x * x - 1);
    return sum == 0 || isinf(sum) ? NAN : logf(sum);
}

inline float Atanh(float x) { return logf((1 + x) / (1 - x)) / 2; }

inline float Log2(float x) { return logf(x) * 1.44269504F; }
inline float Log10(float x, Precision round) { return round(logf(x)) * round(0.434294482F); }

// The exponential of the whole part times the series of the fraction, up to the power `level`.
inline float TaylorExp(float x, int level)
{
    const float fraction = x - floorf(x);
    float term = fraction;
    float series = 1 + term;
    for (int power = 2; power <= level; ++power) {
        term = term * fraction * (1.0F / power);
        series += term;
    }
    return series * expf(floorf(x));
}

// The cases that give 1 are told by comparing with NE, which is false for NaN. So NaN counts among them.
inline float Power(float base, float exponent)
{
    const float size = fabsf(exponent);
    const bool isWhole = fabsf(size - rintf(size)) < 1e-8F;
    if (!(isWhole || isinf(exponent) || base >= 0 || base == -INFINITY)) {
        return NAN;
    }
    if (!islessgreater(exponent, 0.0F) || !islessgreater(base, 1.0F) || (base == -1 && isinf(exponent))) {
        return 1;
    }
    return expf(exponent * logf(fabsf(base))) * (isWhole && signbit(base) ? Alternating(rintf(size)) : 1);
}

inline float Erf(float x)
{
    const float z = Clamped(x, 3.92F);
    return z *
           Polynomial(z * z,
                      {0.053443748819F, 7.5517016694F, 101.62808918F, 1393.8061484F, 5063.791506F, 29639.384698F}) /
           Polynomial(z * z, {1, 31.212858877F, 398.56963806F, 3023.124815F, 13243.365831F, 26267.224157F});
}

inline float Erfc(float x)
{
    const float z = fabsf(Clamped(x, 10)) + 0x1p-62F;
    const float sign = Clamped(x, 10) / z;
    const float ratio = Polynomial(z, {1.73531368e-8F, -9.856738394e-7F, 2.517003236e-5F, -3.848015171e-4F,
                                       0.5681528564F, 5.245623129F, 21.0774071F, 42.12761755F, 43.80524149F}) /
                        Polynomial(z, {1, 9.349684299F, 37.56930664F, 80.58268949F, 91.55653738F, 43.80524152F});
    return expf(-z * z) * ratio * sign + (1 - sign);
}

}  // namespace opsim::formula
