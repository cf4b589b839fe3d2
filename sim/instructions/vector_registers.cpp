// Setting and reading the vector unit's registers, which the hardware orders by itself.
#include "basic_api/modes.h"
#include "core/core.h"

namespace opsim {
namespace {

void TouchNothing(const Instruction&, const Core&, Footprint&) {}

void DescribeMaskLength(const Instruction& instruction, const Core&, Footprint& footprint)
{
    footprint.Require({"len", static_cast<int64_t>(instruction.scalar), 0, INT32_MAX});
}

uint64_t SetMaskBits(const Instruction& instruction, Core& core)
{
    core.registers.SetMask(instruction.parameters.mask);
    return 0;
}

uint64_t SetMaskLength(const Instruction& instruction, Core& core)
{
    core.registers.SetMask(FirstBits(instruction.scalar));
    return 0;
}

uint64_t SetMaskMode(const Instruction& instruction, Core& core)
{
    core.registers.counterMask = instruction.scalar != 0;
    return 0;
}

uint64_t SetDeqScale(const Instruction& instruction, Core& core)
{
    core.registers.deqScale = instruction.scalar;
    core.registers.deqTable = instruction.src[0].address;
    return 0;
}

bool& SaturationFlag(const Instruction& instruction, Core& core)
{
    return instruction.parameters.saturation == AscendC::SaturationMode::CAST ? core.registers.saturateCasts
                                                                              : core.registers.saturate;
}

uint64_t SetSaturation(const Instruction& instruction, Core& core)
{
    SaturationFlag(instruction, core) = instruction.scalar != 0;
    return 0;
}

uint64_t GetSaturation(const Instruction& instruction, Core& core) { return SaturationFlag(instruction, core); }

}  // namespace

namespace ops {

extern const Operation kSetMaskBits = {"SetVectorMask", Unit::Scalar, TouchNothing, SetMaskBits, nullptr};
extern const Operation kSetMaskLength = {"SetVectorMask", Unit::Scalar, DescribeMaskLength, SetMaskLength, nullptr};
extern const Operation kSetMaskMode = {"SetMaskMode", Unit::Scalar, TouchNothing, SetMaskMode, nullptr};
extern const Operation kSetDeqScale = {"SetDeqScale", Unit::Scalar, TouchNothing, SetDeqScale, nullptr};
extern const Operation kSetSaturationFlag = {"SetSaturationFlag", Unit::Scalar, TouchNothing, SetSaturation, nullptr};
extern const Operation kGetSaturationFlag = {"GetSaturationFlag", Unit::Scalar, TouchNothing, GetSaturation, nullptr};

}  // namespace ops
}  // namespace opsim
