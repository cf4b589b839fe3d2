// High-level calls: how an elementwise one becomes a single instruction.
#pragma once

#include "basic_api/lanewise.h"

namespace opsim {

struct Composite;

// Two optional arguments, so that one declaration serves a call with sharedTmpBuffer, with calCount, with both or
// with neither. Without a count the whole source is worked on; without a buffer the UB's free space is used.
struct Count {
    static constexpr int64_t kWhole = -1;

    constexpr Count() = default;
    constexpr Count(uint32_t elements) : value(elements) {}

    int64_t value = kWhole;
};

struct BufferOrCount {
    constexpr BufferOrCount() = default;
    constexpr BufferOrCount(uint32_t elements) : count(elements) {}
    constexpr BufferOrCount(const AscendC::LocalTensor<uint8_t>& tensor) : buffer(&tensor) {}

    Count count;
    const AscendC::LocalTensor<uint8_t>* buffer = nullptr;
};

// Slots of Instruction::params, after the option.
constexpr int kScratchBytesSlot = 1;
constexpr int kReusesSourceSlot = 2;

void IssueComposite(const Composite& composite, const Instruction& instruction);

template <bool isReuseSource, typename T, typename U>
void IssueComposite(const Composite& composite, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<U>& src0,
                    const Operand& src1, BufferOrCount first, Count second, SourceLine at, uint64_t scalar = 0,
                    int64_t option = 0)
{
    const Count count = second.value != Count::kWhole ? second : first.count;
    Instruction instruction = UnaryCall(
        dst, src0, FirstElements(count.value == Count::kWhole ? src0.GetSize() : count.value), {}, at, scalar, option);
    instruction.src[1] = src1;
    if (first.buffer != nullptr) {
        instruction.scratch = OperandOf(*first.buffer);
        instruction.params[kScratchBytesSlot] = first.buffer->GetSize();
    }
    instruction.params[kReusesSourceSlot] = isReuseSource;
    IssueComposite(composite, instruction);
}

}  // namespace opsim
