// Scalars with traits: the same calls on tensors of a TensorTrait.
#pragma once

#include "basic_api/logic.h"
#include "basic_api/with_scalar.h"

// Where the tensors are of a TensorTrait, the scalar is of its element type. `rounding` ends the masked form.
#define OPSIM_WITH_TRAIT(name, rounding, ...)                                                                          \
    template <typename T, bool isSetMask = true>                                                                       \
    OPSIM_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const typename T::LiteType& scalarValue, \
                        const int32_t& count)                                                                          \
    {                                                                                                                  \
        OPSIM_ON_BEHALF_OF_CALLER;                                                                                     \
        name<PrimT<T>, isSetMask>(opsim::Plain(dst), opsim::Plain(src), scalarValue, count);                           \
    }                                                                                                                  \
    template <typename T, bool isSetMask = true, OPSIM_MASK_TYPE>                                                      \
    OPSIM_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const typename T::LiteType& scalarValue, \
                        Mask mask, uint8_t repeatTime, const UnaryRepeatParams& repeatParams rounding())               \
    {                                                                                                                  \
        OPSIM_ON_BEHALF_OF_CALLER;                                                                                     \
        name<PrimT<T>, isSetMask>(opsim::Plain(dst), opsim::Plain(src), scalarValue, mask, repeatTime, __VA_ARGS__);   \
    }
#define OPSIM_NO_ROUNDING()
#define OPSIM_ROUNDING() , bool roundEn = false

namespace opsim {

template <typename T>
AscendC::LocalTensor<ElementOf<T>> Plain(const AscendC::LocalTensor<T>& tensor)
{
    return tensor.template ReinterpretCast<ElementOf<T>>();
}

}  // namespace opsim

namespace AscendC {

OPSIM_WITH_TRAIT(Adds, OPSIM_NO_ROUNDING, repeatParams)
OPSIM_WITH_TRAIT(Muls, OPSIM_NO_ROUNDING, repeatParams)
OPSIM_WITH_TRAIT(Maxs, OPSIM_NO_ROUNDING, repeatParams)
OPSIM_WITH_TRAIT(Mins, OPSIM_NO_ROUNDING, repeatParams)
OPSIM_WITH_TRAIT(LeakyRelu, OPSIM_NO_ROUNDING, repeatParams)
OPSIM_WITH_TRAIT(ShiftLeft, OPSIM_NO_ROUNDING, repeatParams)
OPSIM_WITH_TRAIT(ShiftRight, OPSIM_ROUNDING, repeatParams, roundEn)

}  // namespace AscendC

#undef OPSIM_WITH_TRAIT
#undef OPSIM_NO_ROUNDING
#undef OPSIM_ROUNDING
