// Kernels that are compiled when a launch first asks for them, by scripts/opsmath/build/on_demand.py.
#pragma once

#include <cstdint>
#include <string>

namespace opsim {

// Never so in an installed package.
bool IsOnDemand(const std::string& kernelFolder);

// The path of the library. Throws a Failure that says why there is none.
std::string CompiledOnDemand(const std::string& kernelFolder, size_t row, uint64_t key);

}  // namespace opsim
