#include "core/memories.h"

#include <algorithm>
#include <atomic>

#include "core/fiber.h"

namespace opsim {
namespace {

// Each view takes three of the mappings that a process may have. Only pools make more buffers than this.
constexpr uint16_t kMostViews = 128;

// At a multiple of 2^32 the low half of a pointer is its offset, which is all that it is on the device. The step keeps
// an index that has wrapped at 32 bits from leading into the next of them.
uintptr_t NextLocalAddress()
{
    static std::atomic<uint32_t> count{0};
    return uintptr_t{0x2000U + 37 * count++ % 0x3000U} << 32;
}

bool IsNear(const GuardedMemory* memory, uint64_t pointer)
{
    constexpr uint64_t kGuard = GuardedMemory::kGuardBytes;
    return memory != nullptr &&
           pointer + kGuard - reinterpret_cast<uint64_t>(memory->data()) < memory->bytes() + 2 * kGuard;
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
            views_.clear();
        }
    }
}

uint8_t* LocalMemories::ViewFor(uint16_t buffer)
{
    if (buffer >= kMostViews) {
        return StartOf(Space::Ub);
    }
    views_.resize(std::max<size_t>(views_.size(), buffer + 1));
    std::unique_ptr<GuardedMemory>& view = views_[buffer];
    if (view == nullptr) {
        view = storage_[IndexOf(Space::Ub)]->Mirror(NextLocalAddress());
    }
    return view != nullptr ? view->data() : StartOf(Space::Ub);
}

std::optional<UbView> LocalMemories::ViewAround(uint64_t pointer) const
{
    for (uint16_t buffer = 0; buffer < views_.size(); ++buffer) {
        if (IsNear(views_[buffer].get(), pointer)) {
            return UbView{reinterpret_cast<uint64_t>(views_[buffer]->data()), buffer};
        }
    }
    if (IsNear(storage_[IndexOf(Space::Ub)].get(), pointer)) {
        return UbView{reinterpret_cast<uint64_t>(StartOf(Space::Ub)), Address::kNoOwner};
    }
    return std::nullopt;
}

}  // namespace opsim
