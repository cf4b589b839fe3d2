// Sorting and transposing intrinsics: the device compiler's own instructions, on raw pointers.
#pragma once

#include "basic_api/lane_intrinsics.h"
#include "basic_api/sort.h"
#include "basic_api/transpose.h"

namespace opsim {

// A pointer has no length, but the instructions know their own.
template <typename T>
AscendC::LocalTensor<T> TensorAt(const T* pointer)
{
    return {UbAddressOf(pointer), 0, AscendC::TPosition::VECCALC};
}

}  // namespace opsim

template <typename T>
OPSIM_API void vtranspose(T* dst, const T* src)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    AscendC::Transpose(opsim::TensorAt(dst), opsim::TensorAt(src));
}

template <typename T>
OPSIM_API void vbitsort(T* dst, const T* scores, const uint32_t* indices, uint8_t repeat)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    AscendC::Sort32(opsim::TensorAt(dst), opsim::TensorAt(scores), opsim::TensorAt(indices), repeat);
}

// `lengths` has 16 bits for each list. `config` has the repeats in bits 0 to 7, the valid lists in bits 8 to 11, and
// in bit 12 whether to stop when a list is used up.
template <typename T>
OPSIM_API void vmrgsort4(T* dst, T* const lists[AscendC::MRG_SORT_ELEMENT_LEN], uint64_t lengths, uint64_t config)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    using opsim::TensorAt;
    const auto lengthOf = [lengths](int list) { return static_cast<uint16_t>(lengths >> 16 * list); };
    const uint16_t each[] = {lengthOf(0), lengthOf(1), lengthOf(2), lengthOf(3)};
    const auto listAt = [&](int list) { return TensorAt(lists[(config >> (8 + list) & 1) != 0 ? list : 0]); };
    AscendC::MrgSort(
        TensorAt(dst), {listAt(0), listAt(1), listAt(2), listAt(3)},
        {each, (config >> 12 & 1) != 0, static_cast<uint16_t>(config >> 8 & 15), static_cast<uint16_t>(config & 255)});
}

OPSIM_API inline int64_t get_vms4_sr()
{
    return static_cast<int64_t>(opsim::Issue({&opsim::ops::kGetMrgSortResult, OPSIM_CALLER, {}, {}, {}, {}}));
}
