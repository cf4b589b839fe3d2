// Two cores that touch the same global memory between two meetings, at least one writing.
// Each core keeps its own log, and logs are compared only when no core runs, so threads change no finding.
#include <algorithm>

#include "checks/scalar_cache.h"

namespace opsim {
namespace {

constexpr Rule kWriteRace{"core-write-race",
                          "give each core its own part and copy exactly that (DataCopyPad), or accumulate atomically"};
constexpr Rule kReadRace{"core-read-race", "put SyncAll between the write and the read"};
constexpr Rule kSharedLine{"shared-cache-line",
                           "split the work at whole cache lines, or write from the UB with DataCopyPad"};

constexpr uint32_t kSpinningRefetches = 8;

enum Use : uint8_t {
    kRead,
    kPoll,     // ReadGmByPassDCache
    kRefetch,  // GetValue straight after a flush of its line; a plain read, unless the core has spun on such
    kWrite,
    kSignal,     // WriteGmByPassDCache
    kClear,      // zeros, which every core writes before a software SyncAll, or before all accumulate
    kAtomic,     // accumulation
    kExchange,   // an atomic by which SIMT threads hand something over, and which others may be watching
    kStore,      // into the scalar cache
    kUnflushed,  // a store before the last meeting that is still in the cache
    kDirtyLine,  // the whole line around either
    kUseCount,
};

constexpr bool Writes(Use use) { return use >= kWrite && use <= kStore; }
constexpr bool IsAtomic(Use use) { return use == kAtomic || use == kExchange; }

// The rule that is broken, and blamed on `use`, when another core does `other` to the same bytes.
const Rule* RuleFor(Use use, Use other)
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

// What one core did since the last meeting.
struct CoreLog {
    RangeMap uses[kUseCount];
    ScalarCache cache;
    bool waiting = false;

    // Cores may also take turns by hand, through signals and polls. Those cut the log into stages, its marks' tags.
    // What precedes a core's last signal is taken to come before what follows another's first poll.
    uint64_t stage = 0;
    uint64_t lastSignalStage = 0;
    uint64_t firstPollStage = UINT64_MAX;

    // Through the scalar cache, a flush of a store is the signal and a refetch the poll. A kernel that lacks a SyncAll
    // does just the same, so they count only for a core that was seen to wait.
    bool HasSpun() const { return idleRefetches >= kSpinningRefetches; }
    uint64_t lastFlushStage = 0;
    uint64_t firstRefetchStage = UINT64_MAX;
    uint32_t idleRefetches = 0;  // of bytes that it has refetched before, with no other access between
};

struct Touch {
    Range bytes;
    const Mark* mark;
    uint32_t block;
    Use use;
};

struct Clash {
    const Rule* rule;
    Touch blamed;
    Touch other;

    bool Between(const Touch& a, const Touch& b) const
    {
        const auto same = [](const Touch& x, const Touch& y) { return SameLine(x.mark->at, y.mark->at); };
        return (same(blamed, a) && same(other, b)) || (same(blamed, b) && same(other, a));
    }
};

class Logger : public CoreObserver {
public:
    Logger(Core& core, const WritableMemory& writable, CoreLog& log) : core_(core), writable_(writable), log_(log) {}

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            // Bytes past a tensor's end are a finding already.
            if (SpaceOf(access) == Space::Global && !IsEmpty(writable_.Of(access.operand.address))) {
                LogAccess(instruction, footprint, access);
            }
        }
    }

    Range QuietAround(const Footprint& footprint, Range window) const override
    {
        const Access& access = footprint.accesses.front();
        const bool loadsGlobal = SpaceOf(access) == Space::Global && access.kind == AccessKind::Read;
        return loadsGlobal ? Common(window, log_.cache.FreshAround(access.hull.begin)) : window;
    }

    // The vector unit reaches global memory only through SIMT threads.
    bool Watches(Unit unit) const override { return unit != Unit::Vector || core_.chip().architecture == 3510; }
    bool WatchesFlags() const override { return false; }

    void OnSync(const SyncEvent& event) override
    {
        if (event.kind == SyncEvent::Kind::FlushCache) {
            if (hasCopied_ && log_.cache.dirty().Meets(event.lines)) {
                log_.lastFlushStage = ++log_.stage;
                hasCopied_ = false;
            }
            log_.cache.Flush(core_, flushed_ = event.lines);
        }
        log_.waiting |= event.kind == SyncEvent::Kind::MeetCores;
    }

    void OnKernelEnd() override
    {
        log_.cache.Flush(core_, kEverything);
        log_.waiting = false;
    }

private:
    __attribute__((noinline)) void LogAccess(const Instruction& instruction, const Footprint& footprint,
                                             const Access& access)
    {
        const Range window = writable_.Of(access.operand.address);
        const bool isHandedOver = instruction.operation->unit == Unit::Vector && footprint.bypassesCache;
        if (isHandedOver && access.kind != AccessKind::Atomic) {
            return;  // the threads have ordered it with a fence
        }
        const Use use = isHandedOver ? kExchange : UseOf(instruction, footprint, access);
        AdvanceStage(use, access.hull);
        hasCopied_ |= instruction.operation->unit != Unit::Scalar;
        for (const Range& range : footprint.RangesOf(access)) {
            if (Meet(range, window)) {
                Log(use, instruction, Common(range, window));
            }
        }
    }

    Use UseOf(const Instruction& instruction, const Footprint& footprint, const Access& access) const
    {
        if (access.kind != AccessKind::Write) {
            const bool refetches = instruction.operation->unit == Unit::Scalar && Meet(flushed_, access.hull);
            return access.kind == AccessKind::Atomic ? kAtomic
                   : footprint.bypassesCache         ? kPoll
                   : refetches                       ? kRefetch
                                                     : kRead;
        }
        if (instruction.operation->unit == Unit::Scalar) {
            return footprint.bypassesCache ? kSignal : kStore;
        }
        return core_.launch().CoreCount() > 1 && WritesZeros(instruction, footprint) ? kClear : kWrite;
    }

    __attribute__((noinline)) bool WritesZeros(const Instruction& instruction, const Footprint& footprint) const
    {
        for (const Access& access : footprint.accesses) {
            const uint8_t* local = core_.Local({0, 0, 0, SpaceOf(access)});
            for (const Range& range : footprint.RangesOf(access)) {
                if (IsLocal(SpaceOf(access)) &&
                    (!Contains({0, core_.BytesOf(SpaceOf(access))}, range) ||
                     std::any_of(local + range.begin, local + range.end, [](uint8_t byte) { return byte != 0; }))) {
                    return false;
                }
            }
        }
        return instruction.scalar == 0;
    }

    void AdvanceStage(Use use, Range bytes)
    {
        if (!log_.HasSpun()) {
            log_.idleRefetches = use == kRefetch ? log_.idleRefetches + log_.uses[kRefetch].Meets(bytes) : 0;
        }
        if (use == kRefetch && log_.firstRefetchStage == UINT64_MAX) {
            log_.firstRefetchStage = ++log_.stage;
        }
        flushed_ = {};
        if (use == kPoll && log_.firstPollStage == UINT64_MAX) {
            log_.firstPollStage = ++log_.stage;
        } else if (use == kSignal) {
            log_.lastSignalStage = lastUse_ == kSignal && log_.stage > 0 ? log_.stage : ++log_.stage;
        }
        lastUse_ = use;
    }

    void Log(Use use, const Instruction& instruction, Range bytes)
    {
        const Mark mark{instruction.operation->name, instruction.at, log_.stage};
        if (core_.launch().CoreCount() > 1) {
            log_.uses[use].Assign(bytes, mark);
            if (use == kStore) {
                log_.uses[kDirtyLine].Assign(RoundedOut(bytes, log_.cache.lineBytes), mark);
            }
        }
        if (use == kStore) {
            log_.cache.Store(bytes, mark);
        } else if (Writes(use)) {
            if (!log_.cache.empty()) {
                log_.cache.NoteWrite(bytes, mark);
            }
        } else if (use != kPoll && instruction.operation->unit == Unit::Scalar) {
            log_.cache.Load(core_, bytes, mark);
        } else {
            log_.cache.NoteRead(core_, bytes, mark);
        }
    }

    Core& core_;
    const WritableMemory& writable_;
    CoreLog& log_;
    Use lastUse_ = kRead;
    Range flushed_ = {};      // since the last access
    bool hasCopied_ = false;  // since the last flush of a store
};

class CoreRaces : public LaunchObserver {
public:
    CoreRaces(const Launch& launch, const Chip& chip) : launch_(launch), writable_(launch), logs_(launch.CoreCount())
    {
        for (CoreLog& log : logs_) {
            log.cache.lineBytes = chip.core.cacheLineBytes;
        }
    }

    std::unique_ptr<CoreObserver> Watch(Core& core) override
    {
        return std::unique_ptr<CoreObserver>(new Logger(core, writable_, logs_[core.number()]));
    }

    void OnCoresMet(LaunchReport& report) override
    {
        const std::vector<Clash> clashes = Clashes();
        for (const Clash& clash : clashes) {
            const auto saysMore = [&](const Clash& other) {
                return other.rule == &kWriteRace && other.Between(clash.blamed, clash.other);
            };
            if (clash.rule != &kSharedLine || std::none_of(clashes.begin(), clashes.end(), saysMore)) {
                Report(clash, report);
            }
        }
        for (CoreLog& log : logs_) {
            if (log.waiting && !log.cache.empty()) {
                OutdateCache(log);
            }
        }
        for (CoreLog& log : logs_) {
            StartAnew(log);
        }
    }

private:
    std::vector<Touch> TouchesByAddress() const
    {
        std::vector<Touch> touches;
        for (uint32_t block = 0; block < logs_.size(); ++block) {
            for (uint8_t use = 0; use < kUseCount; ++use) {
                for (const RangeMap::Piece piece : logs_[block].uses[use].All()) {
                    const bool isPlain = use == kRefetch && !logs_[block].HasSpun();
                    touches.push_back({piece.range, &piece.mark, block, isPlain ? kRead : static_cast<Use>(use)});
                }
            }
        }
        std::stable_sort(touches.begin(), touches.end(),
                         [](const Touch& a, const Touch& b) { return a.bytes.begin < b.bytes.begin; });
        return touches;
    }

    bool Precedes(const Touch& earlier, const Touch& later) const
    {
        const CoreLog &from = logs_[earlier.block], &to = logs_[later.block];
        const uint64_t before = earlier.mark->tag, after = later.mark->tag;
        return earlier.use < kStore &&
               ((before < from.lastSignalStage && after >= to.firstPollStage) ||
                (to.HasSpun() && before < from.lastFlushStage && after >= to.firstRefetchStage));
    }

    // The first of each rule between any two lines.
    std::vector<Clash> Clashes() const
    {
        std::vector<Clash> clashes;
        const auto note = [&](const Touch& blamed, const Touch& other) {
            const Rule* rule = RuleFor(blamed.use, other.use);
            const auto known = [&](const Clash& clash) { return clash.rule == rule && clash.Between(blamed, other); };
            if (rule != nullptr && std::none_of(clashes.begin(), clashes.end(), known)) {
                clashes.push_back({rule, blamed, other});
            }
        };
        const std::vector<Touch> touches = TouchesByAddress();
        std::vector<const Touch*> open;
        for (const Touch& touch : touches) {
            size_t kept = 0;
            int twins = 0;
            for (const Touch* other : open) {
                if (other->bytes.end <= touch.bytes.begin) {
                    continue;
                }
                open[kept++] = other;
                twins += other->use == touch.use && other->bytes.end >= touch.bytes.end &&
                         SameCall(other->mark->at, touch.mark->at);
                if (touch.block != other->block && !Precedes(touch, *other) && !Precedes(*other, touch)) {
                    note(touch, *other);
                    note(*other, touch);
                }
            }
            open.resize(kept);
            // Whatever would clash with it clashes with one of two other cores that do the same.
            if (twins < 2) {
                open.push_back(&touch);
            }
        }
        return clashes;
    }

    void Report(const Clash& clash, LaunchReport& report) const
    {
        const Touch& other = clash.other;
        const char* pattern =
            clash.rule == &kWriteRace  ? "%s writes bytes that %s on core %u writes too"
            : clash.rule == &kReadRace ? "%s reads bytes that %s on core %u writes, with no SyncAll between them"
            : clash.rule == &kStaleCache
                ? "%s reads bytes that %s may have left in the scalar cache of core %u"
                : "%s writes back a whole cache line, in which %s on core %u writes too; a line has %u bytes";
        report.Add(clash.blamed.block, AboutGlobal(launch_, *clash.rule, clash.blamed.mark->at,
                                                   Format(pattern, clash.blamed.mark->by, other.mark->by, other.block,
                                                          static_cast<uint32_t>(logs_[0].cache.lineBytes)),
                                                   Common(clash.blamed.bytes, other.bytes), other.mark->at));
    }

    // What the other cores wrote is not in the lines that this one has cached.
    void OutdateCache(CoreLog& reader) const
    {
        for (const CoreLog& writer : logs_) {
            for (uint8_t use = kWrite; &writer != &reader && Writes(static_cast<Use>(use)); ++use) {
                for (const RangeMap::Piece piece : writer.uses[use].All()) {
                    reader.cache.NoteWrite(piece.range, piece.mark);
                }
            }
        }
    }

    static void StartAnew(CoreLog& log)
    {
        for (RangeMap& uses : log.uses) {
            uses.Erase(kEverything);
        }
        log.stage = log.lastSignalStage = log.lastFlushStage = log.idleRefetches = 0;
        log.firstPollStage = log.firstRefetchStage = UINT64_MAX;
        for (const RangeMap::Piece piece : log.cache.dirty().All()) {
            log.uses[kUnflushed].Assign(piece.range, piece.mark);
            log.uses[kDirtyLine].Assign(RoundedOut(piece.range, log.cache.lineBytes), piece.mark);
        }
    }

    const Launch& launch_;
    WritableMemory writable_;
    std::vector<CoreLog> logs_;
};

const ObserverRegistration kRegistration{kCoreRacesRank, WatchLaunch<CoreRaces>};

}  // namespace
}  // namespace opsim
