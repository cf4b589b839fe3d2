// Delivering signals between cores, and saying why one never came.
#include "core/signals.h"

#include <cstring>

#include "core/execution.h"
#include "core/rules.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr Rule kCrossCoreFlagLeftSet =
    GoingOn("cross-core-flag-left-set",
            "pair each CrossCoreSetFlag with a CrossCoreWaitFlag on every core that it reaches, also in the last pass");

// The check of races between cores finds fewer. These would pile up until the host ran out of memory.
constexpr uint32_t kMostSetsInARow = 1 << 16;
constexpr Rule kEndlessSets = {"cross-core-flag-overflow",
                               "check the loop's bound, and wait for an answer at least every 15 sets"};

struct SetsInARow {
    uint32_t count = 0;
};

constexpr Channel ChannelOf(uint64_t key) { return static_cast<Channel>(key >> 60); }
constexpr uint32_t PlaceIn(uint64_t key) { return key >> 32 & 0xFFFFFFF; }

// "vector core 1, which has ended", of the first of the cores that did not come.
std::string NameAbsent(const Launch& launch, const CoreSet& awaited, const std::vector<uint32_t>& came,
                       const RunningCore& asking, const std::vector<RunningCore*>& waiting)
{
    uint32_t index = 0;
    while (index + 1 < awaited.size && std::count(came.begin(), came.end(), awaited[index]) != 0) {
        ++index;
    }
    const uint32_t absent = awaited[index];
    if (absent == asking.number()) {
        return "this core itself";
    }
    for (const RunningCore* other : waiting) {
        if (other->number() == absent) {
            const SourceLine line = other->kernel.lastCall;
            const char* slash = std::strrchr(line.file, '/');
            return Format("%s, which waits in %s at %s:%u", launch.NameOfCore(absent).c_str(),
                          other->task.rendezvous->call, slash != nullptr ? slash + 1 : line.file, line.line);
        }
    }
    return absent < launch.CoreCount() ? launch.NameOfCore(absent) + ", which has ended"
                                       : "a core that was not launched";
}

}  // namespace

void Signals::Deliver()
{
    const auto bySender = [](const Sending& a, const Sending& b) { return a.letter.sender < b.letter.sender; };
    if (!std::is_sorted(sent_.begin(), sent_.end(), bySender)) {
        std::stable_sort(sent_.begin(), sent_.end(), bySender);
    }
    for (Sending& sending : sent_) {
        if (sending.signal.senders <= 1) {
            Put(std::move(sending));
            continue;
        }
        const auto [gathering, isNew] = gatherings_.try_emplace(sending.signal.id);
        gathering->second.came.push_back(sending.letter.sender);
        if (isNew) {
            gathering->second.first = std::move(sending);
        } else if (gathering->second.came.size() >= sending.signal.senders) {
            Put(std::move(gathering->second.first));
            gatherings_.erase(gathering);
        }
    }
    sent_.clear();
}

void Signals::Put(Sending sending)
{
    for (uint32_t index = 0; index < sending.receivers.size; ++index) {
        boxes_.emplace(sending.box + sending.receivers[index], sending);
    }
    if (const uint64_t box = sending.box; !sending.signal.flag) {
        boxes_.emplace(box, std::move(sending));
    }
}

bool Signals::Answer(Rendezvous& wait)
{
    for (const uint64_t box : {wait.box, wait.otherBox.value_or(wait.box)}) {
        if (const auto oldest = boxes_.lower_bound(box); oldest != boxes_.end() && oldest->first == box) {
            wait.answer = oldest->second;
            if (wait.consumes) {
                boxes_.erase(oldest);
            }
            return true;
        }
    }
    return false;
}

std::string Signals::ExplainDeadlock(const RunningCore& core, const std::vector<RunningCore*>& waiting) const
{
    const Rendezvous& wait = *core.task.rendezvous;
    if (ChannelOf(wait.box) == Channel::Flag) {
        return Format("%s waits forever for flag %u: %s%s", wait.call, PlaceIn(wait.box),
                      ExplainFlag(core, waiting).c_str(), NameStrayFlag(core).c_str());
    }
    std::string cause = "no core is left to send its signal";
    std::vector<uint32_t> came;
    if (const auto gathering = gatherings_.find(wait.box); gathering != gatherings_.end()) {
        came = gathering->second.came;
        cause =
            Format("%zu of the %u cores that it waits for came", came.size(), gathering->second.first.signal.senders);
    }
    if (wait.awaited.size != 0) {
        const std::string absent = NameAbsent(launch_, wait.awaited, came, core, waiting);
        cause = came.empty() ? "its signal must come from " + absent : cause + ", but not " + absent;
    }
    return Format("%s waits forever: %s", wait.call, cause.c_str());
}

// A wait has no mode of its own. The sets that came show which was meant.
std::string Signals::ExplainFlag(const RunningCore& core, const std::vector<RunningCore*>& waiting) const
{
    const Rendezvous& wait = *core.task.rendezvous;
    for (const auto& [id, gathering] : gatherings_) {
        const Sending& set = gathering.first;
        if (set.box + core.number() == wait.box && set.receivers.Has(core.number())) {
            return Format("in mode %u, %zu of the %u cores have set it, but not %s", set.signal.flag->mode,
                          gathering.came.size(), set.senders.size,
                          NameAbsent(launch_, set.senders, gathering.came, core, waiting).c_str());
        }
    }
    return "no set of it is left. " +
           (wait.awaited.size == 0
                ? "In mode 0 every core must set it, this one too, and mode 2 needs both kinds of core"
                : "In mode 2 one must come from " + NameAbsent(launch_, wait.awaited, {}, core, waiting));
}

// A set that may have been meant for this wait, but has another id or mode.
std::string Signals::NameStrayFlag(const RunningCore& core) const
{
    const Rendezvous& wait = *core.task.rendezvous;
    for (const auto& [box, set] : boxes_) {
        if (!set.signal.flag) {
            continue;
        }
        const auto [id, mode] = *set.signal.flag;
        if (box == set.box + core.number()) {
            return Format("; flag %u is set for this core instead", id);
        }
        if (id == PlaceIn(wait.box) && wait.awaited.Has(set.letter.sender) && set.receivers.Has(set.letter.sender)) {
            return Format("; %s has set it in mode %u, which does not reach this core",
                          launch_.NameOfCore(set.letter.sender).c_str(), mode);
        }
    }
    return {};
}

void Signals::ReportFlagsLeftSet(LaunchReport& report) const
{
    for (auto box = boxes_.begin(); box != boxes_.end(); box = boxes_.upper_bound(box->first)) {
        if (const Sending& set = box->second; set.signal.flag) {
            const size_t count = boxes_.count(box->first);
            report.Add(set.letter.sender,
                       {&kCrossCoreFlagLeftSet, set.at,
                        Format("flag %u is set in mode %u, and %s ends without waiting for %s", set.signal.flag->id,
                               set.signal.flag->mode, launch_.NameOfCore(box->first - set.box).c_str(),
                               count == 1 ? "it" : Format("%zu sets of it", count).c_str())});
        }
    }
    for (const auto& [id, gathering] : gatherings_) {
        if (const Sending& set = gathering.first; set.signal.flag) {
            report.Add(set.letter.sender,
                       {&kCrossCoreFlagLeftSet, set.at,
                        Format("flag %u is set in mode %u by only %zu of the %u cores that must, and none waits for it",
                               set.signal.flag->id, set.signal.flag->mode, gathering.came.size(), set.senders.size)});
        }
    }
}

void SendSignal(RunningCore& core, Pipe after, Sending sending)
{
    if (sending.signal.flag && ++core.Attached<SetsInARow>().count > kMostSetsInARow) {
        core.Fault(kEndlessSets, sending.at, "this core has set flags %u times without waiting for another core",
                   kMostSetsInARow);
        core.Halt();
    }
    core.Announce({SyncEvent::Kind::Send, sending.at, after, after, 0, {}, &sending.signal});
    sending.at = core.Blamed(sending.at);
    sending.letter.sender = core.number();
    core.execution().Send(std::move(sending));
}

std::optional<Letter> ReceiveSignal(RunningCore& core, Pipe held, Rendezvous wait, CallSite at)
{
    core.Settle();
    core.StopIfDue();
    core.kernel.lastCall = core.Blamed(at);
    core.Attached<SetsInARow>().count = 0;
    core.task.Await(wait);
    if (!wait.answer) {
        return {};
    }
    wait.answer->signal.call = wait.call;
    core.Announce({SyncEvent::Kind::Receive, at, held, held, 0, {}, &wait.answer->signal});
    return std::move(wait.answer->letter);
}

CoreSignal OwnSignal(RunningCore& core, const char* call)
{
    struct Sent {
        uint32_t count = 0;
    };
    return {KeyOf(Channel::OneCore, core.number(), core.Attached<Sent>().count++), call, 1, 1};
}

void RequireAllBlocksAtOnce(RunningCore& core, const char* call, CallSite at)
{
    const Launch& launch = core.launch();
    if (const uint32_t most = core.chip().BlocksAtOnce(launch.shape); launch.blockCount > most) {
        core.Fault(rules::kDeadlock, at, "%s waits forever: %u blocks were launched, and the chip runs only %u at once",
                   call, launch.blockCount, most);
        core.Halt();
    }
}

void SendLetter(RunningCore& core, uint32_t receiver, Pipe after, std::shared_ptr<void> body, const char* call,
                CallSite at)
{
    const uint64_t box = KeyOf(Channel::Letters, receiver, core.number());
    SendSignal(core, after, {OwnSignal(core, call), box, at, {}, {}, {core.number(), std::move(body)}});
}

Letter ReceiveLetter(RunningCore& core, uint32_t sender, const char* call, CallSite at)
{
    return ReceiveLetter(core, sender, sender, call, at);
}

Letter ReceiveLetter(RunningCore& core, uint32_t preferred, uint32_t other, const char* call, CallSite at)
{
    const auto boxOf = [&](uint32_t sender) { return KeyOf(Channel::Letters, core.number(), sender); };
    return *ReceiveSignal(core, Pipe::Scalar, {call, boxOf(preferred), true, CoreSet::Only(preferred), boxOf(other)},
                          at);
}

}  // namespace opsim
