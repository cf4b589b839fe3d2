// The arithmetic of reductions.
#include "instructions/shapes/folds.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "instructions/elements.h"

namespace opsim {

constexpr float kLargestHalf = 65504;

Folder::Folder(Fold fold, DType dtype, const Core& core)
    : fold_(fold), dtype_(dtype), saturate_(core.registers.saturate)
{
}

void Folder::Load(const uint8_t* from, float* to, size_t count) const { LoadFloats(dtype_, from, to, count); }

uint64_t Folder::Bits(float value) const
{
    if (dtype_ == DType::Float) {
        return BitCast<uint32_t>(value);
    }
    return dtype_ == DType::Half ? Half(value).bits : static_cast<uint8_t>(value);
}

void Folder::Store(uint8_t* to, float value) const
{
    const uint64_t bits = Bits(value);
    std::memcpy(to, &bits, BitsOf(dtype_) / 8);
}

float Folder::Identity() const
{
    constexpr float kIdentities[] = {-0.0F, -INFINITY, INFINITY, 1.0F};
    return kIdentities[static_cast<int>(fold_)];
}

float Folder::Round(float value) const
{
    if (dtype_ != DType::Half) {
        return value;
    }
    if (saturate_) {
        value = std::isnan(value) ? 0 : std::clamp(value, -kLargestHalf, kLargestHalf);
    }
    return Half(value);
}

float Folder::Tree(float* values, size_t count) const
{
    if (fold_ == Fold::Max || fold_ == Fold::Min) {
        return Round(values[FindExtreme(values, count)]);
    }
    for (; count > 1; count = (count + 1) / 2) {
        for (size_t i = 0; i < count / 2; ++i) {
            const float left = values[2 * i];
            const float right = values[2 * i + 1];
            values[i] = Round(fold_ == Fold::Sum ? left + right : left * right);
        }
        if (count % 2 != 0) {
            values[count / 2] = values[count - 1];
        }
    }
    return Round(values[0]);
}

size_t Folder::FindExtreme(const float* values, size_t count) const
{
    size_t best = 0;
    for (size_t i = 0; i < count; ++i) {
        if (std::isnan(values[i])) {
            return i;
        }
        if (fold_ == Fold::Max ? values[i] > values[best] : values[i] < values[best]) {
            best = i;
        }
    }
    return best;
}

}  // namespace opsim
