// The course of one run of host code, in the terms in which a search compares runs.
#pragma once

#include <array>
#include <cstddef>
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

    // A map, with its latest answers in a table. Each block and comparison of a run asks it.
    template <typename Value>
    class QuickMap {
    public:
        Value& operator[](uint64_t key)
        {
            auto& [held, value] = recent_[key * 0x9E3779B97F4A7C15U >> (64 - kRecentBits)];
            if (value == nullptr || held != key) {
                held = key;
                value = &all_[key];
            }
            return *value;
        }
        size_t size() const { return all_.size(); }

    private:
        static constexpr int kRecentBits = 12;
        std::array<std::pair<uint64_t, Value*>, 1 << kRecentBits> recent_ = {};
        std::unordered_map<uint64_t, Value> all_;
    };

    const Site& SiteAt(uint64_t address);
    void Add(uint64_t place, Feature::Outcome outcome, int64_t left, int64_t right);

    QuickMap<Site> sites_;
    QuickMap<uint64_t> lastRunWith_;  // by a feature's id
    std::vector<Feature> features_;
    uint64_t run_ = 0;
    uint64_t steps_ = 0;
    uint64_t lastOwnBlock_ = 0;
};

}  // namespace opsim
