// The event flags between the pipes of one core: which are raised, and which ids are given out.
#pragma once

#include <optional>

#include "core/chip.h"

namespace opsim {

// The flags from one pipe to another.
class FlagBank {
public:
    // Null unless the flag is raised.
    const CallSite* RaisedAt(uint32_t id) const { return (raised_ >> id & 1) != 0 ? &raisedAt_[id] : nullptr; }
    void Raise(uint32_t id, CallSite at)
    {
        raised_ |= 1U << id;
        raisedAt_[id] = at;
    }
    void Lower(uint32_t id) { raised_ &= ~(1U << id); }
    void LowerAll() { raised_ = 0; }

    // May be one that the chip lacks.
    uint32_t LowestFreeId() const { return __builtin_ctzll(~taken_ | uint64_t{1} << 63); }
    void TakeId(uint32_t id) { taken_ |= uint64_t{1} << id; }
    void FreeId(uint32_t id) { taken_ &= ~(uint64_t{1} << id); }
    void FreeAllIds() { taken_ = 0; }

private:
    uint32_t raised_ = 0;  // by SetFlag
    uint64_t taken_ = 0;   // by AllocEventID or by a queue
    CallSite raisedAt_[kMaxEventIds];
};

class Events {
public:
    void Reset(const CoreKind& kind)
    {
        pipeCount_ = kind.pipeCount;
        ForEachBank([](Pipe, Pipe, FlagBank& bank) {
            bank.LowerAll();
            bank.FreeAllIds();
        });
    }

    FlagBank& Between(Pipe from, Pipe to) { return banks_[IndexOf(from)][IndexOf(to)]; }

    template <typename Visit>
    void ForEachBank(Visit visit)
    {
        for (uint8_t from = 0; from < pipeCount_; ++from) {
            for (uint8_t to = 0; to < pipeCount_; ++to) {
                visit(Pipe{from}, Pipe{to}, banks_[from][to]);
            }
        }
    }

private:
    uint32_t pipeCount_ = 0;
    FlagBank banks_[kMaxPipes][kMaxPipes];
};

}  // namespace opsim
