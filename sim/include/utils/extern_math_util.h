// Arithmetic that reports overflow. Each returns true when the result does not fit.
#pragma once

#include <cstdint>
#include <limits>

namespace ge {

template <typename Left, typename Right, typename Result>
bool MulOverflow(Left left, Right right, Result& result)
{
    return __builtin_mul_overflow(left, right, &result);
}

template <typename Left, typename Right, typename Result>
bool AddOverflow(Left left, Right right, Result& result)
{
    return __builtin_add_overflow(left, right, &result);
}

template <typename Value, typename Multiple, typename Result>
bool RoundUpOverflow(Value value, Multiple multiple, Result& result)
{
    if (multiple == 0) {
        return true;
    }
    const auto remainder = value % multiple;
    return AddOverflow(value, remainder == 0 ? 0 : multiple - remainder, result);
}

template <typename T>
struct IntegerChecker {
    template <typename Value>
    static bool Compat(Value value)
    {
        T narrowed;
        return !AddOverflow(value, 0, narrowed);
    }
};

}  // namespace ge
