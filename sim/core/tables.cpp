#include "core/tables.h"

#include <cxxabi.h>

#include <atomic>
#include <map>
#include <memory>

#include "core/monitor.h"
#include "core/source_line.h"

namespace opsim {
namespace {

constexpr uint16_t kFirstTable = 0x8000;  // above the regions of any launch
constexpr size_t kMostTables = Address::kNoOwner - kFirstTable;

struct Variables {
    // Never destroyed, since a stream may still run while the program exits.
    static Variables& Get()
    {
        static auto* const variables = new Variables;
        return *variables;
    }

    Monitor monitor;
    std::map<uint64_t, const GlobalVariable*> byAddress;
    std::map<std::pair<uint8_t*, uint64_t>, uint16_t> numbers;
};

std::atomic<const Region*> numberedTables[kMostTables];

uint64_t StartOf(const GlobalVariable& variable) { return reinterpret_cast<uint64_t>(variable.start); }

// g++ starts the names that it makes up with an asterisk.
Region AsRegion(const GlobalVariable& variable)
{
    return {variable.name[0] == '*' ? "a constant" : variable.name, variable.start, variable.bytes,
            Region::Role::Parameters};
}

}  // namespace

void AddGlobalVariables(const GlobalVariable* variables, size_t count)
{
    Variables& all = Variables::Get();
    const Locked locked(all.monitor);
    for (size_t index = 0; index < count; ++index) {
        all.byAddress[StartOf(variables[index])] = &variables[index];
    }
}

void RemoveGlobalVariables(const GlobalVariable* variables, size_t count)
{
    Variables& all = Variables::Get();
    const Locked locked(all.monitor);
    for (size_t index = 0; index < count; ++index) {
        all.byAddress.erase(StartOf(variables[index]));
    }
}

std::optional<Region> VariableAround(uint64_t address)
{
    Range gap = {0, UINT64_MAX};
    {
        Variables& all = Variables::Get();
        const Locked locked(all.monitor);
        const auto next = all.byAddress.upper_bound(address);
        gap.end = next == all.byAddress.end() ? gap.end : next->first;
        if (next != all.byAddress.begin()) {
            const GlobalVariable& last = *std::prev(next)->second;
            const uint64_t end = StartOf(last) + last.bytes;
            gap.begin = StartOf(last) + last.paddedBytes;
            if (address < gap.begin) {
                return AsRegion(address > end && gap.end - address < address - end ? *next->second : last);
            }
        }
    }
    if (const std::optional<NamedVariable> named = VariableHolding(address)) {
        const std::unique_ptr<char, void (*)(void*)> plain(
            abi::__cxa_demangle(named->symbol, nullptr, nullptr, nullptr), free);
        const bool isMangled = plain && named->symbol[0] == '_';
        return Region{isMangled ? plain.get() : named->symbol, reinterpret_cast<uint8_t*>(named->start), named->bytes,
                      Region::Role::Parameters};
    }
    const auto [begin, end] = SegmentAround(address);
    if (begin == end) {
        return std::nullopt;
    }
    gap = {std::max(gap.begin, begin), std::min(gap.end, end)};
    return Region{"a constant", reinterpret_cast<uint8_t*>(gap.begin), gap.end - gap.begin, Region::Role::Parameters};
}

uint16_t NumberOfTable(const Region& variable)
{
    Variables& all = Variables::Get();
    const Locked locked(all.monitor);
    const std::pair key(variable.base, variable.bytes);
    if (const auto known = all.numbers.find(key); known != all.numbers.end()) {
        return known->second;
    }
    const size_t count = all.numbers.size();
    if (count == kMostTables) {
        return Address::kNoOwner;
    }
    numberedTables[count] = new Region(variable);
    return all.numbers[key] = static_cast<uint16_t>(kFirstTable + count);
}

const Region* TableNumbered(uint16_t owner)
{
    return owner >= kFirstTable && owner != Address::kNoOwner ? numberedTables[owner - kFirstTable].load() : nullptr;
}

}  // namespace opsim
