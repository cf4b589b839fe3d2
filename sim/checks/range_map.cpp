// Disjoint ranges, each with a mark.
#include "checks/range_map.h"

namespace opsim {
namespace {

constexpr size_t kLongestChunk = 80;

}  // namespace

RangeMap::~RangeMap() = default;

size_t RangeMap::SearchChunks(uint64_t point) const
{
    const auto endsByThen = [&](const Chunk& chunk) { return chunk.back().range.end <= point; };
    return std::partition_point(chunks_.begin(), chunks_.end(), endsByThen) - chunks_.begin();
}

RangeMap::Stretch RangeMap::Around(uint64_t point) const
{
    if (!EndsAfter(point)) {
        return {{size_ > 0 ? chunks_.back().back().range.end : 0, UINT64_MAX}, nullptr};
    }
    const size_t index = ChunkEndingAfter(point);
    const Entry* next = FirstEndingAfter(chunks_[index], point);
    if (next->range.begin <= point) {
        return {next->range, &next->mark};
    }
    const Entry* previous = next != chunks_[index].data() ? next - 1 : index > 0 ? &chunks_[index - 1].back() : nullptr;
    return {{previous != nullptr ? previous->range.end : 0, next->range.begin}, nullptr};
}

void RangeMap::Place(Range range, const Mark& mark)
{
    if (!EndsAfter(range.begin)) {
        return Append(range, mark);
    }
    Chunk& chunk = chunks_[ChunkEndingAfter(range.begin)];
    auto* entry = const_cast<Entry*>(FirstEndingAfter(chunk, range.begin));
    // A loop uses the same buffer again and again, which needs no new entry.
    if (entry->range.begin == range.begin && entry->range.end == range.end &&
        (entry == chunk.data() || !(entry[-1].mark == mark)) && (entry == &chunk.back() || !(entry[1].mark == mark))) {
        entry->mark = mark;
    } else if (!(entry->mark == mark && Contains(entry->range, range))) {
        Replace(range, mark);
    }
}

void RangeMap::Append(Range range, const Mark& mark)
{
    room_ = UINT64_MAX;
    if (size_ > 0) {
        latest_ = &chunks_.back().back();
        if (latest_->range.end == range.begin && latest_->mark == mark) {
            latest_->range.end = range.end;
            return;
        }
    }
    if (size_ == 0 || chunks_.back().size() == kLongestChunk) {
        chunks_.emplace_back();
    }
    latest_ = &chunks_.back().emplace_back(Entry{range, mark});
    ++size_;
}

void RangeMap::Replace(Range range, Mark mark)
{
    Erase(range);
    if (!EndsAfter(range.begin)) {
        return Append(range, mark);
    }
    const size_t index = ChunkEndingAfter(range.begin);
    Chunk& chunk = chunks_[index];
    auto next = chunk.begin() + (FirstEndingAfter(chunk, range.begin) - chunk.data());
    Entry* previous = next != chunk.begin() ? &next[-1] : index > 0 ? &chunks_[index - 1].back() : nullptr;
    const bool joinsPrevious = previous != nullptr && previous->range.end == range.begin && previous->mark == mark;
    const bool joinsNext = next->range.begin == range.end && next->mark == mark;
    latest_ = nullptr;
    room_ = next->range.begin;
    if (joinsPrevious && joinsNext) {
        previous->range.end = next->range.end;
        chunk.erase(next);
        --size_;
        if (chunk.empty()) {
            chunks_.erase(chunks_.begin() + index);
        }
    } else if (joinsNext) {
        next->range.begin = range.begin;
    } else if (joinsPrevious) {
        previous->range.end = range.end;
        latest_ = previous;
    } else {
        latest_ = &*chunk.insert(next, {range, mark});
        ++size_;
        SplitIfLong(index);
    }
}

// Some entry must meet the range.
void RangeMap::Cut(Range range)
{
    latest_ = nullptr;
    const size_t first = ChunkEndingAfter(range.begin);
    size_t index = first;
    for (; index < chunks_.size() && chunks_[index].front().range.begin < range.end; ++index) {
        Chunk& chunk = chunks_[index];
        auto from = chunk.begin() + (FirstEndingAfter(chunk, range.begin) - chunk.data());
        if (from->range.begin < range.begin) {
            const Entry whole = *from;
            (from++)->range.end = range.begin;
            if (whole.range.end > range.end) {
                chunk.insert(from, {{range.end, whole.range.end}, whole.mark});
                ++size_;
                return SplitIfLong(index);
            }
        }
        const auto to =
            std::find_if(from, chunk.end(), [&](const Entry& entry) { return entry.range.end > range.end; });
        if (to != chunk.end()) {
            to->range.begin = Max(to->range.begin, range.end);
        }
        size_ -= to - from;
        chunk.erase(from, to);
    }
    const auto end = chunks_.begin() + index;
    chunks_.erase(std::remove_if(chunks_.begin() + first, end, [](const Chunk& chunk) { return chunk.empty(); }), end);
}

void RangeMap::SplitIfLong(size_t index)
{
    if (Chunk& chunk = chunks_[index]; chunk.size() > kLongestChunk) {
        Chunk upper(chunk.begin() + kLongestChunk / 2, chunk.end());
        chunk.resize(kLongestChunk / 2);
        chunks_.insert(chunks_.begin() + index + 1, std::move(upper));
        latest_ = nullptr;
    }
}

}  // namespace opsim
