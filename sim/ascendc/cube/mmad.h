// Cube arithmetic: matrix products into the L0C, and their modes.
#pragma once

#include "basic_api/repeat_params.h"
#include "basic_api/tensor.h"
#include "cube/fixpipe.h"
#include "cube/mmad_calls.h"
#include "cube/mmad_intrinsics.h"
#include "cube/mmad_other_chips.h"

namespace AscendC {

template <typename T, typename U, typename S>
OPSIM_API void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                    const MmadParams& mmadParams)
{
    OPSIM_TAKES(Mmad, PrimT<T>(PrimT<U>));
    static_assert(std::is_same_v<PrimT<U>, PrimT<S>>, "fm and filter of Mmad must have one type");
    opsim::cube::Mmad(opsim::OperandOf(dst), opsim::OperandOf(fm), opsim::OperandOf(filter), mmadParams, OPSIM_CALLER);
}

template <typename T, typename U, typename S, typename V>
OPSIM_API void Mmad(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter,
                    const LocalTensor<V>& bias, const MmadParams& mmadParams)
{
    OPSIM_TAKES_AS("Mmad with a bias", MmadWithBias, PrimT<T>(PrimT<U>));
    static_assert(std::is_same_v<PrimT<U>, PrimT<S>>, "fm and filter of Mmad must have one type");
    static_assert(std::is_same_v<PrimT<T>, PrimT<V>>, "bias and dst of Mmad must have one type");
    opsim::cube::Mmad(opsim::OperandOf(dst), opsim::OperandOf(fm), opsim::OperandOf(filter), opsim::OperandOf(bias),
                      mmadParams, OPSIM_CALLER);
}

template <typename T = int32_t, typename U = int8_t>
OPSIM_API void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<U>& filter,
                              const MmadParams& mmadParams)
{
    OPSIM_TAKES(MmadWithSparse, PrimT<T>(PrimT<U>));
    opsim::cube::MmadWithSparse(opsim::OperandOf(dst), opsim::OperandOf(fm), opsim::OperandOf(filter), mmadParams,
                                OPSIM_CALLER);
}

OPSIM_API inline void SetHF32Mode(bool hf32Mode) { opsim::cube::SetHf32(hf32Mode, OPSIM_CALLER); }

OPSIM_API inline void SetHF32Mode(HF32Mode mode) { opsim::cube::SetHf32(mode == HF32Mode::ENABLE, OPSIM_CALLER); }

OPSIM_API inline void SetHF32TransMode(bool hf32TransMode)
{
    opsim::cube::SetHf32TiesToZero(hf32TransMode, OPSIM_CALLER);
}

OPSIM_API inline void SetHF32TransMode(HF32TransMode mode)
{
    opsim::cube::SetHf32TiesToZero(mode == HF32TransMode::NEAREST_ZERO, OPSIM_CALLER);
}

OPSIM_API inline void SetMMLayoutTransform(bool mmLayoutMode)
{
    opsim::cube::SetMmadRowMajor(mmLayoutMode, OPSIM_CALLER);
}

OPSIM_API inline void SetMMRowMajor() { opsim::cube::SetMmadRowMajor(true, OPSIM_CALLER); }

OPSIM_API inline void SetMMColumnMajor() { opsim::cube::SetMmadRowMajor(false, OPSIM_CALLER); }

}  // namespace AscendC
