// The local memories of one core.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/chip.h"

namespace opsim {

class GuardedMemory;

// The whole UB, at an address of its own. Buffers lie side by side, so a raw pointer can tell which of them it came
// from only by pointing into a view that is that buffer's alone.
struct UbView {
    uint64_t start;
    uint16_t buffer;  // or Address::kNoOwner
};

class LocalMemories {
public:
    LocalMemories();
    ~LocalMemories();

    // A memory that has the right size already keeps its contents, as on a board. The other kind's are there
    // only `withForeign`, for the addresses that a mixed kernel takes on both sides.
    void FitTo(const CoreKind& kind, bool withForeign);

    // Null and 0 for a space that is not local.
    uint8_t* StartOf(Space space) const { return starts_[IndexOf(space)]; }
    uint32_t BytesOf(Space space) const { return bytes_[IndexOf(space)]; }

    // The start of a buffer's view.
    uint8_t* ViewFor(uint16_t buffer);
    // The view that a pointer leads into, or has strayed from.
    std::optional<UbView> ViewAround(uint64_t pointer) const;

private:
    uint8_t* starts_[kMaxSpaces] = {};
    uint32_t bytes_[kMaxSpaces] = {};
    uint32_t storedBytes_[kMaxSpaces] = {};
    std::unique_ptr<GuardedMemory> storage_[kMaxSpaces];
    std::vector<std::unique_ptr<GuardedMemory>> views_;  // by buffer, made when first asked for
};

}  // namespace opsim
