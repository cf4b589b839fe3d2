#include "host/matmul_search.h"

#include <algorithm>
#include <cinttypes>
#include <array>

#include "core/chip.h"
#include "host/failure.h"
#include "host/matmul_problem.h"

namespace opsim::blocks {
namespace {

using matmul_tiling::MatmulApiTilingBase;
using Schedule = matmul_tiling::ScheduleType;
using Sizes = std::vector<int64_t>;

constexpr int64_t kLongestSide = 256, kLongestK = 1024;  // of a base block that we choose
constexpr int64_t kMostCoresAlongAxis = 1024;
constexpr int64_t kBestRowBytes = 512;  // GM is read fastest in rows of so many bytes
constexpr int64_t kNBufferSide = 3;
// Only ranks the candidates, so it need not follow the chip.
constexpr double kBytesPerCycle = 128, kCyclesPerBlock = 32;
// Kernels often have no code for tails, so a split without them may cost this much more.
constexpr double kTailPenalty = 1.125;

struct Shape {
    int64_t m, n, k;
};

// What a core may get of an axis.
Sizes Shares(const Axis& axis, int64_t cores, int64_t shortestSplit)
{
    if (axis.fixedSingle) {
        return {axis.fixedSingle};
    }
    Sizes shares;
    for (int64_t parts = 1; parts <= (axis.maySplit ? std::min(cores, kMostCoresAlongAxis) : 1); ++parts) {
        const int64_t least =
            std::max({Count(axis.extent, parts), axis.leastSingle, axis.mostSingle ? 0 : shortestSplit});
        const int64_t share = std::min(axis.extent, Aligned(least, axis.singleUnit));
        if ((!axis.mostSingle || share <= axis.mostSingle) && (shares.empty() || share != shares.back())) {
            shares.push_back(share);
        }
    }
    OPSIM_FAIL_IF(shares.empty(), kTilingError,
                  "%" PRId64 " cores cannot share %c = %" PRId64 " in multiples of %" PRId64
                  " within SetSingleRange's maximum of %" PRId64 "%s",
                  cores, axis.name, axis.extent, axis.singleUnit, axis.mostSingle,
                  axis.maySplit ? "" : ": K is split only after EnableMultiCoreSplitK, without a bias, and into GM");
    return shares;
}

// Largest first: all of the share if that is short, then the powers of two.
Sizes Bases(const Axis& axis, int64_t share, int64_t longest)
{
    if (axis.fixedBase) {
        return {axis.fixedBase};
    }
    const int64_t whole = Aligned(share, axis.unit);
    const int64_t most = axis.mostBase ? std::min(whole, axis.mostBase) : whole;
    const int64_t least = std::min(axis.leastBase, most);
    Sizes bases;
    if (most <= longest) {
        bases.push_back(most);
    }
    for (int64_t base = longest; base >= std::max(least, axis.unit); base /= 2) {
        if (base < most) {
            bases.push_back(base);
        }
    }
    if (least && (bases.empty() || bases.back() != least)) {
        bases.push_back(least);
    }
    return bases;
}

class Search {
public:
    Search(const MatmulApiTilingBase& asked, bool splitsOverCores)
        : asked_(asked), room_(asked.bufferPool_), problem_(ProblemOf(asked, splitsOverCores))
    {
    }

    FoundTiling Run()
    {
        for (const bool isRoomy : {true, false}) {
            isRoomy_ = isRoomy;
            TrySplits();
            if (best_.tiling.baseM) {
                return best_;
            }
        }
        const char* need = asked_.scheduleType == Schedule::OUTER_PRODUCT
                               ? "OUTER_PRODUCT wants two blocks of C, and under MDL all of K in one block: "
                           : asked_.scheduleType == Schedule::N_BUFFER_33
                               ? "N_BUFFER_33 wants a core's A in at most 3 by 3 blocks: "
                               : "";
        throw Failure(kTilingError, need + obstacle_);
    }

    const Problem& problem() const { return problem_; }

private:
    void TrySplits()
    {
        const auto& [a, b, m, n, k, cores, resultBits, columnBytes] = problem_;
        const Sizes alongM = Shares(m, cores, 0), alongN = Shares(n, cores, 0);
        const Sizes alongK = Shares(k, cores, kBestRowBytes * 8 / a.bits);
        // A kernel that fixes the shape of a piece may give each core several.
        const bool isFixed = m.fixedSingle || n.fixedSingle;
        const int64_t fewest = Pieces({alongM[0], alongN[0], alongK[0]});
        OPSIM_FAIL_IF(fewest > cores && !isFixed && !k.fixedSingle, kTilingError,
                      "SetSingleRange needs %" PRId64 " cores, but SetDim allows %" PRId64, fewest, cores);
        for (const int64_t shareK : alongK) {
            for (const int64_t shareM : alongM) {
                for (const int64_t shareN : alongN) {
                    if (Pieces({shareM, shareN, shareK}) > std::max(cores, fewest)) {
                        break;
                    }
                    TryBases({shareM, shareN, shareK});
                }
            }
        }
    }

    int64_t Pieces(const Shape& share) const
    {
        const double alongK = asked_.enableSplitK_ ? Count(problem_.k.extent, share.k) : 1;
        return std::min<double>(INT32_MAX,
                                alongK * Count(problem_.m.extent, share.m) * Count(problem_.n.extent, share.n));
    }

    void TryBases(const Shape& share)
    {
        const Sizes alongN = Bases(problem_.n, share.n, kLongestSide);
        Sizes alongM = Bases(problem_.m, share.m, kLongestSide);
        if (asked_.scheduleType == Schedule::N_BUFFER_33 && !problem_.m.fixedBase) {
            alongM.push_back(Aligned(Count(share.m, kNBufferSide), problem_.m.unit));
        }
        for (const int64_t baseN : alongN) {
            for (const int64_t baseM : alongM) {
                const Score score = ScoreOf(share, baseM, baseN);
                TCubeTiling tiling;
                if ((!best_.tiling.baseM || score < bestScore_) && Complete(tiling, share, baseM, baseN)) {
                    bestScore_ = score;
                    best_ = {tiling, static_cast<int32_t>(Count(problem_.m.extent, share.m)),
                             static_cast<int32_t>(Count(problem_.n.extent, share.n))};
                }
            }
        }
    }

    // Least is best: an unpaired vector core, the cycles of a core, the cores, and then the direction of the split.
    using Score = std::array<double, 4>;

    Score ScoreOf(const Shape& share, int64_t baseM, int64_t baseN) const
    {
        const auto& [a, b, m, n, k, cores, resultBits, columnBytes] = problem_;
        const double rows = Count(share.m, baseM), columns = Count(share.n, baseN);
        const auto loaded = [&](const Input& input, int64_t extent, int64_t base) {
            const double lines =
                input.hasKInside ? extent : Count(extent, base) * Aligned(base, kBestRowBytes * 8 / input.bits);
            return input.isInL1 ? 0 : lines * share.k * input.bits / 8;
        };
        const double bytes = columns * loaded(a, share.m, baseM) + rows * loaded(b, share.n, baseN) +
                             1.0 * share.m * share.n * resultBits / 8;
        const double fractals =
            1.0 * Count(share.m, kFractalRows) * Count(share.n, kFractalRows) * Count(share.k, a.C0());
        const bool hasTail = m.extent % share.m || n.extent % share.n || k.extent % share.k;
        const int64_t pieces = Pieces(share), used = std::min(pieces, cores);
        const double cycles = (fractals + bytes / kBytesPerCycle + rows * columns * kCyclesPerBlock) *
                              Count(pieces, cores) * (hasTail ? kTailPenalty : 1);
        // Callers that count vector cores launch half as many blocks.
        const bool isUnpaired = cores % 2 == 0 && cores > cubeCores_ && used % 2 == 1;
        // A caller that fixes baseN likes a core to have one column of blocks; any other, whole rows of C.
        const double direction = n.fixedBase && columns == 1 ? 0 : share.m;
        return {1.0 * isUnpaired, cycles, 1.0 * used, direction};
    }

    template <typename... Numbers>
    bool Blocked(const char* format, Numbers... numbers)
    {
        if (!isRoomy_) {
            obstacle_ = Format(format, static_cast<long long>(numbers)...);
        }
        return false;
    }

    bool Complete(TCubeTiling& tiling, const Shape& share, int64_t baseM, int64_t baseN)
    {
        const bool isOuter = asked_.scheduleType == Schedule::OUTER_PRODUCT;
        const int64_t sums = baseM * baseN * kSumBytes * (isOuter ? 2 : 1);
        if (baseM * baseN > room_.l0CSize || sums > room_.l0CSize) {
            return Blocked("blocks of baseM = %lld by baseN = %lld do not fit the %lld bytes of L0C", baseM, baseN,
                           room_.l0CSize);
        }
        if (asked_.isBias && baseN * kSumBytes > room_.btSize) {
            return Blocked("the bias of baseN = %lld does not fit the %lld bytes of the bias table", baseN,
                           room_.btSize);
        }
        // A kernel that takes blocks in the UB mostly has a second buffer for what it makes of them.
        if (isRoomy_ && IsInUb(asked_.cType_) && 2 * baseM * baseN * problem_.resultBits / 8 > room_.ubSize &&
            !(problem_.m.fixedBase && problem_.n.fixedBase)) {
            return false;
        }
        tiling.usedCoreNum = std::min(Pieces(share), problem_.cores);
        tiling.singleCoreM = share.m;
        tiling.singleCoreN = share.n;
        tiling.singleCoreK = share.k;
        tiling.baseM = baseM;
        tiling.baseN = baseN;
        tiling.iterateOrder = asked_.traverse_ == matmul_tiling::MatrixTraverse::FIRSTN;
        tiling.dbL0C = isOuter ? 2 : share.m > baseM || share.n > baseN ? BuffersIn(room_.l0CSize, sums) : 1;

        // The manual promises nothing for a fixed baseK, so one that cannot be is passed over.
        const int64_t finest = problem_.a.hasKInside && problem_.b.hasKInside && !asked_.isSparse_
                                   ? std::max(problem_.a.C0(), problem_.b.C0())
                                   : problem_.k.unit;
        if (asked_.baseK > 0 && asked_.baseK % finest == 0 && TakesBaseK(tiling, asked_.baseK, 1)) {
            return true;
        }
        Sizes alongK = Bases(problem_.k, share.k, kLongestK);
        if (asked_.scheduleType != Schedule::INNER_PRODUCT) {
            alongK.push_back(Aligned(Count(share.k, isOuter ? 1 : kNBufferSide), problem_.k.unit));
        }
        return std::any_of(alongK.begin(), alongK.end(), [&](int64_t baseK) { return TakesBaseK(tiling, baseK, 2); }) ||
               (!isRoomy_ &&
                std::any_of(alongK.begin(), alongK.end(), [&](int64_t baseK) { return TakesBaseK(tiling, baseK, 1); }));
    }

    bool TakesBaseK(TCubeTiling& tiling, int64_t baseK, int64_t buffers)
    {
        const Input &a = problem_.a, &b = problem_.b;
        const int64_t aBytes = a.Bytes(Aligned(tiling.baseM, a.hasKInside ? 1 : a.C0()), baseK);
        const int64_t bBytes = b.Bytes(Aligned(tiling.baseN, b.hasKInside ? 1 : b.C0()), baseK);
        if (buffers * aBytes > room_.l0ASize || buffers * bBytes > room_.l0BSize) {
            return Blocked("a base block of %lld by %lld by %lld does not fit L0A's %lld bytes and L0B's %lld",
                           tiling.baseM, tiling.baseN, baseK, room_.l0ASize, room_.l0BSize);
        }
        tiling.baseK = baseK;
        tiling.dbL0A = BuffersIn(room_.l0ASize, aBytes);
        tiling.dbL0B = BuffersIn(room_.l0BSize, bBytes);
        int64_t room = room_.l1Size - tiling.baseN * problem_.columnBytesInL1;
        // Callers need not have deducted a matrix that they keep in L1.
        if (isRoomy_) {
            const int64_t k = Aligned(tiling.singleCoreK, problem_.k.unit);
            const double kept = (a.isInL1 ? 1.0 * Aligned(tiling.singleCoreM, a.Unit()) * a.bits : 0) +
                                (b.isInL1 ? 1.0 * Aligned(tiling.singleCoreN, b.Unit()) * b.bits : 0);
            room -= std::min<double>(INT32_MAX, kept * k / 8);
        }
        if (asked_.scheduleType == Schedule::INNER_PRODUCT) {
            if (FillL1(tiling, a, b, room)) {
                const bool streamsSingly = tiling.singleCoreK > baseK && (tiling.depthA1 == 1 || tiling.depthB1 == 1);
                return !(isRoomy_ && streamsSingly);
            }
        } else if (!SetScheduledSteps(tiling)) {
            return false;
        } else if (BytesInL1(tiling, a, b) <= room) {
            return true;
        }
        return Blocked("base blocks of %lld by %lld by %lld do not fit the %lld bytes of L1", tiling.baseM,
                       tiling.baseN, baseK, room_.l1Size);
    }

    bool SetScheduledSteps(TCubeTiling& tiling)
    {
        const int64_t allK = Count(tiling.singleCoreK, tiling.baseK), rows = Count(tiling.singleCoreM, tiling.baseM);
        if (asked_.scheduleType == Schedule::N_BUFFER_33) {
            if (allK > kNBufferSide || rows > kNBufferSide) {
                return Blocked("it has %lld by %lld elements", tiling.singleCoreM, tiling.singleCoreK);
            }
            tiling.stepM = rows;
            tiling.stepN = 1;
            tiling.stepKa = tiling.stepKb = allK;
            tiling.depthA1 = rows * allK;
            tiling.depthB1 = 2 * allK;
            return true;
        }
        if (allK > 1 && (asked_.mmConfigType == 1 || asked_.batchNum > 0)) {
            return Blocked("K is %lld", tiling.singleCoreK);
        }
        PairBlocks(tiling);
        return true;
    }

    const MatmulApiTilingBase& asked_;
    const matmul_tiling::BufferPool& room_;
    const Problem problem_;
    const int64_t cubeCores_ = fe::PlatFormInfos().SimulatedChip().cubeCores;
    // The first pass wants two buffers in each memory that feeds the cube, and room to spare.
    bool isRoomy_ = true;
    FoundTiling best_ = {};
    Score bestScore_ = {};
    std::string obstacle_;
};

void CopyShapes(const MatmulApiTilingBase& asked, const Problem& problem, TCubeTiling& tiling)
{
    const auto original = [](int32_t given, const Axis& axis) { return given == -1 ? axis.extent : given; };
    tiling.M = original(asked.orgM, problem.m);
    tiling.N = original(asked.orgN, problem.n);
    tiling.Ka = original(asked.orgKa, problem.k);
    tiling.Kb = original(asked.orgKb, problem.k);
    tiling.isBias = asked.isBias;
    tiling.BatchNum = asked.batchNum;
    tiling.batchM = tiling.batchN = tiling.singleBatchM = tiling.singleBatchN = 1;
#define OPSIM_COPY_LAYOUT(M, m, S, D)                                                               \
    tiling.M##LayoutInfoB = asked.m##LayoutInfoB, tiling.M##LayoutInfo##S = asked.m##LayoutInfo##S, \
    tiling.M##LayoutInfoN = asked.m##LayoutInfoN, tiling.M##LayoutInfoG = asked.m##LayoutInfoG,     \
    tiling.M##LayoutInfo##D = asked.m##LayoutInfo##D
    OPSIM_COPY_LAYOUT(A, a, S, D);
    OPSIM_COPY_LAYOUT(B, b, S, D);
    OPSIM_COPY_LAYOUT(C, c, S1, S2);
}

void StateBuffers(const MatmulApiTilingBase& asked, const Problem& problem, TCubeTiling& tiling)
{
    const auto inUb = [](const matmul_tiling::MatTilingType& matrix, int64_t bytes) {
        return IsInUb(matrix) ? bytes : 0;
    };
    tiling.transLength = std::max({inUb(asked.aType_, problem.a.Bytes(tiling.baseM, tiling.baseK)),
                                   inUb(asked.bType_, problem.b.Bytes(tiling.baseN, tiling.baseK)),
                                   inUb(asked.cType_, tiling.baseM * tiling.baseN * problem.resultBits / 8)});
    tiling.shareL0CSize = tiling.baseM * tiling.baseN * kSumBytes * tiling.dbL0C;
    const int64_t columns = tiling.baseN * problem.columnBytesInL1;
    tiling.shareL1Size = BytesInL1(tiling, problem.a, problem.b) + columns;
    if (asked.batchNum > 0) {
        const double batches = BatchBytesInL1(tiling, problem.a, problem.b, asked.isBMNKBmm);
        OPSIM_FAIL_IF(!asked.isBMNKBmm && asked.aLayoutInfoB > 0 && batches > asked.bufferPool_.l1Size, kTilingError,
                      "%d batches of A and B take %.0f bytes, but only the layout NORMAL may exceed the %d of L1",
                      asked.batchNum, batches, asked.bufferPool_.l1Size);
        tiling.shareL1Size = std::clamp<double>(batches + columns, tiling.shareL1Size, asked.bufferPool_.l1Size);
    }
}

}  // namespace
}  // namespace opsim::blocks

opsim::FoundTiling opsim::SearchTiling(const matmul_tiling::MatmulApiTilingBase& asked, bool splitsOverCores)
{
    blocks::Search search(asked, splitsOverCores);
    FoundTiling found = search.Run();
    blocks::CopyShapes(asked, search.problem(), found.tiling);
    blocks::StateBuffers(asked, search.problem(), found.tiling);
    return found;
}
