// Instructions that only rearrange bytes within the UB. One list of moves gives both their result and their flow.
#pragma once

#include <vector>

#include "core/core.h"

namespace opsim {

class Moves {
public:
    struct Move {
        uint32_t to;
        uint32_t from;  // kFromScalar for the instruction's scalar
        uint32_t bytes;
    };
    static constexpr uint32_t kFromScalar = UINT32_MAX;

    // Offsets count from each operand's address. A move that continues the last one joins it.
    void Copy(const Operand& dst, uint64_t dstOffset, const Operand& src, uint64_t srcOffset, uint64_t bytes)
    {
        const auto to = static_cast<uint32_t>(dst.address.value + dstOffset);
        const auto from = static_cast<uint32_t>(src.address.value + srcOffset);
        if (!list.empty() && list.back().from != kFromScalar && list.back().to + list.back().bytes == to &&
            list.back().from + list.back().bytes == from) {
            list.back().bytes += bytes;
        } else if (bytes > 0) {
            list.push_back({to, from, static_cast<uint32_t>(bytes)});
        }
    }

    // Writes one element.
    void PutScalar(const Operand& dst, uint64_t dstOffset, uint32_t bytes)
    {
        list.push_back({static_cast<uint32_t>(dst.address.value + dstOffset), kFromScalar, bytes});
    }

    std::vector<Move> list;
};

// May read the UB: it is asked only once the footprint is known to lie within it.
using Planner = void (*)(const Instruction&, const Core&, Moves&);

// Reads every source before it writes, so that an instruction may work in place. Returns the bytes written.
uint64_t PerformMoves(Planner plan, const Instruction& instruction, Core& core);
void FollowMoves(Planner plan, const Instruction& instruction, const Core& core, FlowSink& sink);

template <Planner kPlan>
uint64_t Perform(const Instruction& instruction, Core& core)
{
    return PerformMoves(kPlan, instruction, core);
}

template <Planner kPlan>
void Follow(const Instruction& instruction, const Core& core, FlowSink& sink)
{
    FollowMoves(kPlan, instruction, core, sink);
}

template <Planner kPlan>
constexpr Operation Mover(const char* name, decltype(Operation::describe) describe)
{
    return {name, Unit::Vector, describe, Perform<kPlan>, Follow<kPlan>};
}

}  // namespace opsim
