#include "timing/scalar_unit.h"

namespace opsim::timing {
namespace {

constexpr uint32_t kScalar = 0;

}  // namespace

ScalarUnit::ScalarUnit(const Plan& plan, uint32_t block, double free, Pipes& pipes, Banks& banks, Ledger& ledger)
    : plan_(plan),
      block_(block),
      pipes_(pipes),
      ledger_(ledger),
      followsData_(plan.Has(Mend::Barriers) || plan.Has(Mend::NeedlessWaits)),
      followsBuffers_(followsData_ || plan.blocks[block].autoSync != 0),
      prices_(plan, block, reader_, banks, ledger),
      clock_(std::max(free, plan.blocks[block].start)),
      meetingsLeft_(plan.blocks[block].meetings),
      site_(static_cast<uint32_t>(plan.siteCount))
{
    reader_.Open(static_cast<int>(plan.file), plan.blocks[block].firstChunk, plan.stride);
    const double start = ledger.blocks[block].start = clock_;
    clock_ += plan.blocks[block].starting;
    ledger.AddBar(block, kScalar, site_, start, clock_);
    pipes.BeginBlock(block, {clock_, site_, kScalar});
}

ScalarUnit::State ScalarUnit::Run()
{
    while (state_ == State::AwaitsPipes) {
        if (!hasStep_) {
            hasStep_ = true;
            isEnding_ = !reader_.Next();
            if (reader_.followsGap()) {
                ForgetFlags();
            }
            site_ = isEnding_ ? static_cast<uint32_t>(plan_.siteCount) : reader_.step().site;
            isEnding_ ? WaitForAllPipes() : Prepare(reader_.step());
        }
        if (!FinishWaiting()) {
            break;
        }
        hasStep_ = false;
        if (isEnding_) {
            ledger_.blocks[block_].end = clock_;
            state_ = State::Ended;
        } else {
            Perform(reader_.step());
        }
    }
    return state_;
}

void ScalarUnit::LeaveMeeting(double time)
{
    Stall({time, site_, kScalar});
    Work(site_, plan_.figures.syncAllUs);
    --meetingsLeft_;
    state_ = State::AwaitsPipes;
}

// Lists what the scalar unit itself must wait for.
inline void ScalarUnit::Prepare(const Step& step)
{
    if (step.kind == StepKind::WaitFlag && step.toPipe == kScalar) {
        WaitForFlag(step);
    } else if (step.kind == StepKind::MeetCores ||
               (step.kind == StepKind::BarrierAll && !ledger_.Mends(Mend::Barriers, step.site))) {
        WaitForAllPipes();
    } else if (step.kind == StepKind::Instruction && step.pipe == kScalar && followsBuffers_) {
        // The compiler's auto-sync makes the scalar unit wait for the pipes that used the buffer.
        for (uint32_t index = 0; index < step.touches; ++index) {
            const Touch& touch = reader_.touch(index);
            const bool wholeBuffer = Space{touch.space} != Space::Global && plan_.blocks[block_].autoSync != 0;
            uses_.ForEachHazard(touch, wholeBuffer, [&](Use& use) { WaitForData(use.task, use.pipe, step.site); });
        }
    }
}

inline bool ScalarUnit::FinishWaiting()
{
    if (!awaited_.empty()) {
        Mark latest = {};
        for (const TaskNumber task : awaited_) {
            const Mark* done = pipes_.DoneAt(task);
            if (done == nullptr) {
                return false;
            }
            latest = done->time > latest.time ? *done : latest;
        }
        awaited_.clear();
        Stall(latest);
    }
    // A full window costs no pipe any time unless it starves, and that pipe's wait then names the task in the way.
    while (const TaskNumber task = pipes_.InTheWay()) {
        const Mark* done = pipes_.DoneAt(task);
        if (done == nullptr) {
            return false;
        }
        if (done->time > clock_) {
            Hinder(done->site, done->time - clock_);
            clock_ = done->time;
        }
        pipes_.Retire();
    }
    return true;
}

inline void ScalarUnit::Perform(const Step& step)
{
    switch (step.kind) {
        case StepKind::Instruction:
            ++ledger_.sites[step.site].instructions;
            ledger_.sites[step.site].rough |= step.rough;
            return step.pipe == kScalar ? Work(step.site, prices_.OfScalarInstruction()) : Issue(step);
        case StepKind::SetFlag: return FlagOf(step).pending.push_back(pipes_.LastOf(step.pipe));
        case StepKind::WaitFlag: return step.toPipe == kScalar ? void() : WaitForFlag(step);
        case StepKind::Barrier:
            // The vector pipe ends each instruction before it starts the next anyway.
            if (step.pipe != kScalar && step.pipe != plan_.vectorPipe && !ledger_.Mends(Mend::Barriers, step.site)) {
                pipes_.AddWait(step.pipe, pipes_.LastOf(step.pipe));
            }
            return;
        case StepKind::BarrierAll: return;
        case StepKind::MeetCores:
            if (meetingsLeft_ > 1 && ledger_.Mends(Mend::Meetings, step.site)) {
                --meetingsLeft_;
            } else {
                state_ = State::AwaitsCores;
            }
            return;
        case StepKind::FlushCache: return prices_.FlushCache();
        case StepKind::ScalarWork: return Work(step.site, prices_.OfPlainCode());
        case StepKind::ClockTicks: return Work(step.site, step.repeats / plan_.figures.systemCounterMhz);
    }
}

void ScalarUnit::Issue(const Step& step)
{
    const Price price = prices_.OfPipeInstruction();
    clock_ += price.issue;
    ledger_.AddBusy(block_, kScalar, step.site, price.issue);
    Hinder(step.site, price.issue);
    if (step.touches == 0) {
        return;
    }
    if (followsData_) {
        WaitForHazards(step);
    }
    const Hindrance hindrance = std::exchange(hindrances_[step.pipe], {});
    const TaskNumber task = pipes_.AddWork(step.pipe, step.site, {clock_, hindrance.site, kScalar}, price);
    for (uint32_t index = 0; followsBuffers_ && index < step.touches; ++index) {
        if (const Touch& touch = reader_.touch(index); followsData_ || Space{touch.space} == Space::Ub) {
            uses_.Add(touch, step.pipe, task);
        }
    }
}

void ScalarUnit::WaitForHazards(const Step& step)
{
    TaskNumber needed[kMaxPipes] = {};
    for (uint32_t index = 0; index < step.touches; ++index) {
        const Touch& touch = reader_.touch(index);
        const bool refillsOnlyBuffer = Space{touch.space} != Space::Global &&
                                       AccessKind{touch.kind} != AccessKind::Read &&
                                       (touch.queueBuffers == 0 ? prices_.refillsOnePlace() : touch.queueBuffers == 1);
        uses_.ForEachHazard(touch, false, [&](Use& use) {
            // A wait for a queue's flag has named the queue's own line.
            const bool doubled = refillsOnlyBuffer && FlowsBack(use.pipe, step.pipe) &&
                                 ledger_.Mends(Mend::SingleBuffers, step.site, touch.queueBuffers == 0);
            needed[use.pipe] = std::max(needed[use.pipe], doubled ? use.OneRoundAgo() : use.task);
        });
    }
    for (uint32_t from = 1; from < plan_.pipeCount; ++from) {
        Link& link = links_[from][step.pipe];
        if (from != step.pipe && needed[from] > link.needed) {
            pipes_.AddWait(step.pipe, link.needed = needed[from]);
        }
        if (std::exchange(link.skipped, 0) > link.needed) {
            ledger_.Mends(Mend::NeedlessWaits, link.skippedAt);
        }
    }
}

inline ScalarUnit::Flag& ScalarUnit::FlagOf(const Step& step)
{
    std::vector<Flag>& flags = links_[step.pipe][step.toPipe].flags;
    if (flags.size() <= step.flag) {
        flags.resize(step.flag + 1);
    }
    return flags[step.flag];
}

// The steps that would have waited for them are left out.
void ScalarUnit::ForgetFlags()
{
    for (auto& from : links_) {
        for (Link& link : from) {
            link.flags.clear();
        }
    }
}

void ScalarUnit::WaitForFlag(const Step& step)
{
    Flag& flag = FlagOf(step);
    if (flag.pending.empty()) {
        return;
    }
    TaskNumber task = flag.pending.front();
    flag.pending.erase(flag.pending.begin());
    const TaskNumber previous = std::exchange(flag.previous, task);
    Link& link = links_[step.pipe][step.toPipe];
    // Hand-written double buffering takes turns with its flags.
    const bool repeatsId = std::exchange(link.lastId, step.flag) == step.flag;
    const bool ofQueue = step.queueBuffers > 0;
    if (FlowsBack(step.pipe, step.toPipe) && (ofQueue ? step.queueBuffers == 1 : repeatsId) &&
        ledger_.Mends(Mend::SingleBuffers, ofQueue ? step.queueSite : step.site)) {
        task = previous;
    }
    if (step.toPipe == kScalar) {
        WaitForData(task, step.pipe, step.site);
    } else if (plan_.Has(Mend::NeedlessWaits) && step.pipe != step.toPipe) {
        link.skipped = task;
        link.skippedAt = step.site;
    } else {
        pipes_.AddWait(step.toPipe, task);
    }
}

// The mend leaves the data to the vector unit, which must then wait instead.
void ScalarUnit::WaitForData(TaskNumber task, uint32_t pipe, uint32_t site)
{
    if (task <= lastAwaited_[pipe] || pipes_.IsRetired(task)) {
        return;
    }
    lastAwaited_[pipe] = task;
    if (!ledger_.Mends(Mend::ScalarWaits, site)) {
        awaited_.push_back(task);
    } else if (pipe != plan_.vectorPipe) {
        pipes_.AddWait(static_cast<uint32_t>(plan_.vectorPipe), task);
    }
}

void ScalarUnit::WaitForAllPipes()
{
    for (uint32_t pipe = 1; pipe < plan_.pipeCount; ++pipe) {
        if (!pipes_.IsRetired(pipes_.LastOf(pipe))) {
            awaited_.push_back(pipes_.LastOf(pipe));
        }
    }
}

inline void ScalarUnit::Work(uint32_t site, double time)
{
    ledger_.AddBar(block_, kScalar, site, clock_, clock_ + time);
    clock_ += time;
    Hinder(site, time);
}

void ScalarUnit::Stall(const Mark& until)
{
    if (until.time > clock_) {
        ledger_.AddWait(site_, kScalar, until, until.time - clock_);
        Hinder(site_, until.time - clock_);
        clock_ = until.time;
    }
}

inline void ScalarUnit::Hinder(uint32_t site, double time)
{
    for (uint32_t pipe = 1; pipe < plan_.pipeCount; ++pipe) {
        Hindrance& hindrance = hindrances_[pipe];
        hindrance.lead += hindrance.site == site ? time : -time;
        if (hindrance.lead <= 0) {
            hindrance = {site, -hindrance.lead};
        }
    }
}

}  // namespace opsim::timing
