// The global memory that one block has read.
#pragma once

#include <algorithm>
#include <map>
#include <unordered_set>

#include "timing/memory.h"
#include "trace/coverage.h"

namespace opsim::timing {

class ReadHistory {
public:
    // Notes the copy, and returns how many of its bytes were read before.
    int64_t Add(const Copy& copy) { return copy.runs > 1 ? AddStrided(copy) : AddContiguous(copy); }

private:
    // Past this many stretches or strided copies, some are forgotten.
    static constexpr size_t kMostKept = 2048;

    // Only the very same copy is recognised.
    int64_t AddStrided(const Copy& copy)
    {
        if (strided_.size() > kMostKept) {
            strided_.clear();
        }
        const uint64_t digest = Mixed(Mixed(Mixed(copy.region, copy.begin), copy.end), copy.bytes);
        return strided_.insert(digest).second ? 0 : copy.bytes;
    }

    int64_t AddContiguous(const Copy& copy)
    {
        std::map<int64_t, int64_t>& ends = stretches_[copy.region];
        // Most copies lie past all earlier ones.
        const auto after =
            ends.empty() || ends.rbegin()->first <= copy.begin ? ends.end() : ends.upper_bound(copy.begin);
        auto stretch = after;
        if (stretch == ends.begin() || (--stretch)->second < copy.begin) {
            stretch = ends.emplace_hint(after, copy.begin, copy.begin);
        }
        int64_t known = std::min(stretch->second, copy.end) - copy.begin;
        stretch->second = std::max(stretch->second, copy.end);
        for (auto next = std::next(stretch); next != ends.end() && next->first <= copy.end; next = ends.erase(next)) {
            known += std::min(next->second, copy.end) - next->first;
            stretch->second = std::max(stretch->second, next->second);
        }
        if (ends.size() > kMostKept) {
            ends.erase(ends.begin());
        }
        return known;
    }

    std::map<uint16_t, std::map<int64_t, int64_t>> stretches_;  // by region and beginning
    std::unordered_set<uint64_t> strided_;
};

}  // namespace opsim::timing
