// HBM or one direction of L2, shared equally by the n copies that use it. Together they reach
// n / (n + half_rate_copies) of its rate.
#pragma once

#include <cmath>
#include <cstdint>
#include <queue>

namespace opsim::timing {

// Something that is due on one pipe of one core.
struct Due {
    // The earliest is the greatest, and of those the one that was made first.
    bool operator<(const Due& other) const { return at != other.at ? at > other.at : serial > other.serial; }

    double at;
    uint64_t serial;
    uint32_t core;
    uint32_t pipe;
    double weight;  // the number of cores that it stands for
};

class Channel {
public:
    explicit Channel(double halfRateCopies) : halfRateCopies_(halfRateCopies) {}

    // Infinite if it serves no copy.
    double nextEnd() const { return nextEnd_; }

    // The copy starts at its own time, and would need `work` at the full rate.
    void Add(Due copy, double work)
    {
        const double now = copy.at;
        served_ += (now - now_) / (weights_ + halfRateCopies_);
        copy.at = served_ + work / copy.weight;
        copies_.push(copy);
        weights_ += copy.weight;
        LookAhead(now);
    }

    Due FinishNext()
    {
        const Due copy = copies_.top();
        copies_.pop();
        served_ = copy.at;
        weights_ = copies_.empty() ? 0 : weights_ - copy.weight;
        LookAhead(nextEnd_);
        return copy;
    }

private:
    void LookAhead(double now)
    {
        now_ = now;
        nextEnd_ =
            copies_.empty() ? INFINITY : now + std::max(0.0, copies_.top().at - served_) * (weights_ + halfRateCopies_);
    }

    const double halfRateCopies_;
    std::priority_queue<Due> copies_;  // each due when `served_` reaches it
    double weights_ = 0;
    double served_ = 0;  // to a copy that had been here from the start
    double now_ = 0;
    double nextEnd_ = INFINITY;
};

}  // namespace opsim::timing
