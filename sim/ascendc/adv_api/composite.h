// High-level calls: how an elementwise one becomes a single instruction.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim {

struct Composite;

// The last arguments of a call: sharedTmpBuffer, calCount, both or neither. Without a count the whole source is worked
// on; without a buffer the UB's free space is used.
struct Extent {
    using Buffer = AscendC::LocalTensor<uint8_t>;

    constexpr Extent() = default;
    constexpr explicit Extent(uint32_t elements) : count(elements) {}
    constexpr explicit Extent(const Buffer& tensor) : buffer(&tensor) {}
    constexpr Extent(const Buffer& tensor, uint32_t elements) : buffer(&tensor), count(elements) {}

    constexpr uint32_t CountOr(uint32_t whole) const { return count < 0 ? whole : static_cast<uint32_t>(count); }

    const Buffer* buffer = nullptr;
    int64_t count = -1;
};

template <size_t kLeast, typename... Arguments>
using IfExtent = std::enable_if_t<sizeof...(Arguments) >= kLeast && std::is_constructible_v<Extent, Arguments...>, int>;

// Each ends the template parameters of a function that the manual declares once for each form of an Extent. The types
// are deduced, from a call or from the function pointer that is wanted.
#define OPSIM_EXTENT typename... Extent, opsim::IfExtent<1, Extent...> = 0
#define OPSIM_OPTIONAL_EXTENT typename... Extent, opsim::IfExtent<0, Extent...> = 0

void IssueComposite(const Composite& composite, const Instruction& instruction);

template <bool isReuseSource, typename T, typename U>
void IssueComposite(const Composite& composite, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src0,
                    const Operand& src1, const Extent& extent, CallSite at, uint64_t scalar = 0,
                    uint8_t taylorLevel = 0)
{
    Instruction instruction = UnaryCall(dst, src0, FirstElements(extent.CountOr(src0.GetSize())), {}, at, scalar,
                                        CompositeOptions{0, isReuseSource, taylorLevel});
    instruction.src[1] = src1;
    if (extent.buffer != nullptr) {
        instruction.scratch = OperandOf(*extent.buffer);
        instruction.parameters.composite.scratchBytes = extent.buffer->GetSize();
    }
    IssueComposite(composite, instruction);
}

}  // namespace opsim
