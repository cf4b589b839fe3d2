#include "trace/tiling_course.h"

#include <csignal>
#include <cstring>

namespace opsim {
namespace {

// A run that may never end is left to a case, which has a time limit.
constexpr uint64_t kMaxSteps = 2'000'000;

Feature::Outcome OutcomeOf(const Comparison& comparison)
{
    const int64_t left = comparison.left;
    const int64_t right = comparison.right;
    if (comparison.kind == Comparison::Kind::Floats) {
        double reals[2];
        std::memcpy(&reals[0], &left, sizeof(double));
        std::memcpy(&reals[1], &right, sizeof(double));
        return reals[0] < reals[1]   ? Feature::FloatBelow
               : reals[0] > reals[1] ? Feature::FloatAbove
                                     : Feature::FloatEqual;
    }
    if (left < right) {
        return left + 1 == right ? Feature::JustBelow : Feature::FarBelow;
    }
    return left == right ? Feature::Equal : left - 1 == right ? Feature::JustAbove : Feature::FarAbove;
}

}  // namespace

void TilingCourse::Begin()
{
    ++run_;
    steps_ = 0;
    features_.clear();
    lastOwnBlock_ = 0;
    WatchCourse(this);
}

const std::vector<Feature>& TilingCourse::End()
{
    WatchCourse(nullptr);
    return features_;
}

inline TilingCourse::Site& TilingCourse::SiteAt(uint64_t address)
{
    Site& site = sites_[address];
    if (site.number == 0) {
        site = {AuthorOf(address), static_cast<uint32_t>(sites_.size()), 0, nullptr};
    }
    return site;
}

TilingCourse::Place& TilingCourse::PlaceOf(uint64_t key)
{
    Place& place = places_[key];
    place.number = place.number != 0 ? place.number : places_.size();
    return place;
}

inline void TilingCourse::Add(Place& place, Feature::Outcome outcome, int64_t left, int64_t right)
{
    if (place.lastRunWith[outcome] != run_) {
        place.lastRunWith[outcome] = run_;
        features_.push_back({place.number * Feature::kOutcomes + outcome, left, right});
    }
}

void TilingCourse::OnEdge(Edge edge)
{
    if (++steps_ == kMaxSteps) {
        raise(SIGILL);  // which RunHostCode turns into the call's failure
    }
    if (Site& to = SiteAt(edge.to); to.author == Author::Operator) {
        if (to.lastPlace == nullptr || to.lastContext != edge.from) {
            const bool fromOwn = edge.from != 0 && SiteAt(edge.from).author == Author::Operator;
            to.lastContext = edge.from;
            to.lastPlace = &PlaceOf(Mixed(fromOwn ? SiteAt(edge.from).number : 0, to.number));
        }
        Add(*to.lastPlace, Feature::IsEdge, 0, 0);
        lastOwnBlock_ = to.number;
    }
}

// All calls of std::min share one comparison, so their callers tell them apart. A switch has one for each case.
void TilingCourse::OnComparison(const Comparison& comparison)
{
    Site& site = SiteAt(comparison.site);
    if (site.author != Author::Other) {
        const bool constant = comparison.kind == Comparison::Kind::WithConstant;
        const uint64_t context = site.author == Author::MinOrMax ? lastOwnBlock_ : constant ? comparison.left : 0;
        if (site.lastPlace == nullptr || site.lastContext != context) {
            site.lastContext = context;
            site.lastPlace = &PlaceOf(Mixed(~uint64_t{site.number}, context));
        }
        Add(*site.lastPlace, OutcomeOf(comparison), comparison.left, comparison.right);
    }
}

}  // namespace opsim
