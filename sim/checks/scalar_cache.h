// One core's scalar data cache, which no copy and no other core sees or updates.
// The simulator writes through; this follows what the board's cache would hold if it never evicted a line.
#pragma once

#include "checks/check.h"
#include "checks/range_map.h"

namespace opsim {

extern const Rule kStaleCache;

class ScalarCache {
public:
    uint64_t lineBytes = 0;

    // GetValue and SetValue.
    void Load(Core& core, Range bytes, const Mark& access);
    void Store(Range bytes, const Mark& access);

    // Accesses that pass the cache by. Writes may be another core's.
    void NoteRead(Core& core, Range bytes, const Mark& access) const;
    void NoteWrite(Range bytes, const Mark& access);

    void Flush(Core& core, Range lines);

    // The bytes around this one that a load may read without a finding.
    Range FreshAround(uint64_t byte) const;

    bool empty() const { return lines_.size() == 0; }
    bool Meets(Range bytes) const { return lines_.Meets(bytes); }
    const RangeMap& dirty() const { return dirty_; }

private:
    RangeMap lines_;
    RangeMap dirty_;  // bytes newer in the cache than in memory
    RangeMap stale_;  // bytes newer in memory than in the cache
};

}  // namespace opsim
