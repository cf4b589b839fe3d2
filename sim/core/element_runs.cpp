#include "core/element_runs.h"

#include <algorithm>
#include <utility>

namespace opsim {
namespace {

// A window starts small, so that a few accesses to a huge tensor need no huge table, and grows each time it is left.
constexpr uint64_t kFirstReach = 4096;
constexpr uint64_t kLongestReach = uint64_t{1} << 24;
constexpr uint64_t kReachGrowth = 8;

constexpr uint32_t kMissesBeforeWindow = 3;
constexpr uint32_t kMostPatience = 256;

constexpr size_t kMostWordsKept = 1024;

}  // namespace

Range ElementRun::Wish(Range element) const
{
    const uint64_t bytes = reach_ * (element.end - element.begin);
    return {element.begin - std::min(element.begin, bytes), element.end + bytes};
}

void ElementRun::Open(Range window, Range element, uint8_t* place)
{
    // A call that keeps leaving its window, as when each element is read just after it is written, asks ever less
    // often.
    patience_ = std::min(2 * patience_, kMostPatience);
    misses_ = 0;
    elements_ = 0;
    if (window.begin > element.begin || window.end < element.end) {
        return;
    }
    reach_ = std::min(reach_ * kReachGrowth, kLongestReach);
    shift_ = __builtin_ctzll(element.end - element.begin);
    const uint64_t before = (element.begin - window.begin) >> shift_ << shift_;
    window_ = {element.begin - before, window.end};
    start_ = place - before;
    elements_ = (window_.end - window_.begin) >> shift_;
    ticks_.resize(std::max<size_t>(ticks_.size(), elements_ / 64 + 1));
    operand.address.value = window_.begin;
}

void ElementRun::MovePendingTo(Footprint& footprint)
{
    // In the order of their addresses, neighbours join.
    std::sort(tickedWords_.begin(), tickedWords_.end());
    for (const uint32_t index : tickedWords_) {
        for (uint64_t word = std::exchange(ticks_[index], 0); word != 0;) {
            const uint64_t rest = word & (word + (word & -word));  // without its lowest run of ones
            const uint64_t first = __builtin_ctzll(word);
            const uint64_t last = 63 - __builtin_clzll(word ^ rest);
            footprint.Touch((uint64_t{index} * 64 + first) << shift_, (last - first + 1) << shift_);
            word = rest;
        }
    }
    tickedWords_.clear();
}

ElementRun* ElementRuns::FindOrAdd(const Operation& operation, CallSite at, const Operand& element)
{
    ElementRun& run = SlotOf(operation, at, element.address, element.dtype);
    if (run.operation == nullptr) {
        if (live_.size() == kSlots / 2) {
            return nullptr;
        }
        run.operation = &operation;
        run.at = at;
        run.operand = element;
        run.elements_ = run.misses_ = 0;
        run.patience_ = kMissesBeforeWindow;
        run.reach_ = kFirstReach;
        live_.push_back(&run);
    }
    return &run;
}

void ElementRuns::CloseRivalsOf(const ElementRun& writer)
{
    for (ElementRun* run : live_) {
        if (run != &writer && run->elements_ != 0 && writer.elements_ != 0 && run->kind == AccessKind::Write &&
            run->operand.address.space == writer.operand.address.space && run->window_.begin < writer.window_.end &&
            writer.window_.begin < run->window_.end) {
            run->elements_ = 0;
        }
    }
}

void ElementRuns::Clear()
{
    for (ElementRun* run : live_) {
        run->operation = nullptr;
        for (const uint32_t word : run->tickedWords_) {
            run->ticks_[word] = 0;
        }
        run->tickedWords_.clear();
    }
    live_.clear();
}

void ElementRuns::Shrink()
{
    Clear();
    for (ElementRun& run : slots_) {
        if (run.ticks_.size() > kMostWordsKept) {
            run.ticks_ = std::vector<uint64_t>();
            run.tickedWords_.Free();
        }
    }
}

}  // namespace opsim
