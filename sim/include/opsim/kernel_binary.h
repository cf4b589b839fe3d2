// What one compiled variant of a kernel exports. The dispatch generated for each operator defines it.
#pragma once

#include <cstdint>

namespace opsim {

struct KeyedEntry {
    uint64_t tilingKey;
    // Arguments: the inputs, the outputs, the workspace, the tiling data.
    void (*entry)(uint8_t* const* arguments);
};

struct KernelBinary {
    const KeyedEntry* entries;
    uint32_t entryCount;
    bool anyKey;  // the kernel names no tiling key, so its one entry serves them all
    bool autoSync;
};

}  // namespace opsim

extern "C" __attribute__((visibility("default"))) const opsim::KernelBinary opsim_kernel_binary;
