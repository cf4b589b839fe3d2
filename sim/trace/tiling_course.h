// The course of one run of host code, in the terms in which a search compares runs.
#pragma once

#include <unordered_map>
#include <vector>

#include "trace/coverage.h"

namespace opsim {

// An edge of the operator's own code, or one outcome of one of its comparisons. As scripts/opsmath/verify/search/
// reads it.
struct Feature {
    enum Outcome : uint64_t {
        FarBelow,
        JustBelow,
        Equal,
        JustAbove,
        FarAbove,
        IsEdge,
        FloatBelow,
        FloatEqual,
        FloatAbove
    };
    static constexpr uint64_t kOutcomes = 16;

    uint64_t id;  // the place in the code times kOutcomes, plus the outcome
    int64_t left;
    int64_t right;
};

// For one thread.
class TilingCourse final : public CourseWatcher {
public:
    void Begin();
    const std::vector<Feature>& End();
    uint64_t steps() const { return steps_; }  // blocks that the run has entered

    void OnEdge(Edge edge) override;
    void OnComparison(const Comparison& comparison) override;

private:
    struct Site {
        Author author;
        uint64_t number;  // in the order of first sight, since addresses differ from process to process
    };

    const Site& SiteAt(uint64_t address);
    void Add(uint64_t place, Feature::Outcome outcome, int64_t left, int64_t right);

    std::unordered_map<uint64_t, Site> sites_;
    std::unordered_map<uint64_t, uint64_t> lastRunWith_;  // by a feature's id
    std::vector<Feature> features_;
    uint64_t run_ = 0;
    uint64_t steps_ = 0;
    uint64_t lastOwnBlock_ = 0;
};

}  // namespace opsim
