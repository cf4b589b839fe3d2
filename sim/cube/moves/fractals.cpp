// The loads that move whole fractals: LoadData in its 2D form, LoadDataWithTranspose and LoadDataWithSparse.
#include <cstring>

#include "cube/load_calls.h"
#include "cube/moves/sparse_index.h"
#include "cube/moves/transposes.h"
#include "instructions/copy_layout.h"
#include "instructions/cube_paths.h"

namespace opsim::moves {
namespace {

// Each repeat reads a square: one fractal or, if that is to be transposed, as many as make its sides equal.
struct Squares : ChipRecord {
    uint64_t Fractals() const { return !transposes || bits == 16 ? 1 : bits == 4 ? 4 : 2; }
    int64_t Index(uint64_t repeat) const { return first + static_cast<int64_t>(repeat) * step; }
    uint64_t From(uint64_t repeat) const { return Index(repeat) * Fractals() * kFractalBytes; }
    uint64_t To(uint64_t repeat, uint64_t fractal) const
    {
        return (repeat * (dstGap + 1) + fractal * (fractalGap + 1)) * kFractalBytes;
    }

    // The two fractals of a square of 32 bits lie side by side. The others lie one above the other.
    template <typename Visit>
    void ForEachSlab(Visit visit) const
    {
        for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
            for (uint64_t fractal = 0; fractal < Fractals(); ++fractal) {
                if (bits != 32) {
                    visit(To(repeat, fractal), From(repeat) + fractal * SlabColumns(bits) * bits / 8);
                    continue;
                }
                for (uint64_t half = 0; half < 2; ++half) {
                    visit(To(repeat, fractal) + half * kFractalBytes / 2,
                          From(repeat) + half * kFractalBytes + fractal * kFractalBytes / 2);
                }
            }
        }
    }

    std::vector<Range> Overlaps() const
    {
        if (To(1, 0) > To(0, Fractals() - 1) || To(0, 1) > To(repeats - 1, 0)) {
            return {};
        }
        std::vector<Range> written;
        for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
            for (uint64_t fractal = 0; fractal < Fractals(); ++fractal) {
                written.push_back({To(repeat, fractal), To(repeat, fractal) + kFractalBytes});
            }
        }
        return OverlapsAmong(std::move(written));
    }

    uint32_t bits;
    bool transposes;
    uint64_t repeats;
    int64_t first;
    int64_t step;
    uint64_t dstGap = 0;
    uint64_t fractalGap = 0;
    Limit addrMode = {"addrMode", 0, 0, 0};
};

const Squares& SquaresOf(const Instruction& load) { return *static_cast<const Squares*>(load.parameters.record); }

void DescribeSquares(const Instruction& load, const Core&, Footprint& footprint)
{
    const Squares& squares = SquaresOf(load);
    if (squares.repeats == 0 || !footprint.Require(squares.addrMode) ||
        !footprint.Require({"the index of the last repeat", squares.Index(squares.repeats - 1), 0, UINT32_MAX})) {
        return;
    }
    const uint64_t fractals = squares.Fractals();
    const uint64_t bytes = fractals * kFractalBytes;
    footprint.writesUndefined = fractals > 1 && !squares.Overlaps().empty();
    footprint.Begin("dst", load.dst, AccessKind::Write);
    if (squares.dstGap == 0) {
        for (uint64_t fractal = 0; fractal < fractals; ++fractal) {
            footprint.Touch(squares.To(0, fractal), squares.repeats * kFractalBytes);
        }
    } else {
        for (uint64_t piece = 0; piece < squares.repeats * fractals; ++piece) {
            footprint.Touch(squares.To(piece / fractals, piece % fractals), kFractalBytes);
        }
    }
    footprint.Begin("src", load.src[0], AccessKind::Read, IsGlobal(load.src[0]) ? 1 : kAlignedAsItsMemory);
    footprint.cost.repeats = squares.step == 1 ? 1 : squares.repeats;
    for (uint64_t burst = 0; burst < footprint.cost.repeats; ++burst) {
        footprint.Touch(squares.From(burst), squares.step == 1 ? squares.repeats * bytes : bytes);
    }
}

uint64_t ExecuteSquares(const Instruction& load, Core& core)
{
    const Squares squares = SquaresOf(load);
    uint8_t* const dst = core.Local(load.dst.address);
    if (IsGlobal(load.src[0])) {
        for (uint64_t repeat = 0; repeat < squares.repeats; ++repeat) {
            core.ReadGlobal(load.src[0], squares.From(repeat), dst + squares.To(repeat, 0), kFractalBytes);
        }
        return 0;
    }
    const uint8_t* const src = core.Local(load.src[0].address);
    if (squares.transposes) {
        const SlabTransposer transpose = TransposerOf(squares.bits);
        squares.ForEachSlab([&](uint64_t to, uint64_t from) { transpose(dst + to, src + from); });
        return 0;
    }
    for (uint64_t repeat = 0; repeat < squares.repeats; ++repeat) {
        CopyFractal(dst + squares.To(repeat, 0), src + squares.From(repeat));
    }
    return 0;
}

void FollowSquares(const Instruction& load, const Core&, FlowSink& sink)
{
    const Squares& squares = SquaresOf(load);
    if (!squares.transposes) {
        for (uint64_t repeat = 0; repeat < squares.repeats; ++repeat) {
            sink.Map(PlaceOf(load.dst, squares.To(repeat, 0) * 8), 1, PlaceOf(load.src[0], squares.From(repeat) * 8), 1,
                     kFractalBytes * 8);
        }
        return;
    }
    squares.ForEachSlab([&](uint64_t to, uint64_t from) {
        FollowTransposed(sink, PlaceOf(load.dst, to * 8), PlaceOf(load.src[0], from * 8), SlabRows(squares.bits),
                         SlabColumns(squares.bits), squares.bits);
    });
    UndefineAll(squares.Overlaps(), load.dst, sink);
}

uint64_t IndexOffset(const Squares& squares) { return squares.first * SparseIndex::kBytesPerFractal; }

void DescribeSparse(const Instruction& load, const Core& core, Footprint& footprint)
{
    const Squares& squares = SquaresOf(load);
    DescribeSquares(load, core, footprint);
    if (squares.repeats > 0) {
        footprint.Begin("idx", load.src[1], AccessKind::Read);
        footprint.Touch(IndexOffset(squares), squares.repeats * SparseIndex::kBytesPerFractal);
    }
}

uint64_t ExecuteSparse(const Instruction& load, Core& core)
{
    const Squares& squares = SquaresOf(load);
    const uint64_t first = load.dst.address.value / kFractalBytes;
    if (squares.repeats > 0 && first + squares.repeats <= SparseIndex::kFractals) {
        SparseIndex& index = core.Attached<SparseIndex>();
        std::memcpy(index.bytes + first * SparseIndex::kBytesPerFractal,
                    core.Local(load.src[1].address, IndexOffset(squares)),
                    squares.repeats * SparseIndex::kBytesPerFractal);
        std::fill_n(index.isLoaded + first, squares.repeats, true);
    }
    return ExecuteSquares(load, core);
}

// A weight whose place is unknown is of no more use than an unknown weight.
void FollowSparse(const Instruction& load, const Core& core, FlowSink& sink)
{
    const Squares& squares = SquaresOf(load);
    FollowSquares(load, core, sink);
    sink.Map(PlaceOf(load.dst), 8, PlaceOf(load.src[1], IndexOffset(squares) * 8), 2, squares.repeats * kFractalBytes);
}

const Operation kLoad2D = {"LoadData", Unit::Copy, &DescribeSquares, &ExecuteSquares, &FollowSquares};
const Operation kLoadTransposed = {"LoadDataWithTranspose", Unit::Copy, &DescribeSquares, &ExecuteSquares,
                                   &FollowSquares};
const Operation kLoadSparse = {"LoadDataWithSparse", Unit::Copy, &DescribeSparse, &ExecuteSparse, &FollowSparse};

template <typename Params>
Squares SquaresFrom(const Params& params, uint32_t bits, bool transposes, bool mayDescend)
{
    const int64_t step = params.addrMode == 0 ? params.srcStride : -params.srcStride;
    return {{},
            bits,
            transposes,
            params.repeatTimes,
            params.startIndex,
            step,
            params.dstGap,
            0,
            {"addrMode", params.addrMode, 0, mayDescend}};
}

void IssueSquares(const Operation& operation, const Operand& dst, const Operand& src, const Squares& squares,
                  CallSite at, const Operand& index = {})
{
    if (!LeavesItToTheCube(Core::Current())) {
        Issue({&operation, at, dst, {src, index}, {}, {}, 0, &squares});
    }
}

}  // namespace
}  // namespace opsim::moves

namespace opsim {

void LoadFractals(const Operand& dst, const Operand& src, const AscendC::LoadData2DParams& params, CallSite at,
                  bool mayDescend)
{
    const uint32_t bits = BitsOf(dst.dtype);
    const bool isIntoL1 = dst.address.space == Space::L1;
    const bool hasPath = IsGlobal(src) ? LiesIn(dst, {Space::L1, Space::L0A, Space::L0B}) && bits >= 8
                                       : LiesIn(src, {Space::L1}) && LiesIn(dst, {Space::L0A, Space::L0B});
    const bool transposes = params.ifTranspose && !isIntoL1;
    if (!hasPath || (transposes && (IsGlobal(src) || bits != 16))) {
        return RefuseMove("LoadData", dst, src, at, hasPath ? "transpose" : "move");
    }
    moves::IssueSquares(moves::kLoad2D, dst, src, moves::SquaresFrom(params, bits, transposes, mayDescend || isIntoL1),
                        at);
}

void LoadSquaresTransposed(const Operand& dst, const Operand& src, const AscendC::LoadData2dTransposeParams& params,
                           CallSite at)
{
    const uint32_t bits = BitsOf(dst.dtype);
    if (!LiesIn(src, {Space::L1}) || !LiesIn(dst, {bits == 4 ? Space::L0B : Space::L0A, Space::L0B})) {
        return RefuseMove(moves::kLoadTransposed.name, dst, src, at);
    }
    moves::Squares squares = moves::SquaresFrom(params, bits, true, true);
    squares.fractalGap = params.dstFracGap;
    moves::IssueSquares(moves::kLoadTransposed, dst, src, squares, at);
}

void LoadSparse(const Operand& dst, const Operand& src, const Operand& index, const AscendC::LoadData2DParams& params,
                CallSite at)
{
    if (!LiesIn(dst, {Space::L0B}) || !LiesIn(src, {Space::L1}) || !LiesIn(index, {Space::L1})) {
        return RefuseMove(moves::kLoadSparse.name, dst, LiesIn(index, {Space::L1}) ? src : index, at);
    }
    moves::IssueSquares(moves::kLoadSparse, dst, src, {{}, 8, false, params.repeatTimes, params.startIndex, 1}, at,
                        index);
}

}  // namespace opsim
