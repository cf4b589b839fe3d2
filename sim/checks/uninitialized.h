// Why bits are undefined, and the undefined bits of global memory, which all cores of a launch share.
// All ranges in this file count bits.
#pragma once

#include <forward_list>

#include "checks/check.h"
#include "checks/range_map.h"

namespace opsim::uninitialized {

class Tracker;

inline constexpr Rule kStore{"uninitialized-store",
                             "compute every element that is copied out, or fill the buffer first with Duplicate"};
inline constexpr Rule kStoreAfterCube{
    "uninitialized-store",
    "make the sizes and strides at the other line agree with those of the call that "
    "fills that memory, or clear it first: with Duplicate, or on a cube core with Fill"};
inline constexpr Rule kAccumulation{"uninitialized-store",
                                    "clear the memory first, with aclrtMemset or in an earlier kernel"};
inline constexpr Rule kRead{"uninitialized-read", "write the element before it is read, and check the index"};

// The tag of a mark says why its bits are undefined.
enum Origin : uint64_t {
    kUntouched,      // nothing has written them, or read them yet
    kFromLocal,      // the line `at` read them, unwritten, from the buffer that `by` names
    kFromWorkspace,  // likewise, from the workspace
    kLeftArbitrary,  // by the instruction `by`, on the line `at`
    kDefined,        // not any more: one core's view of bits that are undefined in the shared state
};

// Added to the tag of the bits that a comparison gives for undefined lanes. The scalar unit can only fetch those
// together with their neighbours, and mostly hands them back as the mask of the same lanes.
constexpr uint64_t kInMask = 8;

// A tag above all those is the address of one of these, which is reported in place of this check's own finding.
struct alignas(2 * kInMask) Suspicion {
    Finding finding;
};

inline const Suspicion* SuspicionOf(const Mark& mark)
{
    return mark.tag >= alignof(Suspicion) ? reinterpret_cast<const Suspicion*>(mark.tag & ~kInMask) : nullptr;
}

inline constexpr Mark kUntouchedMark{nullptr, {}, kUntouched};
inline constexpr Mark kDefinedMark{nullptr, {}, kDefined};

inline std::string Explain(const Mark& origin)
{
    return (origin.tag & ~kInMask) == kLeftArbitrary
               ? Format("it comes from bytes that %s leaves arbitrary", origin.by)
               : Format("it comes from a part of %s that nothing had written", origin.by);
}

struct Undefined {
    Space space;
    Range bits;
    Mark origin;
};

// One core's part of the state of global memory in this round.
struct GlobalView {
    RangeMap changes;
    RangeMap stores;      // which line put undefined bits outside the workspace
    RangeMap blindReads;  // of untouched workspace, which another core may be writing
    std::vector<Finding> readsInDoubt;
    std::forward_list<std::string> bufferNames;  // marks point into these
    std::forward_list<Suspicion> suspicions;     // likewise
    bool hasStarted = false;
    bool hasLeft = false;
    bool ended = false;  // with its kernel, and not by a fault
};

class Uninitialized : public LaunchObserver {
public:
    Uninitialized(const Launch& launch, const Chip&) : launch_(launch), writable_(launch), views_(launch.CoreCount())
    {
        for (const Region& region : launch.regions) {
            if (region.written != nullptr ? !*region.written : region.role == Region::Role::Workspace) {
                undefined_.Assign(InBits(ExtentOf(region)), kUntouchedMark);
            }
        }
    }

    std::unique_ptr<CoreObserver> Watch(Core& core) override;

    void OnCoresMet(LaunchReport& report) override
    {
        for (; started_ < views_.size() && views_[started_].hasStarted; ++started_) {
            present_.push_back(started_);
        }
        ExcuseRacingReads();
        for (const uint32_t core : present_) {
            GlobalView& view = views_[core];
            ended_ += view.hasLeft && view.ended;
            for (Finding& finding : view.readsInDoubt) {
                if (!IsExcused(*finding.other)) {
                    report.Add(core, std::move(finding));
                }
            }
            view.readsInDoubt.clear();
            for (const RangeMap::Piece change : view.changes.All()) {
                if (change.mark.tag == kDefined) {
                    undefined_.Erase(change.range);
                } else {
                    undefined_.Assign(change.range, change.mark);
                }
            }
            for (const RangeMap::Piece store : view.stores.All()) {
                stores_.Assign(store.range, store.mark);
            }
            view.changes.Erase(kEverything);
            view.stores.Erase(kEverything);
            view.blindReads.Erase(kEverything);
        }
        const auto hasLeft = [&](uint32_t core) { return views_[core].hasLeft; };
        present_.erase(std::remove_if(present_.begin(), present_.end(), hasLeft), present_.end());
        if (ended_ == views_.size()) {
            ReportStores(report);
        }
    }

    void OnLaunchEnd() override
    {
        for (const Region& region : launch_.regions) {
            if (region.written != nullptr && !*region.written && !IsUntouched(InBits(ExtentOf(region)))) {
                *region.written = true;
            }
        }
    }

private:
    friend class Tracker;

    // A read of what another core wrote in the same round is a race, or ordered by polling. Neither is this check's to
    // report.
    void ExcuseRacingReads()
    {
        for (const uint32_t reader : present_) {
            for (const RangeMap::Piece read : views_[reader].blindReads.All()) {
                for (const uint32_t writer : present_) {
                    if (writer != reader && views_[writer].changes.Meets(read.range) && !IsExcused(read.mark.at)) {
                        excused_.push_back(read.mark.at);
                    }
                }
            }
        }
    }

    bool IsUntouched(Range bits) const
    {
        uint64_t untouched = 0;
        for (const RangeMap::Piece piece : undefined_.Within(bits)) {
            untouched += piece.mark.tag == kUntouched ? piece.range.end - piece.range.begin : 0;
        }
        return untouched == bits.end - bits.begin;
    }

    bool IsExcused(SourceLine read) const
    {
        for (const SourceLine& line : excused_) {
            if (line == read) {
                return true;
            }
        }
        return false;
    }

    // Only now, because a kernel may store padding and overwrite it later.
    void ReportStores(LaunchReport& report)
    {
        for (const RangeMap::Piece store : stores_.All()) {
            for (const RangeMap::Piece left : undefined_.Within(store.range)) {
                if (const Suspicion* suspicion = SuspicionOf(left.mark)) {
                    report.Add(store.mark.tag, suspicion->finding);
                } else if (left.mark.tag == kUntouched) {
                    const std::string what =
                        Format("%s accumulates into memory that nothing has cleared", store.mark.by);
                    report.Add(store.mark.tag, AboutGlobal(launch_, kAccumulation, store.mark.at, what,
                                                           InBytes(left.range), store.mark.at));
                } else if (left.mark.tag != kFromWorkspace || !IsExcused(left.mark.at)) {
                    report.Add(store.mark.tag,
                               AboutGlobal(launch_, launch_.shape.cubes != 0 ? kStoreAfterCube : kStore, store.mark.at,
                                           Format("%s stores data that was never written: %s", store.mark.by,
                                                  Explain(left.mark).c_str()),
                                           InBytes(left.range), left.mark.at));
                }
            }
        }
        stores_.Erase(kEverything);
    }

    const Launch& launch_;
    WritableMemory writable_;
    RangeMap undefined_;  // global memory as of the last round; cores only look at it
    RangeMap stores_;     // tagged with the core
    std::vector<GlobalView> views_;
    std::vector<uint32_t> present_;  // the cores that have run in this round, or may still
    uint32_t started_ = 0;
    uint32_t ended_ = 0;
    std::vector<SourceLine> excused_;
};

}  // namespace opsim::uninitialized
