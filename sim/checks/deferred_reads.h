// Reads of global memory that are not in a RangeMap yet. A matrix is read in many short rows, again and again, and
// mostly nobody writes near it, so that they never need to be put in order.
#pragma once

#include <tuple>

#include "checks/range_map.h"

namespace opsim {

class DeferredReads {
public:
    void Add(Footprint::RangeSpan ranges, const Mark& mark)
    {
        for (const Range* first = ranges.first; first != ranges.last;) {
            const Range* next = first + 1;
            const uint64_t stride = next != ranges.last ? next->begin - first->begin : 0;
            while (next != ranges.last && next->begin - next[-1].begin == stride &&
                   next->end - next[-1].end == stride) {
                ++next;
            }
            all_.push_back({*first, stride, static_cast<uint64_t>(next - first), mark});
            first = next;
        }
    }

    template <typename Remark>
    void Add(const DeferredReads& later, Remark remark)
    {
        for (const Rows& rows : later.all_) {
            all_.push_back({rows.first, rows.stride, rows.count, remark(rows.mark)});
        }
    }

    // They are later than all that the map has.
    void MoveTo(RangeMap& map)
    {
        for (const auto& [first, stride, count, mark] : all_) {
            for (uint64_t row = 0; row < count; ++row) {
                map.Assign({first.begin + row * stride, first.end + row * stride}, mark);
            }
        }
        all_.clear();
    }

    bool empty() const { return all_.empty(); }
    // Whether they are too many even without those that a later one repeats.
    bool AreMany() { return all_.size() > thinAt_ && Thin() > kMost; }

private:
    static constexpr size_t kFew = 1 << 12;
    static constexpr size_t kMost = 1 << 16;

    // Ranges of one length, evenly spaced.
    struct Rows {
        Range first;
        uint64_t stride;
        uint64_t count;
        Mark mark;
    };

    __attribute__((noinline)) size_t Thin()
    {
        const auto placeOf = [](const Rows* rows) {
            return std::tie(rows->first.begin, rows->first.end, rows->stride, rows->count);
        };
        std::vector<Rows*> sorted;
        for (Rows& rows : all_) {
            sorted.push_back(&rows);
        }
        std::stable_sort(sorted.begin(), sorted.end(), [&](Rows* a, Rows* b) { return placeOf(a) < placeOf(b); });
        for (size_t index = 1; index < sorted.size(); ++index) {
            sorted[index - 1]->count *= placeOf(sorted[index - 1]) != placeOf(sorted[index]);
        }
        all_.erase(std::remove_if(all_.begin(), all_.end(), [](const Rows& rows) { return rows.count == 0; }),
                   all_.end());
        thinAt_ = kFew + 2 * Min(all_.size(), kMost);
        return all_.size();
    }

    std::vector<Rows> all_;
    size_t thinAt_ = kFew;
};

}  // namespace opsim
