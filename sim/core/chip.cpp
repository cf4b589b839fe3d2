#include "core/chip.h"

#include <strings.h>

#include <cstdlib>
#include <string>

#include "opsim/recent_error.h"

namespace opsim {
namespace {

// The default chip comes first.
constexpr Chip kChips[] = {
#include "chips.inc"
};

}  // namespace

const Chip* FindChip()
{
    const char* wanted = std::getenv("OPSMATH_SIM_CHIP");
    if (wanted == nullptr || *wanted == '\0') {
        return kChips;
    }
    std::string known;
    for (const Chip& chip : kChips) {
        if (strcasecmp(chip.name, wanted) == 0) {
            return &chip;
        }
        known += std::string(known.empty() ? "" : ", ") + chip.name;
    }
    RecordError("OPSMATH_SIM_CHIP is '%s'; the simulator has %s", wanted, known.c_str());
    return nullptr;
}

const Chip& CurrentChip()
{
    const Chip* chip = FindChip();
    return chip != nullptr ? *chip : kChips[0];
}

}  // namespace opsim
