// One run of a kernel on the simulated cores.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>
#include <vector>

namespace opsim {

struct Chip;

// A piece of global memory that the kernel may touch, at its logical size. Regions may alias, as in place.
struct Region {
    enum class Role : uint8_t { Input, Output, Workspace, Parameters };
    std::string name;
    uint8_t* base;
    uint64_t bytes;
    Role role;
    // For a whole allocation: whether anything has stored to it yet. Otherwise only a workspace starts undefined.
    std::atomic<bool>* written = nullptr;
};

using KernelEntry = void (*)(uint8_t* const* arguments);

// The cores that each block starts. A launch numbers its cores block by block, the cube core first.
struct BlockShape {
    uint32_t Cores() const { return cubes + vectors; }
    bool IsMixed() const { return cubes != 0 && vectors != 0; }
    uint32_t BlockOf(uint32_t core) const { return core / Cores(); }
    bool IsCube(uint32_t core) const { return core % Cores() < cubes; }
    uint32_t SubBlockOf(uint32_t core) const { return IsCube(core) ? 0 : core % Cores() - cubes; }
    // What GetBlockIdx gives: its place among the cores of its kind.
    uint32_t IndexInKind(uint32_t core) const
    {
        return IsCube(core) ? BlockOf(core) : BlockOf(core) * vectors + SubBlockOf(core);
    }
    uint32_t CubeOf(uint32_t block) const { return block * Cores(); }
    uint32_t VectorOf(uint32_t block, uint32_t subBlock) const { return block * Cores() + cubes + subBlock; }
    // "core 3" where all are vector cores, or else "cube core 3" or "vector core 7".
    std::string NameOf(uint32_t core) const;

    uint8_t cubes = 0;
    uint8_t vectors = 1;
};

struct Launch {
    uint32_t CoreCount() const { return blockCount * shape.Cores(); }
    std::string NameOfCore(uint32_t core) const { return shape.NameOf(core); }

    std::string operatorType;
    std::string origin;           // the package that the kernel came from
    KernelEntry entry = nullptr;  // as compiled for vector cores
    KernelEntry cubeEntry = nullptr;
    BlockShape shape;
    std::vector<uint8_t*> arguments;
    std::vector<Region> regions;
    uint8_t* systemWorkspace = nullptr;  // the kernel's workspace argument lies Chip::systemWorkspaceBytes beyond it
    uint32_t blockCount = 1;
    uint64_t dynamicUbBytes = 0;  // as <<<>>> or tiling states them; 0 if neither does
    uint64_t tilingKey = 0;
    bool autoSync = true;
    const Chip* chip = nullptr;  // by default, the one that OPSMATH_SIM_CHIP names
};

struct LaunchResult {
    bool failed = false;
    std::string report;  // also written to standard error
    std::string record;  // the launch's line in the journal
};

// Returns when every core has ended. Several threads may run launches at once.
LaunchResult Run(const Launch& launch);

}  // namespace opsim
