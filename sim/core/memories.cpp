#include "core/memories.h"

#include <atomic>

#include "core/fiber.h"

namespace opsim {
namespace {

// At a multiple of 2^32 the low half of a pointer is its offset, which is all that it is on the device.
uintptr_t NextLocalAddress()
{
    static std::atomic<uint32_t> count{0};
    return uintptr_t{0x2000U + count++ % 0x1000U} << 32;
}

}  // namespace

LocalMemories::LocalMemories() = default;
LocalMemories::~LocalMemories() = default;

void LocalMemories::FitTo(const CoreKind& kind)
{
    for (uint32_t space = 0; space < kMaxSpaces; ++space) {
        if (const uint32_t bytes = kind.memories[space].bytes; bytes != bytes_[space]) {
            storage_[space] = bytes == 0 ? nullptr : std::make_unique<GuardedMemory>(bytes, NextLocalAddress());
            starts_[space] = bytes == 0 ? nullptr : storage_[space]->data();
            bytes_[space] = bytes;
        }
    }
}

}  // namespace opsim
