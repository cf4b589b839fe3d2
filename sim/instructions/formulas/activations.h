// The activations, by the manual's formulas. Most of them compute a half in half.
#pragma once

#include "instructions/formulas/steps.h"

namespace opsim::formula {

inline float OnePlusExp(float x, Precision round) { return round(round(expf(x)) + 1); }

inline float Sigmoid(float x, Precision round) { return 1 / OnePlusExp(-x, round); }
inline float Swish(float x, float beta, Precision round) { return x / OnePlusExp(round(-beta * x), round); }
inline float Silu(float x, Precision round) { return Swish(x, 1, round); }

// The Gelu family, under its two options.
struct GeluSteps {
    float Divide(float x, float y) const { return round(estimates ? x * round(ReciprocalEstimate(y)) : x / y); }
    float Times(float x, float constant) const { return round(x * round(constant)); }
    float Plus(float x, float constant) const { return round(x + round(constant)); }

    Precision round;
    bool estimates;
};

// The tanh approximation as x times a sigmoid, in which no exponential exceeds 1.
inline float Gelu(float x, GeluSteps steps)
{
    const Precision round = steps.round;
    const float y = steps.Times(round(x + steps.Times(round(x * round(x * x)), 0.044715F)), 1.5957691216F);
    return steps.Divide(x, OnePlusExp(-fabsf(y), round)) * round(expf(Smaller(y, 0)));
}

inline float FasterGelu(float x, GeluSteps steps)
{
    return steps.Divide(x, OnePlusExp(steps.Times(x, -1.702F), steps.round));
}

// The sign is a quotient. The 1e-12 that should keep it from 0 / 0 is itself 0 in half.
inline float FasterGeluV2(float x, GeluSteps steps)
{
    const Precision round = steps.round;
    const float below = steps.Plus(Smaller(fabsf(steps.Times(x, 0.7071F)), round(1.769F)), -1.769F);
    const float height = steps.Plus(steps.Times(round(below * below), -0.1444F), 0.5F);
    const float nudged = steps.Plus(x, 1e-12F);
    return x * steps.Plus(round(height * steps.Divide(nudged, fabsf(nudged))), 0.5F);
}

inline float GeGlu(float x, float gate)
{
    return x * (gate / (expf((gate * gate + 22.363860002F) * gate * -0.0713548162726F) + 1));
}

inline float ReGlu(float x, float gate) { return x * Rectified(gate); }

}  // namespace opsim::formula
