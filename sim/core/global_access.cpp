// Reading and writing global memory within its regions, atomically where the core is told to.
#include <cstring>

#include "basic_api/types.h"
#include "core/core.h"
#include "core/monitor.h"

namespace opsim {
namespace {

// The part of an access that lies within its region.
struct Clipped {
    uint8_t* global = nullptr;
    uint64_t skipped = 0;
    uint64_t bytes = 0;
};

Clipped Clip(const Launch& launch, const Address& address, uint64_t offset, uint64_t bytes)
{
    if (address.owner >= launch.regions.size()) {
        return {};
    }
    const Region& region = launch.regions[address.owner];
    const uint64_t base = reinterpret_cast<uint64_t>(region.base);
    const uint64_t start = address.value + offset;
    const uint64_t begin = std::max(start, base);
    const uint64_t end = std::min(start + bytes, base + region.bytes);
    return begin < end ? Clipped{region.base + (begin - base), begin - start, end - begin} : Clipped{};
}

template <typename T>
void Combine(AtomicMode mode, uint8_t* to, const uint8_t* from, uint64_t bytes)
{
    using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
    for (uint64_t offset = 0; offset + sizeof(T) <= bytes; offset += sizeof(T)) {
        T old;
        T given;
        std::memcpy(&old, to + offset, sizeof(T));
        std::memcpy(&given, from + offset, sizeof(T));
        const Wide left = old;
        const Wide right = given;
        const bool replaces = right != right || (mode == AtomicMode::Max ? right > left : right < left);
        const T result = mode == AtomicMode::Add ? static_cast<T>(left + right) : replaces ? given : old;
        std::memcpy(to + offset, &result, sizeof(T));
    }
}

void WriteAtomically(const Registers& registers, uint8_t* to, const uint8_t* from, uint64_t bytes)
{
    // The cores of one launch take turns, but launches on other streams may add to the same memory.
    static Monitor monitor;
    const Locked locked(monitor);
    switch (registers.atomicType) {
        case DType::Int8: Combine<int8_t>(registers.atomicMode, to, from, bytes); break;
        case DType::Int16: Combine<int16_t>(registers.atomicMode, to, from, bytes); break;
        case DType::Int32: Combine<int32_t>(registers.atomicMode, to, from, bytes); break;
        case DType::Half: Combine<half>(registers.atomicMode, to, from, bytes); break;
        case DType::BFloat16: Combine<bfloat16_t>(registers.atomicMode, to, from, bytes); break;
        default: Combine<float>(registers.atomicMode, to, from, bytes); break;
    }
}

}  // namespace

void Core::ReadGlobal(const Operand& from, uint64_t byteOffset, void* to, uint64_t bytes) const
{
    const Clipped part = Clip(*launch_, from.address, byteOffset, bytes);
    if (part.bytes > 0) {
        std::memcpy(static_cast<uint8_t*>(to) + part.skipped, part.global, part.bytes);
    }
}

void Core::WriteGlobal(const Operand& to, uint64_t byteOffset, const void* from, uint64_t bytes)
{
    const Clipped part = Clip(*launch_, to.address, byteOffset, bytes);
    const uint8_t* source = static_cast<const uint8_t*>(from) + part.skipped;
    if (part.bytes == 0) {
        return;
    }
    if (registers.atomicMode == AtomicMode::None) {
        std::memcpy(part.global, source, part.bytes);
    } else {
        WriteAtomically(registers, part.global, source, part.bytes);
    }
}

}  // namespace opsim
