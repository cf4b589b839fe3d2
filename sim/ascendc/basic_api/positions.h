// Positions: the memory of the chip at which each lies, and the events of a queue there.
#pragma once

#include "basic_api/constants.h"
#include "basic_api/per_chip.h"
#include "basic_api/pipe_sync.h"

// The start of the error for a position at which the simulated chip has no memory.
#if OPSIM_HAS_CUBE
#define OPSIM_NO_SUCH_POSITION "the chip has no such position: "
#else
#define OPSIM_NO_SUCH_POSITION "the simulator has no cube unit for the " OPSIM_CHIP_FAMILY ": "
#endif

namespace opsim {

struct PositionFacts {
    Space space = Space::None;
    // From EnQue to DeQue in a queue from global memory, in one to it, and in one that passes data through.
    AscendC::HardEvent inward = AscendC::HardEvent::MAX;
    AscendC::HardEvent outward = AscendC::HardEvent::MAX;
    AscendC::HardEvent through = AscendC::HardEvent::MAX;
};

constexpr PositionFacts FactsOf(AscendC::TPosition position)
{
    using AscendC::HardEvent;
#define OPSIM_CASE(name, space, inward, outward, through) \
    case AscendC::TPosition::name: return {Space{space}, HardEvent::inward, HardEvent::outward, HardEvent::through};
    switch (position) {
        OPSIM_POSITIONS(OPSIM_CASE)
        default: return {};
    }
#undef OPSIM_CASE
}

constexpr Space SpaceAt(AscendC::TPosition position) { return FactsOf(position).space; }
constexpr bool IsInUb(AscendC::TPosition position) { return SpaceAt(position) == Space::Ub; }
constexpr bool CanHoldPool(AscendC::TPosition position) { return IsInUb(position) || SpaceAt(position) == Space::L1; }

constexpr AscendC::TPosition PositionIn(AscendC::Hardware memory)
{
    using AscendC::TPosition;
    constexpr TPosition kByMemory[] = {TPosition::GM, TPosition::VECCALC, TPosition::A1, TPosition::A2,
                                       TPosition::B2, TPosition::CO1,     TPosition::C2, TPosition::C2PIPE2GM};
    return kByMemory[static_cast<int>(memory)];
}

// CO2, where the cube's results go, is global memory.
constexpr bool IsInGm(AscendC::TPosition position)
{
    return position == AscendC::TPosition::GM || (OPSIM_HAS_CUBE && position == AscendC::TPosition::CO2);
}

// Whether the buffers of a queue lie at its destination: those from global memory, and those on the way to the cube.
constexpr bool LeadsIn(AscendC::TPosition src, AscendC::TPosition dst)
{
    const Space from = SpaceAt(src), to = SpaceAt(dst);
    return IsInGm(src) || (from == Space::Ub && to == Space::L1) || (from == Space::L1 && to > Space::L1);
}

constexpr AscendC::TPosition HomeOf(AscendC::TPosition src, AscendC::TPosition dst)
{
    return LeadsIn(src, dst) ? dst : src;
}

constexpr AscendC::HardEvent FilledEvent(AscendC::TPosition src, AscendC::TPosition dst)
{
    const PositionFacts home = FactsOf(HomeOf(src, dst));
    return LeadsIn(src, dst)            ? home.inward
           : IsInGm(dst)                ? home.outward
           : SpaceAt(dst) == home.space ? home.through
                                        : AscendC::HardEvent::MAX;
}

// The two ends that a TQue at a position stands for.
constexpr bool IsOutlet(AscendC::TPosition position)
{
    return position == AscendC::TPosition::VECOUT || position == AscendC::TPosition::CO1;
}
constexpr AscendC::TPosition SourceFor(AscendC::TPosition position)
{
    return IsOutlet(position) || position == AscendC::TPosition::VECCALC ? position : AscendC::TPosition::GM;
}
constexpr AscendC::TPosition TargetFor(AscendC::TPosition position)
{
    return IsOutlet(position) ? AscendC::TPosition::GM : position;
}

// Of an EnQue that names its positions. The 950's operators write VECCALC there for the vector pipe.
constexpr AscendC::HardEvent NamedEvent(AscendC::TPosition src, AscendC::TPosition dst)
{
    using AscendC::TPosition;
    return kOnAscend950 && src == TPosition::VECIN && dst == TPosition::VECCALC    ? FactsOf(src).inward
           : kOnAscend950 && src == TPosition::VECCALC && dst == TPosition::VECOUT ? FactsOf(dst).outward
                                                                                   : FilledEvent(src, dst);
}

}  // namespace opsim
