// Giving everything that a tile needs its place in the UB, with an eye to the banks.
#pragma once

#include <array>

#include "broadcasting/expansion.h"

namespace Broadcasting {

// Reads and writes in different stretches of this size never meet in a bank.
constexpr uint64_t kBankSpanBytes = 64 * 1024;

// Deals out the bytes of one buffer. Steps run on to the end of a repeat, so each place has one to spare.
struct Places {
    uint32_t Take(uint64_t bytes, uint32_t skew = 0)
    {
        const uint64_t at = end + skew;
        end = Schedule::RoundUp(at + bytes + kRepeatBytes, 2 * kRepeatBytes);
        return static_cast<uint32_t>(at);
    }

    uint64_t end = 0;
};

template <typename Buffers>
class Placing {
public:
    explicit Placing(TilingData<Buffers>& data)
        : data_(data), count_(Schedule::RoundUp(data.tensors[Buffers::kInputs].elements, kCountStep))
    {
    }

    // Gives the bytes needed. What is left of `usableBytes` moves the queues and the tiles into different banks.
    uint64_t PlaceAll(const std::array<Lanes::Element, Buffers::kTensors>& elements,
                      const std::array<Expansion, Buffers::kInputs>& expansions, uint64_t usableBytes)
    {
        for (uint32_t input = 0; input < Buffers::kInputs; ++input) {
            PlaceInput(input, elements[input], expansions[input]);
        }
        PlaceTemporaries(elements);
        for (uint32_t output = Buffers::kInputs; output < Buffers::kTensors; ++output) {
            const Lanes::Element element = elements[output];
            data_.tensors[output].queueAt = out_.Take(count_ * element.bytes);
            data_.tensors[output].tileAt = element.Widened() ? tiles_.Take(count_ * element.computedBytes) : 0;
        }
        for (uint32_t stage = 0; stage < 2; ++stage) {
            data_.stageAt[stage] = tiles_.Take(stageBytes_[stage] + kRepeatBytes);
        }
        const uint64_t needed = kQueueBuffers * (in_.end + out_.end) + tiles_.end;
        const uint64_t spare = usableBytes - Schedule::Min(usableBytes, needed);
        const uint64_t wanted = Schedule::Min(in_.end + spare / kQueueBuffers, kBankSpanBytes / kQueueBuffers);
        const uint64_t inBytes = Schedule::Max(in_.end, Schedule::RoundDown(wanted, 2 * kRepeatBytes));
        const uint64_t left = Schedule::RoundDown(spare - kQueueBuffers * (inBytes - in_.end), 2 * kRepeatBytes);
        data_.inQueueBytes = static_cast<uint32_t>(inBytes);
        data_.tilesBytes = static_cast<uint32_t>(tiles_.end + left);
        data_.outQueueBytes = static_cast<uint32_t>(out_.end);
        return needed;
    }

private:
    // The source of a recipe is widened into stage 1, and its steps take the stages in turn.
    void PlaceInput(uint32_t input, Lanes::Element element, const Expansion& expansion)
    {
        InputPlan& plan = data_.inputs[input];
        TensorPlan& tensor = data_.tensors[input];
        const uint32_t steps = expansion.recipe.stepCount, skew = SkewOf(input);
        const uint64_t tileBytes = Schedule::Max(count_ * element.computedBytes, expansion.bytes[steps]);
        const uint64_t unwidenedBytes = steps == 0 ? tileBytes : expansion.bytes[0];
        plan.recipe = expansion.recipe;
        tensor.queueAt = in_.Take(element.Widened() ? tensor.elements * element.bytes : unwidenedBytes, skew);
        tensor.tileAt = steps != 0 || element.Widened() ? tiles_.Take(tileBytes, skew) : 0;
        plan.copyAt = plan.held != 0 ? tiles_.Take(count_ * element.computedBytes, skew) : 0;
        for (uint32_t i = 0; i < steps; ++i) {
            Step& step = plan.recipe.steps[i];
            const uint64_t pieceBytes = HasTable(step) ? Schedule::Min(step.count, kTablePiece) * sizeof(float) : 0;
            const uint64_t sourceBytes = i != 0 || element.Widened() ? expansion.bytes[i] : 0;
            step.tableAt = HasTable(step) ? tiles_.Take(step.count * sizeof(uint32_t), kRepeatBytes - skew) : 0;
            stageBytes_[i % 2] = Schedule::Max(stageBytes_[i % 2], pieceBytes);
            stageBytes_[1 - i % 2] = Schedule::Max(stageBytes_[1 - i % 2], Schedule::Max(pieceBytes, sourceBytes));
        }
    }

    void PlaceTemporaries(const std::array<Lanes::Element, Buffers::kTensors>& elements)
    {
        uint64_t widest = 0, work = 0;
        for (const Lanes::Element& element : elements) {
            widest = Schedule::Max(widest, element.computedBytes);
            work = Schedule::Max(work, element.workTiles * element.computedBytes);
        }
        data_.scratchPitch = static_cast<uint32_t>(count_ * widest);
        data_.scratchAt = tiles_.Take(uint64_t{Buffers::kScratch} * data_.scratchPitch);
        data_.workAt = tiles_.Take(count_ * work);
        data_.maskAt = tiles_.Take(count_ / 8);
    }

    TilingData<Buffers>& data_;
    uint64_t count_;
    Places in_, out_, tiles_;
    uint64_t stageBytes_[2] = {};
};

}  // namespace Broadcasting
