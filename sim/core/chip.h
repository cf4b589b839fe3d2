// The simulated chip, as its file in sim/chips describes it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "opsim/instruction.h"

namespace opsim {

struct BlockShape;

// The room that the simulator has for a chip.
constexpr uint32_t kMaxPipes = 8;
constexpr uint32_t kMaxSpaces = 14;
constexpr uint32_t kMaxEventIds = 16;
constexpr uint32_t kMaxCrossCoreFlags = 64;
constexpr uint32_t kMutexIds = 32;
// Unlock is announced as SetFlag and Lock as WaitFlag, of this id plus the mutex's. The id alone pairs them.
constexpr uint32_t kFirstMutexFlag = 0xFF00;
// Plus a fractal of the L0C: how the unit flag orders the fixpipe after the cube.
constexpr uint32_t kFirstUnitFlag = kFirstMutexFlag + kMutexIds;
constexpr uint32_t kDTypeNumbers = 64;
constexpr uint32_t kApiPipeNumbers = 16;

// The place of a pipe in the chip's list. The scalar pipe, which issues all instructions, is the first.
enum class Pipe : uint8_t { Scalar };

constexpr uint32_t IndexOf(Pipe pipe) { return static_cast<uint32_t>(pipe); }
constexpr uint32_t IndexOf(Space space) { return static_cast<uint32_t>(space); }
constexpr uint32_t IndexOf(DType dtype) { return static_cast<uint32_t>(dtype); }

// In the order of AscendC::RoundMode.
constexpr const char* kRoundModeNames[] = {"NONE", "RINT", "FLOOR", "CEIL", "ROUND", "TRUNC", "ODD", "HYBRID"};

struct DTypeSet {
    bool Has(DType dtype) const { return (bits >> IndexOf(dtype) & 1) != 0; }
    std::string Names() const;

    uint64_t bits = 0;
};

struct Memory {
    const char* name = "memory that the chip lacks";
    uint32_t bytes = 0;
    uint32_t alignment = 1;      // a power of two
    uint32_t withheldBytes = 0;  // the last of `bytes`, which the toolkit keeps from all buffers
    bool isForeign = false;      // of the other kind of core. A TPipe still cuts buffers from it

    uint32_t BytesForBuffers() const { return bytes - withheldBytes; }
};

// A vector core or a cube core.
struct CoreKind {
    const char* NameOf(Pipe pipe) const { return pipeNames[IndexOf(pipe)]; }
    const Memory& MemoryOf(Space space) const { return memories[IndexOf(space)]; }
    bool HasEvent(Pipe from, Pipe to) const { return events[IndexOf(from)][IndexOf(to)]; }
    // Of a pipe_t. The pipes of other kinds of core have none.
    std::optional<Pipe> PipeOf(uint32_t apiNumber) const
    {
        return apiNumber < kApiPipeNumbers ? pipesByApiNumber[apiNumber] : std::nullopt;
    }

    // If so, each memory-based call is a function over them. The hardware keeps such functions in order.
    bool HasVectorRegisters() const { return vectorRegisterBytes != 0; }

    uint32_t pipeCount;
    const char* pipeNames[kMaxPipes];
    std::optional<Pipe> pipesByApiNumber[kApiPipeNumbers];
    bool isCube;
    Pipe vectorPipe;  // or, on a cube core, the one that multiplies
    uint32_t spaceCount;
    Memory memories[kMaxSpaces];
    std::optional<Pipe> copyPipes[kMaxSpaces][kMaxSpaces];  // by source, then destination
    bool events[kMaxPipes][kMaxPipes];
    uint32_t eventIds;
    uint32_t crossCoreFlags;
    uint32_t pipeBuffers;  // how many a TPipe gives out
    uint32_t cacheLineBytes;
    uint32_t vectorRegisterBytes;
};

// What operations take, where the compiler lets anything through.
struct Repertoire {
    DTypeSet atomics, andOrByCount, compare, compareEqual, select, copy;
    uint8_t castModes[kDTypeNumbers][kDTypeNumbers];  // by source, then result: a bit for each RoundMode
};

// Lives as long as the process, and so do its texts.
struct Chip {
    // Of any kind of core; 0 for a memory that the chip lacks.
    uint64_t BytesOfMemory(std::string_view memory) const;
    uint32_t BlocksAtOnce(const BlockShape& shape) const;

    const char* name;    // "Ascend910B3"
    const char* family;  // "Atlas A2"
    const char* soc;     // "ascend910b"
    const char* shortSocVersion;
    uint32_t architecture;
    uint32_t vectorCores;
    uint32_t cubeCores;
    uint32_t clockMhz;
    uint32_t systemCounterMhz;
    uint32_t ubBytesReported;  // what GetCoreMemSize tells tiling
    uint32_t ubBytesReserved;
    uint64_t l2Bytes;
    uint64_t l2BytesPerCycle;
    uint64_t hbmBytes;
    uint64_t hbmBytesPerCycle;
    uint32_t globalPaddingBytes;
    uint64_t systemWorkspaceBytes;
    uint32_t taskTimeoutSeconds;
    CoreKind core;  // a vector core
    CoreKind cube;  // without pipes where it is not simulated
    Repertoire takes;
    std::vector<std::pair<std::string, uint64_t>> memorySizes;
};

// The chip of a description by scripts/opsmath/chips/sources.py; null, with the error recorded, if there is no room for
// it.
const Chip* DescribedChip(std::string_view description);

// The chip that OPSMATH_SIM_CHIP names now, or the default; null, with the error recorded, for an unknown name.
const Chip* FindChip();

// As FindChip, for use once aclInit or a launch has accepted the name.
const Chip& CurrentChip();

}  // namespace opsim
