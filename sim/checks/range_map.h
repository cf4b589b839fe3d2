// Disjoint ranges, each with a mark. Neighbours with equal marks join, so a streaming kernel needs a single entry.
#pragma once

#include <cstddef>
#include <set>

#include "checks/ranges.h"
#include "core/source_line.h"

namespace opsim {

struct Mark {
    const char* by;
    CallSite at;
    uint64_t tag;
};

class RangeMap {
    // Changed in place only in ways that keep the order.
    struct Entry {
        mutable Range range;
        mutable Mark mark;
    };
    struct ByEnd {
        bool operator()(const Entry& a, const Entry& b) const { return a.range.end < b.range.end; }
    };
    using Entries = std::set<Entry, ByEnd>;
    using Position = Entries::const_iterator;

public:
    struct Piece {
        Range range;
        const Mark& mark;
    };

    // The entries that meet a window, cut to it, for a range-based loop.
    class Pieces {
    public:
        struct End {};
        Pieces(Position first, Position last, Range window) : position_(first), last_(last), window_(window) {}
        Pieces begin() const { return *this; }
        End end() const { return {}; }
        bool empty() const { return position_ == last_ || position_->range.begin >= window_.end; }
        bool operator!=(End) const { return !empty(); }
        void operator++() { ++position_; }
        Piece operator*() const { return {Common(position_->range, window_), position_->mark}; }

    private:
        Position position_;
        Position last_;
        Range window_;
    };

    RangeMap() = default;
    RangeMap(const RangeMap&) = delete;
    RangeMap& operator=(const RangeMap&) = delete;
    ~RangeMap();

    void Assign(Range range, const Mark& mark);
    void Erase(Range range);
    void Swap(RangeMap& other);

    // Several threads may look at once.
    Pieces Within(Range window) const
    {
        const bool none = entries_.empty() || IsEmpty(window);
        return {none ? entries_.end() : FirstEndingAfter(window.begin), entries_.end(), window};
    }
    Pieces All() const { return {entries_.begin(), entries_.end(), kEverything}; }
    bool Meets(Range window) const { return !Within(window).empty(); }
    size_t size() const { return entries_.size(); }

private:
    Position FirstEndingAfter(uint64_t point) const;
    bool HasNeighbourMarked(Position entry, const Mark& mark) const;
    Position Cut(Position first, Range range);

    Entries entries_;
    const Entry* latest_ = nullptr;  // the entry last assigned, which the next call most likely continues,
    uint64_t room_ = 0;              // and a point up to which no other entry follows it
};

}  // namespace opsim
