// One core's scalar data cache against the copies that pass it by.
#include "checks/scalar_cache.h"

namespace opsim {

// On the board the outcome depends on when lines are evicted, which is not documented.
const Rule kStaleCache =
    GoingOn("stale-scalar-cache",
            "call DataCacheCleanAndInvalid between the two lines, on the core that uses GetValue or "
            "SetValue");

void ScalarCache::Load(Core& core, Range bytes, const Mark& access)
{
    for (const RangeMap::Piece piece : stale_.Within(bytes)) {
        core.Report(AboutGlobal(
            core.launch(), kStaleCache, access.at,
            Format("%s may read from a line that was cached before %s changed these bytes", access.by, piece.mark.by),
            piece.range, piece.mark.at));
    }
    lines_.Assign(RoundedOut(bytes, lineBytes), {});
}

void ScalarCache::Store(Range bytes, const Mark& access)
{
    lines_.Assign(RoundedOut(bytes, lineBytes), {});
    dirty_.Assign(bytes, access);
    stale_.Erase(bytes);
}

void ScalarCache::NoteRead(Core& core, Range bytes, const Mark& access) const
{
    if (const RangeMap::Pieces pieces = dirty_.Within(bytes); !pieces.empty()) {
        const RangeMap::Piece piece = *pieces;
        core.Report(AboutGlobal(
            core.launch(), kStaleCache, access.at,
            Format("%s reads memory, but what %s wrote may still be in the scalar cache", access.by, piece.mark.by),
            piece.range, piece.mark.at));
    }
}

void ScalarCache::NoteWrite(Range bytes, const Mark& access)
{
    for (const RangeMap::Piece cached : lines_.Within(bytes)) {
        stale_.Assign(cached.range, access);
    }
}

Range ScalarCache::FreshAround(uint64_t byte) const
{
    const RangeMap::Stretch stretch = stale_.Around(byte);
    return stretch.mark == nullptr ? stretch.range : Range{};
}

void ScalarCache::Flush(Core& core, Range lines)
{
    lines.begin -= lines.begin % lineBytes;
    for (const RangeMap::Piece stale : stale_.Within(lines)) {
        if (const RangeMap::Pieces stores = dirty_.Within(RoundedOut(stale.range, lineBytes)); !stores.empty()) {
            const RangeMap::Piece store = *stores;
            core.Report(AboutGlobal(core.launch(), kStaleCache, store.mark.at,
                                    Format("%s changes a cached line that is written back whole, over what %s wrote "
                                           "after it was cached",
                                           store.mark.by, stale.mark.by),
                                    Common(stale.range, RoundedOut(store.range, lineBytes)), stale.mark.at));
        }
    }
    lines_.Erase(lines);
    dirty_.Erase(lines);
    stale_.Erase(lines);
}

}  // namespace opsim
