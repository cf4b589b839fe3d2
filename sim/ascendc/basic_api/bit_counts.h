// Scalar bits: counting and finding them.
#pragma once

#include "basic_api/types.h"

namespace AscendC {

template <typename T, typename U = uint64_t>
U GetScalarBitcodeValue(T value)
{
    return opsim::FromBits<U>(opsim::ToBits(value));
}

template <int countValue>
int64_t GetBitCount(uint64_t value)
{
    static_assert(countValue == 0 || countValue == 1, "GetBitCount counts the bits that are 0 or those that are 1");
    return __builtin_popcountll(countValue == 1 ? value : ~value);
}

template <int countValue>
int64_t ScalarGetCountOfValue(uint64_t value)
{
    return GetBitCount<countValue>(value);
}

template <int countValue>
int64_t GetSFFValue(uint64_t value)
{
    static_assert(countValue == 0 || countValue == 1, "GetSFFValue finds the first 0 or the first 1");
    return __builtin_ffsll(countValue == 1 ? value : ~value) - 1;
}

template <int countValue>
int64_t ScalarGetSFFValue(uint64_t value)
{
    return GetSFFValue<countValue>(value);
}

inline int64_t CountLeadingZero(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
inline int64_t ScalarCountLeadingZero(uint64_t value) { return CountLeadingZero(value); }

inline int64_t CountBitsCntSameAsSignBit(int64_t value)
{
    return value == 0 || value == -1 ? -1 : __builtin_clrsbll(value);
}

}  // namespace AscendC
