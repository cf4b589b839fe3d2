// Carrying out a list of moves, and telling the checks what it means.
#include "instructions/shapes/moves.h"

#include <cstring>

namespace opsim {
namespace {

// No fiber is switched while a list is in use.
const std::vector<Moves::Move>& ListMoves(Planner plan, const Instruction& instruction, const Core& core)
{
    thread_local Moves moves;
    moves.list.clear();
    plan(instruction, core, moves);
    return moves.list;
}

// Most moves are of one element, for which a call of memcpy would cost more than the copy.
void CopyBytes(void* to, const void* from, uint32_t bytes)
{
    switch (bytes) {
        case 2: std::memcpy(to, from, 2); break;
        case 4: std::memcpy(to, from, 4); break;
        default: std::memcpy(to, from, bytes);
    }
}

}  // namespace

uint64_t PerformMoves(Planner plan, const Instruction& instruction, Core& core)
{
    const auto& moves = ListMoves(plan, instruction, core);
    uint64_t total = 0;
    for (const auto& move : moves) {
        total += move.bytes;
    }
    std::vector<uint8_t> staged(total);
    uint8_t* ub = core.Ub(Operand{});
    uint8_t* next = staged.data();
    for (const auto& move : moves) {
        const void* scalar = &instruction.scalar;
        CopyBytes(next, move.from == Moves::kFromScalar ? scalar : ub + move.from, move.bytes);
        next += move.bytes;
    }
    next = staged.data();
    for (const auto& move : moves) {
        CopyBytes(ub + move.to, next, move.bytes);
        next += move.bytes;
    }
    return total;
}

void FollowMoves(Planner plan, const Instruction& instruction, const Core& core, FlowSink& sink)
{
    for (const auto& move : ListMoves(plan, instruction, core)) {
        if (move.from != Moves::kFromScalar) {
            sink.Map({Space::Ub, move.to * 8ULL}, 8, {Space::Ub, move.from * 8ULL}, 8, move.bytes);
        }
    }
}

}  // namespace opsim
