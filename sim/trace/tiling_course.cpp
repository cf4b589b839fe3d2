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

inline const TilingCourse::Site& TilingCourse::SiteAt(uint64_t address)
{
    Site& site = sites_[address];
    if (site.number == 0) {
        site = {AuthorOf(address), sites_.size()};
    }
    return site;
}

inline void TilingCourse::Add(uint64_t place, Feature::Outcome outcome, int64_t left, int64_t right)
{
    const uint64_t id = (place >> 8) * Feature::kOutcomes + outcome;
    if (uint64_t& last = lastRunWith_[id]; last != run_) {
        last = run_;
        features_.push_back({id, left, right});
    }
}

void TilingCourse::OnEdge(Edge edge)
{
    if (++steps_ == kMaxSteps) {
        raise(SIGILL);  // which RunHostCode turns into the call's failure
    }
    if (const Site& to = SiteAt(edge.to); to.author == Author::Operator) {
        const bool fromOwn = edge.from != 0 && SiteAt(edge.from).author == Author::Operator;
        Add(Mixed(fromOwn ? SiteAt(edge.from).number : 0, to.number), Feature::IsEdge, 0, 0);
        lastOwnBlock_ = to.number;
    }
}

// All calls of std::min share one comparison, so their callers tell them apart. A switch has one for each case.
void TilingCourse::OnComparison(const Comparison& comparison)
{
    const Site& site = SiteAt(comparison.site);
    if (site.author != Author::Other) {
        const bool constant = comparison.kind == Comparison::Kind::WithConstant;
        const uint64_t context = site.author == Author::MinOrMax ? lastOwnBlock_ : constant ? comparison.left : 0;
        Add(Mixed(~site.number, context), OutcomeOf(comparison), comparison.left, comparison.right);
    }
}

}  // namespace opsim
