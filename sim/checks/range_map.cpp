// Disjoint ranges, each with a mark.
#include "checks/range_map.h"

namespace opsim {
namespace {

bool operator==(const Mark& a, const Mark& b) { return a.tag == b.tag && a.by == b.by && SameCall(a.at, b.at); }

}  // namespace

RangeMap::~RangeMap() = default;

RangeMap::Position RangeMap::FirstEndingAfter(uint64_t point) const
{
    return entries_.upper_bound({{point, point}, {}});
}

// Returns the first entry behind the range.
RangeMap::Position RangeMap::Cut(Position first, Range range)
{
    if (first != entries_.end() && first->range.begin < range.begin) {
        if (first->range.end > range.end) {
            entries_.insert(first, {{first->range.begin, range.begin}, first->mark});
        } else {
            (first++)->range.end = range.begin;
        }
    }
    while (first != entries_.end() && first->range.end <= range.end) {
        first = entries_.erase(first);
    }
    if (first != entries_.end() && first->range.begin < range.end) {
        first->range.begin = range.end;
    }
    return first;
}

bool RangeMap::HasNeighbourMarked(Position entry, const Mark& mark) const
{
    const Position next = std::next(entry);
    return (next != entries_.end() && next->mark == mark) ||
           (entry != entries_.begin() && std::prev(entry)->mark == mark);
}

void RangeMap::Assign(Range range, const Mark& mark)
{
    if (IsEmpty(range)) {
        return;
    }
    if (latest_ != nullptr && latest_->range.begin <= range.begin && range.begin <= latest_->range.end &&
        range.end < room_ && latest_->mark == mark) {
        latest_->range.end = Max(latest_->range.end, range.end);
        return;
    }
    const Position first = FirstEndingAfter(range.begin);
    // A loop uses the same buffer again and again, which needs no new entry.
    if (first != entries_.end() && first->range.begin == range.begin && first->range.end == range.end &&
        !HasNeighbourMarked(first, mark)) {
        first->mark = mark;
        return;
    }
    const Position next = Cut(first, range);
    const Position previous = next == entries_.begin() ? entries_.end() : std::prev(next);
    const bool joinsPrevious =
        previous != entries_.end() && previous->range.end == range.begin && previous->mark == mark;
    if (next != entries_.end() && next->range.begin == range.end && next->mark == mark) {
        next->range.begin = joinsPrevious ? previous->range.begin : range.begin;
        if (joinsPrevious) {
            entries_.erase(previous);
        }
        latest_ = &*next;
        room_ = next->range.end + 1;
        return;
    }
    if (joinsPrevious) {
        previous->range.end = range.end;
    }
    latest_ = joinsPrevious ? &*previous : &*entries_.insert(next, {range, mark});
    room_ = next == entries_.end() ? UINT64_MAX : next->range.begin;
}

void RangeMap::Erase(Range range)
{
    if (!entries_.empty() && !IsEmpty(range)) {
        latest_ = nullptr;
        Cut(FirstEndingAfter(range.begin), range);
    }
}

void RangeMap::Swap(RangeMap& other)
{
    entries_.swap(other.entries_);
    latest_ = other.latest_ = nullptr;
}

}  // namespace opsim
