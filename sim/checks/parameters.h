// Arguments that the hardware does not accept: values out of range, tensors without memory, misaligned addresses.
#pragma once

#include <cinttypes>

#include "checks/check.h"

namespace opsim {

inline constexpr Rule kOutOfRange{
    "parameter-out-of-range",
    "split the work into several calls, and check the units: elements, bytes or 32-byte blocks"};
inline constexpr Rule kUnbound{
    "unbound-tensor",
    "take a LocalTensor from a queue or TBuf after InitBuffer; give a GlobalTensor its address "
    "with SetGlobalBuffer"};
inline constexpr Rule kMisaligned{"misaligned-address",
                                  "keep offsets to that multiple, and copy unaligned data with DataCopyPad"};
inline constexpr Rule kMisalignedOnCube{kMisaligned.name,
                                        "keep offsets to that multiple, by rounding each tile up to whole fractals"};

class ParameterCheck {
public:
    explicit ParameterCheck(Core& core) : core_(core) {}

    bool Passes(const Access& access) const
    {
        return SpaceOf(access) != Space::None && (access.operand.address.value & (AlignmentOf(access) - 1)) == 0;
    }

    void Report(const Instruction& instruction, const Access& access)
    {
        const Address& address = access.operand.address;
        const char* name = instruction.operation->name;
        if (address.space == Space::None) {
            core_.Report(AboutOperand(core_, kUnbound, instruction.at,
                                      Format("%s of %s has no memory", access.role, name), address, {}));
        } else {
            const uint32_t alignment = AlignmentOf(access);
            core_.Report(AboutOperand(core_, core_.IsCube() ? kMisalignedOnCube : kMisaligned, instruction.at,
                                      Format("%s of %s starts %" PRIu64 " bytes past a multiple of %u", access.role,
                                             name, address.value % alignment, alignment),
                                      address, access.hull));
        }
    }

    void ReportLimit(const Instruction& instruction, const Limit& limit)
    {
        const std::string allowed =
            limit.value >= limit.min && limit.value <= limit.max ? Format("a multiple of %" PRId64, limit.multipleOf)
            : limit.min == limit.max                             ? Format("%" PRId64, limit.min)
                                     : Format("from %" PRId64 " to %" PRId64, limit.min, limit.max);
        core_.Report(AboutOperand(core_, kOutOfRange, instruction.at,
                                  Format("%s of %s is %" PRId64 ", but must be %s", limit.name,
                                         instruction.operation->name, limit.value, allowed.c_str()),
                                  {}, {}));
    }

private:
    uint32_t AlignmentOf(const Access& access) const
    {
        return access.alignment != kAlignedAsItsMemory ? access.alignment
                                                       : core_.kind().MemoryOf(SpaceOf(access)).alignment;
    }

    Core& core_;
};

}  // namespace opsim
