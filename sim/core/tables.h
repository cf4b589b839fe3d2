// The global variables of kernels. Those that a kernel takes for global memory, such as constant tables in __gm__, are
// regions that belong to no launch.
#pragma once

#include <optional>

#include "core/launch.h"
#include "core/operation.h"

namespace opsim {

// As g++ describes it to the sanitizer. The padding behind it belongs to nothing.
struct GlobalVariable {
    uint8_t* start;
    uint64_t bytes;
    uint64_t paddedBytes;
    const char* name;
    uint64_t unused[4];
};

void AddGlobalVariables(const GlobalVariable* variables, size_t count);
void RemoveGlobalVariables(const GlobalVariable* variables, size_t count);

// The variable at or right beside an address. Where neither g++ nor the symbol table describes one, it is all between
// the two that g++ has. Nothing, unless the address lies in a loaded library.
std::optional<Region> VariableAround(uint64_t address);

// Its number, for Address::owner.
uint16_t NumberOfTable(const Region& variable);
// Null if no table has this number.
const Region* TableNumbered(uint16_t owner);

// Null for an address that was derived from no region.
inline const Region* RegionOf(const Launch& launch, const Address& address)
{
    return address.space != Space::Global          ? nullptr
           : address.owner < launch.regions.size() ? &launch.regions[address.owner]
                                                   : TableNumbered(address.owner);
}

}  // namespace opsim
