// Lgamma and Digamma, as the toolkit approximates them on the Atlas A2. Half has shorter formulas, computed in float.
#pragma once

#include "instructions/formulas/circular.h"

namespace opsim::formula {

inline float LgammaOfPositive(float x)
{
    if (x < 0.7F) {
        const float series = Polynomial(x, {3.58751555905e-3F, -5.47128543258e-3F, -0.0446271263063F, 0.167317703366F,
                                            -0.0421359799802F, -0.655867278576F, 0.577215373516F});
        return -logf(series * x * x + x);
    }
    if (x < 1.5F) {
        return (1 - x) * Polynomial(1 - x, {0.0458826646209F, 0.103739671409F, 0.122803635895F, 0.127524212003F,
                                            0.143216684461F, 0.169343575835F, 0.207407936454F, 0.27058750391F,
                                            0.400685429573F, 0.82246696949F, 0.577215671539F});
    }
    if (x < 3) {
        return (x - 2) * Polynomial(x - 2, {4.95984932058e-5F, -2.20894842641e-4F, 5.41314249858e-4F,
                                            -1.20451697148e-3F, 2.88425176404e-3F, -7.38275796175e-3F, 0.0205813199282F,
                                            -0.067352488637F, 0.322467029095F, 0.422784328461F});
    }
    if (x < 5.8F) {
        return Polynomial(x - 3, {-748.890319824F, -12349.7421875F, -41061.375F, -48310.6640625F, -143033.40625F}) /
                   Polynomial(x - 3, {-259.250976562F, -10777.1796875F, -92685.046875F, -206353.578125F}) +
               (x - 3);
    }
    // Stirling's series, in powers of an estimate of 1 / x.
    const float inverse = ReciprocalEstimate(x);
    const float tail = Polynomial(inverse * inverse, {7.77830660809e-4F, -2.77765537612e-3F, 0.0833332762122F});
    const float halfOfLead = (x - 0.5F) * (logf(x) / 2);
    return isinf(x) ? x : tail * inverse + 0.91893851757F + halfOfLead + halfOfLead - x;
}

// |sin(pi x)|, from the nearest multiple of 1/2.
inline float SineOfPiTimes(float x)
{
    const float halves = floorf(2 * x + 0.5F);
    const float rest = (x - halves / 2) * kPi;
    const float square = rest * rest;
    return fabsf(Alternating(halves) < 0
                     ? Polynomial(square, {2.427957952e-5F, -1.388786011e-3F, 0.04166672751F, -0.4999999702F, 1})
                     : Polynomial(square, {-1.957465865e-4F, 8.332703263e-3F, -0.1666666269F}) * square * rest + rest);
}

inline float LgammaOfFloat(float x)
{
    constexpr float kLnPi = 1.14472985F;
    const float size = fabsf(x);
    return !(x < 0)               ? LgammaOfPositive(size)
           : size < 1e-19F        ? -logf(size)
           : size == floorf(size) ? INFINITY
                                  : kLnPi - logf(SineOfPiTimes(size) * size) - LgammaOfPositive(size);
}

// Nemes's approximation at x + 4, brought back by the recurrence.
inline float RoughLgammaOfPositive(float x)
{
    const float z = x + 4;
    const float inverse = 1 / z;
    const float atZ = (logf(1 / (12 * z - 0.1F * inverse) + z) - 1) * z + logf(inverse * kPi * 2) / 2;
    return atZ - (logf(x) + logf(x + 1) + logf(x + 2) + logf(x + 3));
}

inline float LgammaOfHalf(float x)
{
    return fabsf(x) >= 65504 ? INFINITY
           : x < 0           ? logf(kPi / fabsf(Sin((x - floorf(x)) * kPi))) - RoughLgammaOfPositive(1 - x)
                             : RoughLgammaOfPositive(x);
}

// 1 / x + 1 / (x + 1) + ..., which leads back from the digamma of x + count.
inline float Reciprocals(float x, int count)
{
    float sum = 1 / x;
    for (int i = 1; i < count; ++i) {
        sum += 1 / (x + i);
    }
    return sum;
}

// The asymptotic series at x + kShift. `tail` holds its coefficients of the even powers.
template <int kShift, size_t kTerms>
float DigammaOfPositive(float x, const float (&tail)[kTerms])
{
    const float inverse = 1 / (x + kShift);
    const float square = inverse * inverse;
    return logf(x + kShift) - inverse / 2 - square * Polynomial(square, tail) - Reciprocals(x, kShift);
}

inline float DigammaOfFloat(float x)
{
    constexpr float kTail[] = {1.0F / 12, -691.0F / 32760, 1.0F / 132, -1.0F / 240, 1.0F / 252, -1.0F / 120, 1.0F / 12};
    if (!(x < 0)) {
        return DigammaOfPositive<10>(x, kTail);
    }
    if (x == floorf(x)) {
        return NAN;
    }
    // The reflection needs -cot(pi x). That is a tangent, or its reciprocal, near the closest multiple of 1/2.
    const float halves = NearestAway(2 * x);
    const float rest = (2 * x - halves) * (kPi / 2);
    const float series = Polynomial(rest * rest, {9.3383789065e-3F, 3.26538085938e-3F, 0.0242919921875F,
                                                  0.053466796875F, 0.13337790966F, 0.333332300186F});
    const float tangent = series * (rest * rest) * rest + rest;
    return DigammaOfPositive<10>(1 - x, kTail) + (Alternating(halves) < 0 ? tangent : -1 / tangent) * kPi;
}

inline float DigammaOfHalf(float x)
{
    // The toolkit gives the fourth power the wrong sign, which costs up to 2e-4.
    constexpr float kTail[] = {1.0F / 252, 1.0F / 120, 1.0F / 12};
    if (!(x < 0)) {
        return DigammaOfPositive<3>(x, kTail);
    }
    if (x == floorf(x)) {
        return NAN;
    }
    const float angle = (x - floorf(x)) * kPi;
    return DigammaOfPositive<3>(1 - x, kTail) - (x < -1e-4F ? kPi / Tan(angle) : Cos(angle) * kPi / Sin(-kPi * x));
}

inline float Lgamma(float x, Precision round) { return round.isHalf ? LgammaOfHalf(x) : LgammaOfFloat(x); }
inline float Digamma(float x, Precision round) { return round.isHalf ? DigammaOfHalf(x) : DigammaOfFloat(x); }

}  // namespace opsim::formula
