// The inverse circular and the gamma functions. The toolkit's polynomials for them are not documented, so the host's
// library or a textbook series stands in, with the toolkit's limits.
#pragma once

#include "instructions/formulas/steps.h"

namespace opsim::formula {

// Eight terms of the Taylor series, which err by 5.6e-5 where the complementary angle takes over.
inline float Asin(float x)
{
    const double square = double{x} * x, small = std::min(square, 1 - square);
    double term = sqrt(small), angle = 0;
    for (int odd = 1; odd < 16; odd += 2) {
        angle += term / odd;
        term *= small * odd / (odd + 1);
    }
    return copysign(square < 0.5 ? angle : M_PI_2 - angle, x);
}

inline float Acos(float x) { return M_PI_2 - Asin(x); }
inline float Atan(float x) { return atanf(Clamped(x, 10000)); }

inline float Lgamma(float x)
{
    int sign = 0;
    return lgammaf_r(x, &sign);
}

// Reflects a negative x, raises a small one by the recurrence, and ends with the asymptotic series.
inline float Digamma(float value)
{
    double x = value;
    double result = 0;
    if (x <= 0) {
        if (x == floor(x)) {
            return x == 0 ? -1 / value : NAN;
        }
        result = -M_PI / tan(M_PI * (x - rint(x)));
        x = 1 - x;
    }
    for (; x < 10; x += 1) {
        result -= 1 / x;
    }
    const double t = 1 / (x * x);
    return static_cast<float>(result + log(x) - 0.5 / x - t * (1.0 / 12 - t * (1.0 / 120 - t * (1.0 / 252 - t / 240))));
}

}  // namespace opsim::formula
