// A vector core cannot reach the L1. It leaves its data in global memory, and asks the cube core to load it.
#pragma once

#include "basic_api/data_copy.h"

namespace opsim {

// A copy from global memory into the L1.
struct L1Load {
    Operand dst;
    Operand src;
    bool isNdToNz;
    Bursts bursts;
    NdToNz matrices;
};

// For the cube core.
void Perform(const L1Load& load, CallSite at);

// Attached to a vector core by whoever runs a server on its cube core.
struct L1Relay {
    // Global memory that nothing else uses until the next load that is posted has been performed.
    Address (*stage)(uint64_t bytes, CallSite at) = nullptr;
    void (*post)(const L1Load& load, CallSite at) = nullptr;
};

}  // namespace opsim
