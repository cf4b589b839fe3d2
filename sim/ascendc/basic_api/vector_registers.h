// Vector registers: mask, dequantisation scale and saturation.
#pragma once

#include "basic_api/modes.h"
#include "basic_api/tensor.h"

namespace opsim::ops {
extern const Operation kSetMaskBits, kSetMaskLength, kSetMaskMode, kSetDeqScale, kSetSaturationFlag, kGetSaturationFlag;
}

namespace opsim {

inline uint64_t AccessRegister(const Operation& operation, SourceLine at, uint64_t value, int64_t second = 0,
                               const Address& table = {})
{
    return Issue({&operation, at, {}, {{table}}, {}, {}, value, {second}});
}

}  // namespace opsim

namespace AscendC {

constexpr int32_t VDEQ_TENSOR_SIZE = 16;

struct VdeqInfo {
    VdeqInfo() = default;
    VdeqInfo(const float scales[], const int16_t offsets[], const bool signModes[])
    {
        __builtin_memcpy(vdeqScale, scales, sizeof(vdeqScale));
        __builtin_memcpy(vdeqOffset, offsets, sizeof(vdeqOffset));
        __builtin_memcpy(vdeqSignMode, signModes, sizeof(vdeqSignMode));
    }

    float vdeqScale[VDEQ_TENSOR_SIZE] = {};
    int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
    bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

inline void SetMaskCount(opsim::SourceLine at = {}) { opsim::AccessRegister(opsim::ops::kSetMaskMode, at, true); }
inline void SetMaskNorm(opsim::SourceLine at = {}) { opsim::AccessRegister(opsim::ops::kSetMaskMode, at, false); }
inline void ResetMask(opsim::SourceLine at = {})
{
    opsim::AccessRegister(opsim::ops::kSetMaskBits, at, UINT64_MAX, -1);
}

// `mode` says how to read the arguments; SetMaskCount and SetMaskNorm change the mode.
// The type of maskHigh is deduced so that a literal 0 after it is never taken for `at`.
template <typename T, MaskMode mode = MaskMode::NORMAL, typename High>
void SetVectorMask(High maskHigh, uint64_t maskLow, opsim::SourceLine at = {})
{
    opsim::AccessRegister(opsim::ops::kSetMaskBits, at, maskLow, static_cast<int64_t>(maskHigh));
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t len, opsim::SourceLine at = {})
{
    opsim::AccessRegister(mode == MaskMode::COUNTER ? opsim::ops::kSetMaskBits : opsim::ops::kSetMaskLength, at,
                          static_cast<uint64_t>(len));
}

inline void SetDeqScale(half scale, opsim::SourceLine at = {})
{
    opsim::AccessRegister(opsim::ops::kSetDeqScale, at, scale.bits);
}

inline void SetDeqScale(float scale, int16_t offset, bool signMode, opsim::SourceLine at = {})
{
    opsim::AccessRegister(opsim::ops::kSetDeqScale, at, opsim::Quantisation{scale, offset, signMode}.Pack());
}

template <typename T>
void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& vdeqInfo, opsim::SourceLine at = {})
{
    static_assert(sizeof(T) == sizeof(uint64_t), "SetDeqScale takes a tensor of uint64_t");
    for (int32_t i = 0; i < VDEQ_TENSOR_SIZE; ++i) {
        vdeq.SetValue(
            i, opsim::Quantisation{vdeqInfo.vdeqScale[i], vdeqInfo.vdeqOffset[i], vdeqInfo.vdeqSignMode[i]}.Pack(), at);
    }
    opsim::AccessRegister(opsim::ops::kSetDeqScale, at, 0, 0, vdeq.address);
}

template <SaturationMode mode>
void SetSaturationFlag(bool enableSat, opsim::SourceLine at = {})
{
    static_assert(mode == SaturationMode::FLOAT || mode == SaturationMode::CAST,
                  "SetSaturationFlag on the Atlas A2 takes only FLOAT and CAST");
    opsim::AccessRegister(opsim::ops::kSetSaturationFlag, at, enableSat, mode == SaturationMode::CAST);
}

template <SaturationMode mode>
bool GetSaturationFlag(opsim::SourceLine at = {})
{
    static_assert(mode == SaturationMode::FLOAT || mode == SaturationMode::CAST,
                  "GetSaturationFlag on the Atlas A2 takes only FLOAT and CAST");
    return opsim::AccessRegister(opsim::ops::kGetSaturationFlag, at, 0, mode == SaturationMode::CAST) != 0;
}

// Bit 48, the only one that the manual gives for the A2, turns saturation off.
template <int8_t startBit, int8_t endBit>
void SetCtrlSpr(int64_t value, opsim::SourceLine at = {})
{
    static_assert(startBit == 48 && endBit == 48, "SetCtrlSpr: the simulator has only bit 48 of the control register");
    SetSaturationFlag<SaturationMode::FLOAT>(value == 0, at);
}

template <int8_t startBit, int8_t endBit>
int64_t GetCtrlSpr(opsim::SourceLine at = {})
{
    static_assert(startBit == 48 && endBit == 48, "GetCtrlSpr: the simulator has only bit 48 of the control register");
    return GetSaturationFlag<SaturationMode::FLOAT>(at) ? 0 : 1;
}

}  // namespace AscendC
