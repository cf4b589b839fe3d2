// The circular functions and their inverses, as the toolkit approximates them on the Atlas A2.
#pragma once

#include "instructions/formulas/steps.h"

namespace opsim::formula {

constexpr float kOneOverPi = 0.318309873F;
// Pi as a sum of short terms, whose products with a whole number below 2^15 or so are exact.
constexpr float kPiTerms[] = {3.140625F, 9.670257568359375e-4F, 6.2771141529083252e-7F, 1.2164491636212915e-10F};
// What pi / 2 loses by being a float.
constexpr float kHalfPiRest = -4.371139e-8F;

// x less `turns` times two of those terms.
inline float LessCoarseTurns(float x, float turns) { return x - turns * kPiTerms[0] - turns * kPiTerms[1]; }
inline float LessFineTurns(float x, float turns) { return x - turns * kPiTerms[2] - turns * kPiTerms[3]; }

// sin(rest + turns * pi), for a rest within pi / 2.
inline float SineOfRest(float rest, float turns)
{
    return Polynomial(rest * rest, {2.604926501e-6F, -1.980894471e-4F, 8.333049340e-3F, -0.1666665792F, 1}) * rest *
           Alternating(turns);
}

inline float Sin(float x)
{
    const float turns = NearestAway(x * kOneOverPi);
    return SineOfRest(LessFineTurns(LessCoarseTurns(x, turns), turns), turns);
}

inline float Cos(float x)
{
    const float turns = Nearest(x * kOneOverPi + 0.5F);
    const float rest = LessFineTurns(LessCoarseTurns(x, turns) + kPi / 2, turns) + turns * 1.02906232e-13F;
    return Clamped(SineOfRest(rest + kHalfPiRest, turns), 1);
}

// A rational function, whose poles at pi / 2 and -pi / 2 are factors of their own.
inline float Tan(float x)
{
    const float turns = Nearest(x * kOneOverPi);
    const float coarse = LessCoarseTurns(x, turns);
    const auto restPlus = [&](float quarters) {
        return coarse + quarters * (kPi / 2) - turns * kPiTerms[2] + quarters * kHalfPiRest - turns * kPiTerms[3] +
               turns * 1.02917674e-13F;
    };
    const float rest = restPlus(0);
    return Polynomial(rest * rest, {0.06985208316F, -6.871157365F, 61.20362573F}) * rest /
           ((rest * rest - 24.80489289F) * restPlus(1) * restPlus(-1));
}

// asin(x) / x by the first eight terms of its Taylor series.
inline float ArcsineSeries(float square, Precision round = {})
{
    return Polynomial(
        square, {143.0F / 10240, 231.0F / 13312, 63.0F / 2816, 35.0F / 1152, 5.0F / 112, 0.075F, 1.0F / 6, 1}, round);
}

// From sqrt(1/2) up it is pi / 2 - asin(sqrt(1 - x^2)). Below, a half stays half.
inline float Asin(float x, Precision round)
{
    const float square = round(x * x);
    const float magnitude = round.isHalf ? fabsf(x) : sqrtf(square);
    if (magnitude < round(0.707106781F)) {
        return round(ArcsineSeries(square, round) * magnitude) * SignByDivision(x, round);
    }
    const float cosine = sqrtf(1 - x * x);
    return (kPi / 2 - ArcsineSeries(round.isHalf ? 1 - x * x : cosine * cosine) * cosine) * SignByDivision(x, round);
}

inline float Acos(float x, Precision round) { return -(Asin(x, round) - kPi / 2); }

// Taylor series about 0, pi / 8, pi / 4 and 3 pi / 8. Each errs upwards, so the least is the best.
inline float Atan(float x)
{
    constexpr float kTanOfEighth = 0.414213562F;
    const auto turnedBack = [](float t, float tangent) { return fabsf((t - tangent) / (t * tangent + 1)); };
    const auto series = [](float t) { return Polynomial(t * t, {1.0F / 9, -1.0F / 7, 0.2F, -1.0F / 3, 1}) * t; };
    const float clamped = Clamped(x, 10000);
    const float first = fabsf(clamped);
    const float third = turnedBack(first, 1);
    const float fourth = turnedBack(third, kTanOfEighth);
    const float longer = Polynomial(fourth * fourth, {1.0F / 13, -1.0F / 11, 1.0F / 9, -1.0F / 7, 0.2F, -1.0F / 3, 1});
    return Smaller(Smaller(series(first), series(turnedBack(first, kTanOfEighth)) + kPi / 8),
                   Smaller(series(third) + kPi / 4, longer * fourth + kPi / 8 + kPi / 4)) *
           SignByDivision(clamped);
}

}  // namespace opsim::formula
