// What the fixpipe does to each sum on its way out: ReLU, then a cast or a quantisation.
#include "cube/mmad/conversion.h"

#include <algorithm>
#include <cmath>

#include "instructions/elements.h"

namespace opsim::cube {
namespace {

using Scales = QuantFacts::Scales;

constexpr QuantFacts kQuantModes[] = {
    {NoQuant, "NoQuant", DType::Undefined, DType::Undefined, Scales::None},
    {F322F16, "F322F16", DType::Float, DType::Half, Scales::None},
    {F322BF16, "F322BF16", DType::Float, DType::BFloat16, Scales::None},
    {DEQF16, "DEQF16", DType::Int32, DType::Half, Scales::One},
    {VDEQF16, "VDEQF16", DType::Int32, DType::Half, Scales::PerColumn},
    {QF322B8_PRE, "QF322B8_PRE", DType::Float, DType::Int8, Scales::One},
    {VQF322B8_PRE, "VQF322B8_PRE", DType::Float, DType::Int8, Scales::PerColumn},
    {REQ8, "REQ8", DType::Int32, DType::Int8, Scales::One},
    {VREQ8, "VREQ8", DType::Int32, DType::Int8, Scales::PerColumn},
};

// The fields of a quantisation parameter.
struct Scale {
    float Factor() const { return BitCast<float>(static_cast<uint32_t>(bits) & 0xFFFFE000); }  // 10 bits of fraction
    uint32_t Shift() const { return (bits >> 32 & 15) + 1; }
    bool Shifts() const { return (bits >> 36 & 1) != 0; }
    int32_t Offset() const { return static_cast<int32_t>((bits >> 37 & 511) ^ 256) - 256; }
    bool IsSigned() const { return (bits >> 46 & 1) != 0; }

    uint64_t bits;
};

// All NaNs become one, since hosts differ in which they make.
void Rectify(const Conversion& conversion, int32_t* sums, uint32_t count)
{
    constexpr int32_t kInfinity = 0x7F800000;
    constexpr int32_t kNan = 0x7FC00000;
    const int32_t largest = conversion.source == DType::Float ? kInfinity : INT32_MAX;
    const int32_t lowest = conversion.hasRelu ? 0 : INT32_MIN;
#pragma omp simd
    for (uint32_t i = 0; i < count; ++i) {
        const int32_t sum = sums[i];
        sums[i] = (sum & INT32_MAX) > largest ? kNan : sum < lowest ? lowest : sum;
    }
}

float Scaled(DType source, uint32_t sum, Scale scale)
{
    if (source == DType::Float) {
        return BitCast<float>(sum) * scale.Factor();
    }
    const auto value = static_cast<int32_t>(sum);
    return static_cast<float>(scale.Shifts() ? std::clamp(value >> scale.Shift(), INT16_MIN, INT16_MAX) : value) *
           scale.Factor();
}

// It saturates to 9 bits before the offset is added, and to 8 after.
uint8_t Quantised(float scaled, Scale scale)
{
    constexpr float kRounder = 0x1.8p23F;
    const float near = scaled == scaled ? std::clamp(scaled, -256.0F, 255.0F) : 0.0F;
    const int32_t lowest = scale.IsSigned() ? INT8_MIN : 0;
    return static_cast<uint8_t>(
        std::clamp(static_cast<int32_t>(near + kRounder - kRounder) + scale.Offset(), lowest, lowest + UINT8_MAX));
}

}  // namespace

bool QuantFacts::Converts(DType from, DType to) const
{
    return source == DType::Undefined ? from == to
                                      : from == source && (to == DType::Uint8 ? DType::Int8 : to) == result;
}

const QuantFacts* QuantFactsOf(QuantMode_t mode)
{
    const auto* found = std::find_if(std::begin(kQuantModes), std::end(kQuantModes),
                                     [&](const QuantFacts& facts) { return facts.mode == mode; });
    return found != std::end(kQuantModes) ? found : nullptr;
}

bool IsValidScale(uint64_t scale)
{
    const auto factor = BitCast<float>(static_cast<uint32_t>(scale));
    return factor == 0 || std::isnormal(factor);
}

void Convert(const Conversion& conversion, uint32_t* sums, uint32_t rows)
{
    const uint32_t count = rows * conversion.columns;
    const DType result = conversion.quant.result;
    Rectify(conversion, reinterpret_cast<int32_t*>(sums), count);
    auto* floats = reinterpret_cast<float*>(sums);
    auto* bytes = reinterpret_cast<uint8_t*>(sums);
    for (uint32_t i = 0; conversion.quant.scales != Scales::None && i < count;) {
        for (uint32_t column = 0; column < conversion.columns; ++column, ++i) {
            const Scale scale = {conversion.scales[column]};
            const float scaled = Scaled(conversion.source, sums[i], scale);
            if (result == DType::Int8) {
                bytes[i] = Quantised(scaled, scale);
            } else {
                floats[i] = scaled;
            }
        }
    }
    if (IsFloating(result)) {
        StoreFloats(result, floats, sums, count, conversion.registers);
    }
}

}  // namespace opsim::cube
