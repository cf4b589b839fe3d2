// All that follows from the choice of a tile: the order of the tiles, each input's recipe, and the use of the UB.
#pragma once

#include <algorithm>

#include "broadcasting/axes.h"
#include "broadcasting/placing.h"
#include "broadcasting/recipe.h"
#include "schedule/platform.h"

namespace Broadcasting {

// A core's share of the memory system when all cores use it. It weighs copies against the vector unit's cycles.
constexpr uint64_t kBytesReadPerCycle = 17;

template <typename Buffers>
struct Call {
    static_assert(Buffers::kTensors <= 64, "an axis has a bit for each tensor");

    Axes axes;
    std::array<Lanes::Element, Buffers::kTensors> elements;
    Schedule::Platform platform;
};

// A tile is a run of rows along one axis, with all of the axes inside it. So it is contiguous in every tensor.
struct Cut {
    uint32_t axis;
    uint64_t rows;
};

template <typename Buffers>
class Plan {
public:
    Plan(const Call<Buffers>& call, Cut cut, uint64_t mostCores)
    {
        std::array<uint64_t, kInputs> costs{};
        for (uint32_t input = 0; input < kInputs; ++input) {
            expansions_[input] = Cheapest(PatternOf(call, cut, input));
            costs[input] = expansions_[input].cycles + expansions_[input].bytes[0] / kBytesReadPerCycle;
        }
        OrderLoops(call, cut, costs);
        uint64_t bytes = 0;
        for (uint32_t tensor = 0; tensor < Buffers::kTensors; ++tensor) {
            bytes += Measure(call.axes, cut, tensor) * call.elements[tensor].bytes;
        }
        cores = static_cast<uint32_t>(Schedule::Min(mostCores, tiles));
        data.smallCoreTiles = tiles / cores;
        data.bigCores = static_cast<uint32_t>(tiles % cores);
        for (uint32_t input = 0; input < kInputs; ++input) {
            // With tensors that L2 cannot hold anyway, what is read once would only push the output out to HBM.
            data.inputs[input].bypassL2 = IsReadOnce(input) && bytes > call.platform.l2Bytes;
            data.inputs[input].held = data.strides[input][0] == 0 && tiles > cores;
            // What is held must leave the queue.
            if (data.inputs[input].held != 0 && expansions_[input].recipe.stepCount == 0 &&
                !call.elements[input].Widened()) {
                expansions_[input].Copy();
            }
        }
        ubBytes = Placing<Buffers>(data).PlaceAll(call.elements, expansions_, Schedule::UsableUbBytes(call.platform));
    }

    TilingData<Buffers> data{};
    uint32_t cores = 1;
    uint64_t tiles = 1;
    uint64_t ubBytes = 0;

private:
    static constexpr uint32_t kInputs = Buffers::kInputs;

    static Pattern PatternOf(const Call<Buffers>& call, Cut cut, uint32_t input)
    {
        Pattern pattern(call.elements[input].computedBytes);
        for (uint32_t axis = 0; axis <= cut.axis; ++axis) {
            const Axis& along = call.axes.all[axis];
            pattern.Append(axis == cut.axis ? cut.rows : along.length, along.Repeats(input));
        }
        return pattern;
    }

    // The loops along which the costliest inputs repeat go innermost, where those inputs stay in the UB.
    void OrderLoops(const Call<Buffers>& call, Cut cut, const std::array<uint64_t, kInputs>& costs)
    {
        data.loops = static_cast<uint16_t>(call.axes.rank - cut.axis);
        uint64_t counts[kMaxRank] = {}, keys[kMaxRank] = {};
        for (uint32_t axis = cut.axis; axis < call.axes.rank; ++axis) {
            counts[axis] = Schedule::CeilDiv(call.axes.all[axis].length, axis == cut.axis ? cut.rows : 1);
            tiles *= counts[axis];
            uint64_t cost = counts[axis] == 1 ? UINT32_MAX : 0;
            for (uint32_t input = 0; input < kInputs; ++input) {
                cost += call.axes.all[axis].Repeats(input) ? 0 : costs[input];
            }
            keys[axis] = cost * kMaxRank + axis;
        }
        for (uint32_t axis = cut.axis; axis < call.axes.rank; ++axis) {
            const auto inside = [&](uint64_t key) { return key < keys[axis]; };
            loopOf_[axis] = static_cast<uint16_t>(std::count_if(keys + cut.axis, keys + call.axes.rank, inside));
            data.counts[loopOf_[axis]] = counts[axis];
        }
        data.cutLoop = loopOf_[cut.axis];
    }

    // Gives the elements of the whole tensor.
    uint64_t Measure(const Axes& axes, Cut cut, uint32_t tensor)
    {
        uint64_t* strides = data.strides[Schedule::Min(tensor, kInputs)];
        uint64_t inside = 1;
        for (uint32_t axis = 0; axis < axes.rank; ++axis) {
            const uint64_t length = axes.all[axis].length;
            const bool runs = !axes.all[axis].Repeats(tensor);
            if (axis == cut.axis) {
                const uint64_t lastRows = (length - 1) % cut.rows + 1;
                data.tensors[tensor].elements = static_cast<uint32_t>(inside * (runs ? cut.rows : 1));
                data.tensors[tensor].lastElements = static_cast<uint32_t>(inside * (runs ? lastRows : 1));
                strides[data.cutLoop] = runs ? inside * cut.rows : 0;
            } else if (axis > cut.axis) {
                strides[loopOf_[axis]] = runs ? inside : 0;
            }
            inside *= runs ? length : 1;
        }
        return inside;
    }

    bool IsReadOnce(uint32_t input) const
    {
        bool once = true;
        for (uint32_t loop = 0; loop < data.loops; ++loop) {
            once = once && (data.strides[input][loop] != 0 || data.counts[loop] == 1);
        }
        return once;
    }

    uint16_t loopOf_[kMaxRank] = {};
    std::array<Expansion, kInputs> expansions_;
};

}  // namespace Broadcasting
