// Reads of global memory that are not in a RangeMap yet. A matrix is read in many short rows, again and again, and
// mostly nobody writes near it, so that they never need to be put in order.
#pragma once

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
    bool AreMany() const { return all_.size() > kMost; }

private:
    static constexpr size_t kMost = 1 << 15;

    // Ranges of one length, evenly spaced.
    struct Rows {
        Range first;
        uint64_t stride;
        uint64_t count;
        Mark mark;
    };

    std::vector<Rows> all_;
};

}  // namespace opsim
