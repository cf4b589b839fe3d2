// Which tasks last read and wrote each part of a block's buffers and of global memory.
#pragma once

#include "core/operation.h"
#include "timing/pipes.h"

namespace opsim::timing {

struct Use {
    // The task of the round before, as if the bytes had two buffers that take turns.
    TaskNumber OneRoundAgo()
    {
        if (asked != task) {
            before = std::exchange(asked, task);
        }
        return before;
    }

    int64_t begin;
    int64_t end;
    uint32_t pipe;
    bool wrote;
    TaskNumber task;
    TaskNumber asked = 0;
    TaskNumber before = 0;
};

class Uses {
public:
    void Add(const Touch& touch, uint32_t pipe, TaskNumber task)
    {
        std::vector<Use>& uses = Of(touch);
        const bool writes = AccessKind{touch.kind} != AccessKind::Read;
        const auto gap = [&](const Use& use) { return std::max(use.begin - touch.end, touch.begin - use.end); };
        Use* nearest = nullptr;
        size_t alike = 0;
        for (Use& use : uses) {
            if (use.pipe == pipe && use.wrote == writes) {
                ++alike;
                nearest = nearest == nullptr || gap(use) < gap(*nearest) ? &use : nearest;
            }
        }
        if (nearest == nullptr || (gap(*nearest) >= 0 && alike < kMostAlike)) {
            return uses.push_back({touch.begin, touch.end, pipe, writes, task});
        }
        nearest->begin = std::min(nearest->begin, touch.begin);
        nearest->end = std::max(nearest->end, touch.end);
        nearest->task = task;
    }

    // Visits the uses that must precede the touch: those of its own bytes, or else of anything in its buffer.
    template <typename Visit>
    void ForEachHazard(const Touch& touch, bool wholeBuffer, Visit visit)
    {
        for (Use& use : Of(touch)) {
            if ((use.wrote || AccessKind{touch.kind} != AccessKind::Read) &&
                (wholeBuffer || (use.begin < touch.end && touch.begin < use.end))) {
                visit(use);
            }
        }
    }

private:
    // Past this many uses of a buffer by one pipe in one way, a new one joins the nearest.
    static constexpr size_t kMostAlike = 4;

    std::vector<Use>& Of(const Touch& touch)
    {
        auto& byOwner = Space{touch.space} == Space::Global ? global_ : local_;
        const auto index = static_cast<uint16_t>(touch.owner + 1);  // no owner comes first
        if (byOwner.size() <= index) {
            byOwner.resize(index + 1);
        }
        return byOwner[index];
    }

    std::vector<std::vector<Use>> local_;
    std::vector<std::vector<Use>> global_;
};

}  // namespace opsim::timing
