// What the copies and the loads of a cube core share.
#pragma once

#include <initializer_list>
#include <vector>

#include "basic_api/data_copy.h"
#include "core/core.h"

namespace opsim {

inline constexpr Rule kUnsupportedMove = {"unsupported-move",
                                          "take a call, a path and a dtype that docs/cube-moves.md lists together"};

// A chip's file may also give an L1 to its vector cores. The routes of that file then say all.
inline bool LiesInCube(const Operand& operand)
{
    const Space space = operand.address.space;
    return space > Space::Global && (Core::Current().IsCube() || Core::Current().kind().MemoryOf(space).isForeign);
}
inline bool TouchesCube(const Operand& dst, const Operand& src) { return LiesInCube(dst) || LiesInCube(src); }

// Both sides of a mixed kernel may make a call that only the cube core acts on.
inline bool LeavesItToTheCube(const Core& core) { return !core.IsCube() && core.launch().shape.IsMixed(); }

// A tensor without memory passes, since that is a finding of its own.
inline bool LiesIn(const Operand& operand, std::initializer_list<Space> spaces)
{
    const Space space = operand.address.space;
    return space == Space::None || std::find(spaces.begin(), spaces.end(), space) != spaces.end();
}

// Reports "<call> cannot <verb> <dtype> from the <memory> to the <memory>".
void RefuseMove(const char* call, const Operand& dst, const Operand& src, CallSite at, const char* verb = "move")
    __attribute__((cold));

// The hardware does not say which write wins where these ranges of bytes overlap.
std::vector<Range> OverlapsAmong(std::vector<Range> written);
void UndefineAll(const std::vector<Range>& bytes, const Operand& dst, FlowSink& sink);

// DataCopy where an operand lies in a cube core.
void CopyCubeBlocks(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at);
void CopyCubeMatrices(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at);
// Their instructions.
void IssueBlockCopy(const Operand& dst, const Operand& src, const Bursts& bursts, CallSite at);
void IssueNdToNz(const Operand& dst, const Operand& src, const NdToNz& params, CallSite at);

// States limits without an instruction. A broken one is a finding about DataCopy.
bool Holds(std::initializer_list<Limit> limits, CallSite at);

}  // namespace opsim
