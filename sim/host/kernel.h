// The kernel that tiling has chosen.
#pragma once

#include "core/launch.h"
#include "host/call.h"
#include "opsim/kernel_binary.h"

namespace opsim {

struct Kernel {
    const PackagedOperator* op;
    size_t row;
    KernelEntry entry;
    bool autoSync;
    bool fillsOutputs;  // with their InitValue; CANN does that only after SetNeedAtomic(true)
    uint32_t dynamicUbBytes;
    CubeEntry cube;
};

// Fails for an unknown dimension, or a size that 64 bits cannot hold.
uint64_t ByteSize(const NodeTensor& tensor, const std::string& name);

}  // namespace opsim
