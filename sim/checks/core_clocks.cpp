// Happens-before between cores, and the flags between them whose sets may come too early.
#include "checks/core_clocks.h"

namespace opsim {
namespace {

constexpr Rule kFlagOverflow =
    GoingOn("cross-core-flag-overflow", "have the waiting core answer with a flag of its own, at least every 15 sets");
constexpr Rule kFlagInTwoModes = GoingOn("cross-core-flag-in-two-modes", "give each mode its own id");

}  // namespace

const Epochs& CoreClock::Of(uint32_t core) const
{
    static constexpr Epochs kNone = {};
    const auto entry =
        std::partition_point(entries_.begin(), entries_.end(), [&](const Entry& known) { return known.core < core; });
    return entry != entries_.end() && entry->core == core ? entry->complete : kNone;
}

void CoreClock::Join(uint32_t core, const Epochs& complete)
{
    CoreClock other;
    other.entries_.push_back({core, complete});
    Join(other);
}

void CoreClock::Join(const CoreClock& other)
{
    auto own = entries_.begin();
    for (const Entry& given : other.entries_) {
        while (own != entries_.end() && own->core < given.core) {
            ++own;
        }
        if (own != entries_.end() && own->core == given.core) {
            opsim::Join(own->complete, given.complete);
        } else {
            own = entries_.insert(own, given);
        }
    }
}

void CoreOrder::Send(const SyncEvent& event, PipeClocks& pipes)
{
    const PipeClock& knownToPipe = KnownTo(event.from, pipes);
    outgoing_.push_back({event.signal->id, event.at, event.signal->receivers, pipes.Export(event.from), knownToPipe});
    outgoing_.back().complete[IndexOf(Pipe::Scalar)] = stage_++;
}

void CoreOrder::Receive(Core& core, const SyncEvent& event, PipeClocks& pipes, const SentSignals& sent)
{
    const auto found = sent.find(event.signal->id);
    if (found == sent.end()) {
        return;  // a GroupBarrier on a workspace that another has used up
    }
    received_ = found->first;
    const CoreClock& clock = found->second.clock;
    pipes.Import(event.to, clock.Of(core.number()));
    if (event.to == Pipe::Scalar) {
        known_.Join(clock);
    } else {
        single_ = single_ != nullptr ? std::move(single_) : std::make_unique<SinglePipeWaits>();
        single_->of[IndexOf(event.to)].push_back({pipes.EpochOf(event.to), clock});
    }
    if (event.signal->flag) {
        CountWait(core, event, found->second);
    }
}

// A pipe comes after another's wait once it has waited for the epoch in which that was.
const CoreOrder::PipeClock& CoreOrder::CatchUp(Pipe pipe, const PipeClocks& pipes)
{
    PipeClock& known = single_->known[IndexOf(pipe)];
    for (uint8_t held = 0; held < kMaxPipes; ++held) {
        const auto& waits = single_->of[held];
        const uint64_t complete = Pipe{held} == pipe ? UINT64_MAX : pipes.Complete(Pipe{held}, pipe);
        for (size_t& next = single_->passed[IndexOf(pipe)][held]; next < waits.size() && waits[next].epoch <= complete;
             ++next) {
            auto joined = std::make_shared<CoreClock>(waits[next].clock);
            if (known != nullptr) {
                joined->Join(*known);
            }
            known = std::move(joined);
        }
    }
    return known;
}

void CoreOrder::CountWait(Core& core, const SyncEvent& event, const SentSignal& set)
{
    const auto [id, mode] = *event.signal->flag;
    flags_.resize(Max(flags_.size(), id + 1));
    FlagWaits& waits = flags_[id];
    const uint32_t followed = set.clock.Of(core.number())[IndexOf(Pipe::Scalar)];
    const auto mayOvertake = [&](uint32_t back) {
        return !waits.isReported && waits.count >= back && followed < waits.stages[(waits.count - back) % kMostSets];
    };
    if (mode != waits.mode && mayOvertake(1)) {
        waits.isReported = true;
        core.Report({&kFlagInTwoModes,
                     set.at,
                     Format("flag %u is set in mode %u while this core may still be waiting for it in mode %u", id,
                            mode, waits.mode),
                     {},
                     {},
                     waits.at});
    } else if (mayOvertake(kMostSets)) {
        waits.isReported = true;
        core.Report({&kFlagOverflow,
                     set.at,
                     Format("nothing keeps flag %u from being set more than %u times ahead of this core's waits, which "
                            "its counter cannot hold",
                            id, kMostSets),
                     {},
                     {},
                     event.at});
    }
    waits.stages[waits.count++ % kMostSets] = stage_;
    waits.mode = mode;
    waits.at = event.at;
}

void CoreOrder::EndRound(uint32_t core, SentSignals& sent)
{
    if (const auto signal = received_ ? sent.find(*received_) : sent.end();
        signal != sent.end() && --signal->second.receivers == 0) {
        sent.erase(signal);
    }
    received_.reset();
    for (const Outgoing& outgoing : outgoing_) {
        CoreClock& clock =
            sent.try_emplace(outgoing.id, SentSignal{{}, outgoing.at, outgoing.receivers}).first->second.clock;
        clock.Join(known_);
        clock.Join(core, outgoing.complete);
        if (outgoing.knownToPipe != nullptr) {
            clock.Join(*outgoing.knownToPipe);
        }
    }
    outgoing_.clear();
}

}  // namespace opsim
