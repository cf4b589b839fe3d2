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

// How far a pointer is from a view, unless it may as well have come from something else. Nothing but views lies where
// NextLocalAddress puts them.
std::optional<uint64_t> Distance(const GuardedMemory& view, uint64_t pointer)
{
    const auto start = reinterpret_cast<uint64_t>(view.data());
    const uint64_t distance = pointer < start ? start - pointer : pointer - start;
    const uint64_t reach = static_cast<uint32_t>(start) == 0 ? uint64_t{1} << 36
                           : pointer < start                 ? GuardedMemory::kGuardBytes
                                                             : view.bytes() + GuardedMemory::kGuardBytes;
    return distance < reach ? std::optional(distance) : std::nullopt;
}

}  // namespace

LocalMemories::LocalMemories() = default;
LocalMemories::~LocalMemories() = default;

void LocalMemories::FitTo(const CoreKind& kind, bool withForeign)
{
    for (uint32_t space = 0; space < kMaxSpaces; ++space) {
        const Memory& memory = kind.memories[space];
        const uint32_t bytes = bytes_[space] = withForeign || !memory.isForeign ? memory.bytes : 0;
        if (bytes != 0 && bytes != storedBytes_[space]) {
            storage_[space] = std::make_unique<GuardedMemory>(storedBytes_[space] = bytes, NextLocalAddress());
            views_.clear();
        }
        starts_[space] = bytes == 0 ? nullptr : storage_[space]->data();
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
    std::optional<UbView> nearest;
    uint64_t least = UINT64_MAX;
    const auto consider = [&](const std::unique_ptr<GuardedMemory>& view, uint16_t buffer) {
        if (const uint64_t distance = view ? Distance(*view, pointer).value_or(least) : least; distance < least) {
            least = distance;
            nearest = {reinterpret_cast<uint64_t>(view->data()), buffer};
        }
    };
    consider(storage_[IndexOf(Space::Ub)], Address::kNoOwner);
    for (uint16_t buffer = 0; buffer < views_.size(); ++buffer) {
        consider(views_[buffer], buffer);
    }
    return nearest;
}

}  // namespace opsim
