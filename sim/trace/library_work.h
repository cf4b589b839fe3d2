// Marks the instructions that compiled code issues for a kernel, since its own plain C++ cannot be counted.
#pragma once

#include "core/core.h"
#include "trace/scalar_tally.h"

namespace opsim {

// While one lives, the timing model charges the Matmul API's scalar work for the core's products and copies.
class LibraryWork {
public:
    explicit LibraryWork(const Core& core) : core_(core) { Deepen(1); }
    LibraryWork(const LibraryWork&) = delete;
    LibraryWork& operator=(const LibraryWork&) = delete;
    ~LibraryWork() { Deepen(-1); }

private:
    void Deepen(int by)
    {
        if (core_.tally != nullptr) {
            core_.tally->libraryDepth += by;
        }
    }

    const Core& core_;
};

}  // namespace opsim
