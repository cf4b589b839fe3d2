// A fault that a check found in a kernel.
#pragma once

#include <optional>
#include <string>

#include "core/operation.h"
#include "core/source_line.h"

namespace opsim {

struct Rule {
    const char* name;  // stable: "global-write-out-of-bounds"
    const char* remedy;
    bool failsLaunch = true;
    bool stopsCore = failsLaunch;
};

// For a fault that leaves the simulated data intact, so that stopping would only hide the faults after it.
constexpr Rule GoingOn(const char* name, const char* remedy) { return {name, remedy, true, false}; }

// Findings of one rule at the same lines are folded into the first.
struct Finding {
    const Rule* rule;
    SourceLine at;
    std::string what;                      // one sentence
    std::string object = {};               // the tensor or buffer
    std::optional<Range> bytes = {};       // counted from the object's start
    std::optional<SourceLine> other = {};  // the second line of a race, or where the tensor was freed
};

}  // namespace opsim
