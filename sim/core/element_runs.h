// Loops of GetValue and SetValue. Once the observers have named the bytes in which a call can give no finding, its
// accesses there are only ticked off, and shown to them later as ranges.
#pragma once

#include <vector>

#include "core/operation.h"

namespace opsim {

// The accesses of one call to one tensor.
class ElementRun {
public:
    // The element at this address, now ticked off; null unless it lies in the window.
    uint8_t* Take(uint64_t address)
    {
        const uint64_t offset = address - window_.begin;
        const uint64_t element = offset >> shift_;
        if (element >= elements_ || element << shift_ != offset) {
            return nullptr;
        }
        uint64_t& word = ticks_[element / 64];
        if (word == 0) {
            tickedWords_.Add() = static_cast<uint32_t>(element / 64);
        }
        word |= uint64_t{1} << element % 64;
        return start_ + offset;
    }

    // Counts an access that was shown by itself. Returns whether there have been enough to make a window worth asking
    // for.
    bool NoteMiss() { return ++misses_ >= patience_; }
    // The widest window worth keeping ticks for, around the element.
    Range Wish(Range element) const;
    // `place` is where the simulator keeps the element. Nothing may be pending.
    void Open(Range window, Range element, uint8_t* place);

    bool HasPending() const { return !tickedWords_.empty(); }
    // Touches the ranges that were ticked off, and forgets them.
    void MovePendingTo(Footprint& footprint);

    // What the accesses have in common.
    const Operation* operation = nullptr;
    CallSite at;
    Operand operand;
    AccessKind kind = {};

private:
    friend class ElementRuns;

    Range window_ = {};
    uint64_t elements_ = 0;
    uint32_t shift_ = 0;
    uint8_t* start_ = nullptr;
    std::vector<uint64_t> ticks_;  // a bit for each element of the window
    ReusedList<uint32_t> tickedWords_;
    uint64_t reach_ = 0;  // in elements, to either side
    uint32_t misses_ = 0;
    uint32_t patience_ = 0;
};

// A hash table of the runs since the core's last other event.
class ElementRuns {
public:
    // Null if there is none.
    ElementRun* Find(const Operation& operation, CallSite at, const Address& tensor, DType dtype)
    {
        ElementRun& run = SlotOf(operation, at, tensor, dtype);
        return run.operation != nullptr ? &run : nullptr;
    }
    // Null if there are too many.
    ElementRun* FindOrAdd(const Operation& operation, CallSite at, const Operand& element);

    // Ticks keep no order, so an element may lie in the window of only one call that writes. Nothing may be pending.
    void CloseRivalsOf(const ElementRun& writer);

    bool empty() const { return live_.empty(); }
    auto begin() const { return live_.begin(); }
    auto end() const { return live_.end(); }

    // Drops all runs, with what is pending.
    void Clear();
    // Also frees the large tables of ticks, since idle cores are kept.
    void Shrink();

private:
    static constexpr size_t kSlots = 64;

    ElementRun& SlotOf(const Operation& operation, CallSite at, const Address& tensor, DType dtype)
    {
        for (size_t slot = reinterpret_cast<uintptr_t>(at.returnAddress) + tensor.owner;; ++slot) {
            ElementRun& run = slots_[slot % kSlots];
            const Address& own = run.operand.address;
            if (run.operation == nullptr ||
                (run.at.returnAddress == at.returnAddress && run.operation == &operation && own.owner == tensor.owner &&
                 own.lease == tensor.lease && own.space == tensor.space && run.operand.dtype == dtype)) {
                return run;
            }
        }
    }

    std::vector<ElementRun*> live_;
    ElementRun slots_[kSlots];
};

}  // namespace opsim
