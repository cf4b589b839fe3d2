// Which uses of the same bytes by two cores are findings, and their wording.
#pragma once

#include "checks/core_log.h"

namespace opsim::core_races {

inline constexpr Rule kWriteRace{
    "core-write-race", "give each core its own part and copy exactly that (DataCopyPad), or accumulate atomically"};
inline constexpr Rule kReadRace{
    "core-read-race",
    "put SyncAll between the two, or a flag that is set on the pipe of the one that must come first; "
    "before a slot is written again, its readers must set a flag back"};
inline constexpr Rule kSharedLine{"shared-cache-line",
                                  "split the work at whole cache lines, or write from the UB with DataCopyPad"};

constexpr bool IsAtomic(Use use) { return use == kAtomic || use == kExchange; }

// The rule that is broken, and blamed on `use`, when another core does `other` to the same bytes.
inline const Rule* RuleFor(Use use, Use other)
{
    if (use <= kRefetch) {
        const bool isHandshake =
            other == kExchange ||
            (use == kPoll ? other == kSignal : use == kRefetch && (other == kSignal || other == kStore));
        return other == kUnflushed ? &kStaleCache : Writes(other) && !isHandshake ? &kReadRace : nullptr;
    }
    const bool commute = (IsAtomic(use) && IsAtomic(other)) || (use == kClear && other == kClear);
    if (!Writes(other) || use == kUnflushed || commute) {
        return nullptr;
    }
    return use == kDirtyLine ? &kSharedLine : &kWriteRace;
}

struct Touch {
    Range bytes;
    const Mark* mark;
    uint32_t core;
    Use use;
};

// The findings of a launch: the first of each rule between any two lines.
class Clashes {
public:
    // `unawaited` is the pipe of `other`, if its core has since sent a signal that did not wait for that pipe.
    void Note(const Touch& touch, const Touch& other, const char* unawaited = nullptr)
    {
        Blame({RuleFor(touch.use, other.use), touch.core, other.core, *touch.mark, *other.mark,
               Common(touch.bytes, other.bytes), unawaited, other.core});
        Blame({RuleFor(other.use, touch.use), other.core, touch.core, *other.mark, *touch.mark,
               Common(touch.bytes, other.bytes), unawaited, other.core});
    }

    void ReportNew(const Launch& launch, uint32_t lineBytes, LaunchReport& report)
    {
        for (; reported_ < all_.size(); ++reported_) {
            const Clash& clash = all_[reported_];
            const Rule* saysMore = clash.rule == &kSharedLine   ? &kWriteRace
                                   : clash.rule == &kStaleCache ? &kReadRace
                                                                : nullptr;
            if (!Has(saysMore, clash)) {
                report.Add(clash.core, AboutGlobal(launch, *clash.rule, clash.blamed.at,
                                                   Describe(launch, lineBytes, clash), clash.bytes, clash.other.at));
            }
        }
    }

private:
    struct Clash {
        const Rule* rule;
        uint32_t core;
        uint32_t otherCore;
        Mark blamed;
        Mark other;
        Range bytes;
        const char* unawaited;
        uint32_t sender;
    };

    bool Has(const Rule* rule, const Clash& lines) const
    {
        const auto isBetween = [&](auto same) {
            return std::any_of(all_.begin(), all_.end(), [&](const Clash& known) {
                return known.rule == rule &&
                       ((same(known.blamed.at, lines.blamed.at) && same(known.other.at, lines.other.at)) ||
                        (same(known.blamed.at, lines.other.at) && same(known.other.at, lines.blamed.at)));
            });
        };
        return isBetween(&SameCall) || isBetween(&SameLine);
    }

    void Blame(const Clash& clash)
    {
        if (clash.rule != nullptr && !Has(clash.rule, clash)) {
            all_.push_back(clash);
        }
    }

    static std::string Describe(const Launch& launch, uint32_t lineBytes, const Clash& clash)
    {
        const char* pattern =
            clash.rule == &kWriteRace  ? "%s writes bytes that %s on %s writes too"
            : clash.rule == &kReadRace ? "%s reads bytes that %s on %s writes, with no SyncAll or flag between them"
            : clash.rule == &kStaleCache
                ? "%s reads bytes that %s may have left in the scalar cache of %s"
                : "%s writes back a whole cache line, in which %s on %s writes too; a line has %u bytes";
        const std::string what =
            Format(pattern, clash.blamed.by, clash.other.by, launch.NameOfCore(clash.otherCore).c_str(), lineBytes);
        return clash.unawaited == nullptr ? what
                                          : what + Format("; the flag that %s sets does not wait for its pipe %s",
                                                          launch.NameOfCore(clash.sender).c_str(), clash.unawaited);
    }

    std::vector<Clash> all_;
    size_t reported_ = 0;
};

}  // namespace opsim::core_races
