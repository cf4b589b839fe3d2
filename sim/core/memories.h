// The local memories of one core.
#pragma once

#include <memory>

#include "core/chip.h"

namespace opsim {

class GuardedMemory;

class LocalMemories {
public:
    LocalMemories();
    ~LocalMemories();

    // A memory that has the right size already keeps its contents, as on a board.
    void FitTo(const CoreKind& kind);

    // Null and 0 for a space that is not local.
    uint8_t* StartOf(Space space) const { return starts_[IndexOf(space)]; }
    uint32_t BytesOf(Space space) const { return bytes_[IndexOf(space)]; }

private:
    uint8_t* starts_[kMaxSpaces] = {};
    uint32_t bytes_[kMaxSpaces] = {};
    std::unique_ptr<GuardedMemory> storage_[kMaxSpaces];
};

}  // namespace opsim
