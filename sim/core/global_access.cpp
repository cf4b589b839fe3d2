// Reading and writing global memory within its regions, atomically where the core is told to.
#include <cstring>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "basic_api/types.h"
#include "core/core.h"
#include "core/monitor.h"

namespace opsim {
namespace {

constexpr uint64_t kLargeRegionBytes = 16 << 20;
constexpr uint64_t kLongBurstBytes = 4096;

// The part of an access that lies within its region.
struct Clipped {
    uint8_t* global = nullptr;
    uint64_t skipped = 0;
    uint64_t bytes = 0;
};

OPSIM_INLINE Clipped Clip(const Launch& launch, const Address& address, uint64_t offset, uint64_t bytes)
{
    const Region* region = RegionOf(launch, address);
    if (region == nullptr) {
        return {};
    }
    const uint64_t base = reinterpret_cast<uint64_t>(region->base);
    const uint64_t start = address.value + offset;
    const uint64_t begin = std::max(start, base);
    const uint64_t end = std::min(start + bytes, base + region->bytes);
    return begin < end ? Clipped{region->base + (begin - base), begin - start, end - begin} : Clipped{};
}

// Spares the host reading lines that it is about to overwrite, as memcpy does when it sees all of a large copy.
// Meanwhile fetches what the kernel will probably read next, so that reading and writing overlap.
void CopyPastCache(uint8_t* to, const uint8_t* from, uint64_t bytes, [[maybe_unused]] uintptr_t nextRead)
{
    uint64_t done = 0;
#ifdef __SSE2__
    constexpr uint64_t kLineBytes = 64;
    done = -reinterpret_cast<uintptr_t>(to) % kLineBytes;
    std::memcpy(to, from, done);
    for (; done + kLineBytes <= bytes; done += kLineBytes) {
        const auto* source = reinterpret_cast<const __m128i*>(from + done);
        auto* target = reinterpret_cast<__m128i*>(to + done);
        __builtin_prefetch(reinterpret_cast<const void*>(nextRead + done));
#pragma GCC unroll 4
        for (int part = 0; part < 4; ++part) {
            _mm_stream_si128(target + part, _mm_loadu_si128(source + part));
        }
    }
    _mm_sfence();
#endif
    std::memcpy(to + done, from + done, bytes - done);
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
        lastReadEnd_ = reinterpret_cast<uintptr_t>(part.global + part.bytes);
    }
}

void Core::WriteGlobal(const Operand& to, uint64_t byteOffset, const void* from, uint64_t bytes)
{
    const Clipped part = Clip(*launch_, to.address, byteOffset, bytes);
    const uint8_t* source = static_cast<const uint8_t*>(from) + part.skipped;
    if (part.bytes == 0) {
        return;
    }
    if (registers.atomicMode != AtomicMode::None) {
        WriteAtomically(registers, part.global, source, part.bytes);
    } else if (part.bytes >= kLongBurstBytes && RegionOf(*launch_, to.address)->bytes >= kLargeRegionBytes) {
        CopyPastCache(part.global, source, part.bytes, lastReadEnd_);
    } else {
        std::memcpy(part.global, source, part.bytes);
    }
}

}  // namespace opsim
