// The places that one pipe fills and another reads, and the flags between the two.
#pragma once

#include <tuple>

#include "core/running_core.h"
#include "cube/matmul/request.h"
#include "cube/matmul/rules.h"

namespace opsim::mm {

// The engine's flags have ids of their own, as those of a queue's buffers do.
struct Flags {
    // Returns whether the TPipe is new or has been reset, and so has taken back what it gave.
    bool Refresh(CallSite caller)
    {
        core = &RunningCore::Current();
        at = caller;
        if (std::exchange(generation, core->queues.pipeGeneration) == core->queues.pipeGeneration) {
            return false;
        }
        Arena ids;
        ids.space = core->IsCube() ? Space::L1 : Space::Ub;
        ids.slots = given;
        CreatePool(nullptr, ids, 0, nullptr, at);
        firstId = core->kind().eventIds + ids.firstSlot;
        return true;
    }
    void Announce(SyncEvent::Kind kind, pipe_t from, pipe_t to, uint32_t id) const
    {
        const Pipe source = *core->kind().PipeOf(from);
        const Pipe target = *core->kind().PipeOf(to);
        if (kind == SyncEvent::Kind::SetFlag && (core->IsCube() || to == PIPE_V)) {
            WarnOfClash(core->events.Between(source, target));
        }
        core->Announce({kind, at, source, target, firstId + id});
    }
    // On a device, the TPipe gives Matmul the lowest id that it has not given out.
    void WarnOfClash(const FlagBank& bank) const
    {
        const uint32_t id = bank.LowestFreeId() % core->kind().eventIds;
        if (const CallSite* raised = bank.RaisedAt(id)) {
            core->Report(
                {&kEventClash,
                 core->Blamed(at),
                 Format("Matmul takes event id %u from the TPipe while the kernel's own flag with that id is set", id),
                 {},
                 {},
                 *raised});
        }
    }
    void Pass(pipe_t from, pipe_t to) const
    {
        Announce(SyncEvent::Kind::SetFlag, from, to, 0);
        Announce(SyncEvent::Kind::WaitFlag, from, to, 0);
    }

    RunningCore* core = nullptr;
    CallSite at;
    uint32_t generation = 0;
    uint32_t firstId = 0;
    uint32_t given = 1;
};

// The edition, the address and the extents of a matrix, and a part of it.
using Contents = std::tuple<uint64_t, uint64_t, uint32_t, uint32_t, uint32_t, uint32_t>;

struct Bay {
    Address address;
    uint32_t flag = 0;
    bool isRead = false;    // since its flag was last set
    bool isRaised = false;  // its flag
    std::optional<Contents> contents;
    std::vector<bool> filled;  // where it is filled block by block
};

class Bays {
public:
    Bays(Flags& flags, pipe_t filler, pipe_t reader, uint32_t most)
        : flags_(flags), filler_(filler), reader_(reader), firstFlag_(flags.given)
    {
        flags.given += most;
    }

    // Follows Drain.
    void Clear()
    {
        bays_.clear();
        current_ = nullptr;
    }
    // Returns the address after it.
    Address Add(const Address& address, uint64_t bytes)
    {
        bays_.push_back({address, firstFlag_ + static_cast<uint32_t>(bays_.size()), false, false, {}, {}});
        return Advance(address, bytes);
    }
    uint32_t size() const { return bays_.size(); }
    Bay& current() const { return *current_; }

    // Turns to the bay with these contents. If none has them, the next in turn does from now on, and must be filled.
    // The bays from `first` to before `last` take part.
    bool MustFill(const Contents& contents, uint32_t first = 0, uint32_t last = UINT32_MAX)
    {
        last = std::min(last, size());
        for (uint32_t index = first; index < last; ++index) {
            if (bays_[index].contents == contents) {
                TurnTo(bays_[index]);
                return false;
            }
        }
        TurnToNext(first, last);
        current_->contents = contents;
        return true;
    }
    void TurnToNext(uint32_t first, uint32_t last)
    {
        Bay* const begin = bays_.data() + first;
        const bool goesOn = current_ != nullptr && current_ >= begin && current_ + 1 < bays_.data() + last;
        Bay& next = goesOn ? current_[1] : *begin;
        Leave();
        Await(next);
        next.filled.clear();
        TurnTo(next);
    }
    void TurnTo(const Address& address)
    {
        for (Bay& bay : bays_) {
            if (bay.address.value == address.value) {
                TurnTo(bay);
            }
        }
    }
    void Filled() const { flags_.Pass(filler_, reader_); }

    // The reads so far are all that the current bay's next filling waits for.
    void Leave()
    {
        if (current_ != nullptr && current_->isRead) {
            Await(*current_);
            flags_.Announce(SyncEvent::Kind::SetFlag, reader_, filler_, current_->flag);
            current_->isRead = false;
            current_->isRaised = true;
        }
    }
    // The filling pipe waits for all reads.
    void Drain()
    {
        Leave();
        for (Bay& bay : bays_) {
            Await(bay);
        }
    }

private:
    void TurnTo(Bay& bay)
    {
        if (&bay != current_) {
            Leave();
        }
        current_ = &bay;
        bay.isRead = true;
    }
    void Await(Bay& bay)
    {
        if (std::exchange(bay.isRaised, false)) {
            flags_.Announce(SyncEvent::Kind::WaitFlag, reader_, filler_, bay.flag);
        }
    }

    Flags& flags_;
    pipe_t filler_;
    pipe_t reader_;
    uint32_t firstFlag_;
    std::vector<Bay> bays_;
    Bay* current_ = nullptr;
};

}  // namespace opsim::mm
