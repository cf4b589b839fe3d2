// The findings of a launch, as a report for people and a record for programs.
#pragma once

#include <vector>

#include "core/finding.h"
#include "core/launch.h"

namespace opsim {

class FindingLog {
public:
    struct Entry {
        Finding finding;
        uint32_t core;
        uint64_t order;
        uint64_t count;
        std::vector<bool> cores;
    };

    // `order` counts the findings of that core. The log does not depend on the order of the calls.
    void Add(uint32_t core, uint64_t order, Finding finding);
    bool HasFailure() const;

    // Errors first, then by core and in its order.
    std::vector<const Entry*> Sorted() const;

    // Writes the report to standard error and the record to the journal.
    LaunchResult Publish(const Launch& launch, const char* chip, bool failed, std::string_view printed);

    static std::string TextOf(const std::string& core, const Finding& finding)
    {
        return TextOf(core, {finding, 0, 0, 1, {}});
    }

private:
    static std::string TextOf(const std::string& core, const Entry& entry);
    static std::string JsonOf(const std::string& core, const Entry& entry);

    std::vector<Entry> entries_;
};

// Publishes why a launch could not start.
LaunchResult RefuseLaunch(const Launch& launch, const std::string& cause);
// Publishes a fault that was found only after the launch.
LaunchResult FailLaunch(const Launch& launch, const std::string& cause);

}  // namespace opsim

// One line of JSON for each launch since the last call; valid until the next call on this thread.
extern "C" const char* opsim_take_journal();
