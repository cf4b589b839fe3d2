// What one compiled variant of a kernel exports. The dispatch generated for each operator defines it.
#pragma once

#include <cstdint>

namespace opsim {

struct KeyedEntry {
    uint64_t tilingKey;
    // Arguments: the inputs, the outputs, the workspace, the tiling data. Null if no vector core starts.
    void (*entry)(uint8_t* const* arguments);
};

struct KernelBinary {
    const KeyedEntry* entries;
    uint32_t entryCount;
    bool anyKey;  // the kernel names no tiling key, so its one entry serves them all
    bool autoSync;
};

// The cores of a block, and what the cube core runs. The first that matches a key counts.
struct CubeEntry {
    uint64_t tilingKey;
    bool anyKey;
    uint8_t cubes;
    uint8_t vectors;
    void (*entry)(uint8_t* const* arguments);
};

// A runtime that would run only the vector side lacks this, and so cannot load the kernel.
extern const bool kRunsCubeSides;

struct CubeBinary {
    const CubeEntry* entries;
    uint32_t entryCount;
    const bool* runtime;
};

}  // namespace opsim

extern "C" __attribute__((visibility("default"))) const opsim::KernelBinary opsim_kernel_binary;
// Only if some key starts cube cores.
extern "C" __attribute__((visibility("default"))) const opsim::CubeBinary opsim_cube_binary;
