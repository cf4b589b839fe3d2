// Finding an operator among the installed packages.
#pragma once

#include <mutex>
#include <set>

#include "core/chip.h"
#include "host/signature.h"
#include "opsim/kernel_binary.h"

namespace opsim {

struct Binary {
    const KernelBinary* vector = nullptr;
    const CubeBinary* cube = nullptr;  // null for a kernel that starts no cube cores
};

// Lives as long as the process.
struct PackagedOperator {
    std::string package;
    std::string kernelFolder;
    const ops::OpDef* def = nullptr;
    Signature signature;
    OpFunctions functions;

    bool ReadsValues(size_t input, bool inTiling) const;
    const Binary& BinaryOf(size_t row, uint64_t key);

    std::set<size_t> rowsThatCountCubes;  // tiling's GetCoreNum gives the number of cube cores for these

    std::mutex mutex;
    std::map<std::pair<const Chip*, uint32_t>, void*> compileInfos;  // by the result of GetCoreNum too
    std::map<std::pair<size_t, uint64_t>, Binary> binaries;          // by dtype row and tiling key
};

// From the first package that defines the type. The order is: opsim_use_package, ASCEND_CUSTOM_OPP_PATH, the
// load_priority of $ASCEND_OPP_PATH/vendors/config.ini, opsim_add_package_of.
PackagedOperator& FindOperator(const std::string& type);
// The same, or else a definition that a package has borrowed for the infershape of an L0 function.
const PackagedOperator& FindInference(const std::string& type);

const Chip& RequireChip();
// The chip itself, unless opsim_show_cores has made it seem smaller.
const Chip& AsTilingSees(const Chip& chip);

}  // namespace opsim
