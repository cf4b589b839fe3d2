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

    uint64_t id;  // the number of the place in the code times kOutcomes, plus the outcome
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
    // Both are numbered from 1 in the order of first sight, since addresses differ from process to process.
    struct Place {
        uint32_t number;
        uint32_t lastRunWith[Feature::FloatAbove + 1];  // by outcome
    };
    struct Site {
        Author author;
        uint32_t number;
        uint64_t lastContext;  // most sites are always reached in the same way
        Place* lastPlace;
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
        static constexpr int kRecentBits = 13;
        std::array<std::pair<uint64_t, Value*>, 1 << kRecentBits> recent_ = {};
        std::unordered_map<uint64_t, Value> all_;
    };

    Site& SiteAt(uint64_t address);
    Place& PlaceOf(uint64_t key);
    void Add(Place& place, Feature::Outcome outcome, int64_t left, int64_t right);

    QuickMap<Site> sites_;
    QuickMap<Place> places_;
    std::vector<Feature> features_;
    uint32_t run_ = 0;
    uint64_t steps_ = 0;
    uint64_t lastOwnBlock_ = 0;
};

}  // namespace opsim
