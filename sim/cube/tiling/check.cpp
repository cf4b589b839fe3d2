#include "cube/tiling/check.h"

#include <algorithm>

#include "core/running_core.h"
#include "core/text.h"
#include "opsim/matmul_blocks.h"

namespace opsim::mm {
namespace {

using blocks::Count;

constexpr char kTilingRemedy[] =
    "take the tiling from GetTiling or, after changing a field, adjust those that depend on it";
constexpr Rule kInvalidTiling = {"matmul-tiling-invalid", kTilingRemedy};
constexpr Rule kIrregularTiling = {"matmul-tiling-irregular", kTilingRemedy, false};

constexpr bool kBreaks = true, kDeparts = false;
constexpr int32_t kLongestRow = 65535;  // of one copy from ND to NZ
constexpr int32_t kSharedBlockBytes = 32 * 1024;

// A with M, or B with N.
struct Side {
    char name, axis, k;  // 'A', 'M', 'a'
    const Matrix& matrix;
    blocks::Input input;
    int32_t original, originalK, single, base, step, stepK, depth;
};

blocks::Input InputOf(const Matrix& matrix, bool isA)
{
    return {BitsOf(matrix.dtype), isA != matrix.isTrans, SpaceAt(matrix.position) == Space::L1};
}

class TilingCheck {
public:
    TilingCheck(const Signature& signature, const TCubeTiling& t, CallSite at)
        : signature_(signature),
          config_(signature.constants.cfg),
          t_(t),
          at_(at),
          a_{'A',     'M',     'a',      signature.a, InputOf(signature.a, true), t.M, t.Ka, t.singleCoreM,
             t.baseM, t.stepM, t.stepKa, t.depthA1},
          b_{'B',     'N',     'b',      signature.b, InputOf(signature.b, false), t.N, t.Kb, t.singleCoreN,
             t.baseN, t.stepN, t.stepKb, t.depthB1}
    {
    }

    void Run()
    {
        Ranges();
        Alignments();
        Memories();
        for (const Side* side : {&a_, &b_}) {
            Steps(*side);
            Shapes(*side);
        }
        Features();
        Batches();
        const Chip& chip = core_.chip();
        const int32_t cores = core_.launch().shape.vectors ? chip.vectorCores : chip.cubeCores;
        Demand(kDeparts, t_.usedCoreNum <= cores, "usedCoreNum is %d, but the chip has %d such cores", t_.usedCoreNum,
               cores);
        if (!irregularity_.empty()) {
            core_.Fault(kIrregularTiling, at_, "%s", irregularity_.c_str());
        }
    }

private:
    // With `breaks`, the results would be wrong. Otherwise the tiling only departs from the manual.
    __attribute__((format(printf, 4, 5))) void Demand(bool breaks, bool holds, const char* format, ...)
    {
        if (holds) {
            return;
        }
        va_list arguments;
        va_start(arguments, format);
        const std::string text = FormatList(format, arguments);
        va_end(arguments);
        if (breaks) {
            core_.Fault(kInvalidTiling, at_, "%s", text.c_str());
            core_.Stop();
            core_.StopIfDue();
        } else if (irregularity_.empty()) {
            irregularity_ = text;
        }
    }

    bool IsMdl() const { return config_.doMultiDataLoad || config_.doSpecialMDL; }
    int64_t BlocksAlongK() const { return Count(std::max(t_.singleCoreK, 0), t_.baseK); }
    int32_t BytesOf(const char* memory) const { return core_.chip().BytesOfMemory(memory); }

    void Ranges()
    {
#define OPSIM_NAMED(field) \
    std::pair { #field, t_.field }
        for (const auto& [name, value] :
             {OPSIM_NAMED(baseM), OPSIM_NAMED(baseN), OPSIM_NAMED(baseK), OPSIM_NAMED(depthA1), OPSIM_NAMED(depthB1),
              OPSIM_NAMED(stepM), OPSIM_NAMED(stepN)}) {
            Demand(kBreaks, value > 0, "%s is %d, but must be above 0", name, value);
        }
        // Only MDL loads several blocks along K at once.
        for (const auto& [name, value] : {OPSIM_NAMED(stepKa), OPSIM_NAMED(stepKb)}) {
            Demand(IsMdl() || value < 0, value > 0, "%s is %d, but must be above 0", name, value);
        }
        for (const auto& [name, value] : {OPSIM_NAMED(isBias), OPSIM_NAMED(iterateOrder)}) {
            Demand(kBreaks, value == 0 || value == 1, "%s is %d, but must be 0 or 1", name, value);
        }
        for (const auto& [name, value] : {OPSIM_NAMED(dbL0A), OPSIM_NAMED(dbL0B), OPSIM_NAMED(dbL0C)}) {
            Demand(value != 0, value == 1 || value == 2, "%s is %d, but must be 1 or 2", name, value);
        }
    }

    // A block that is the only one along its axis is a tail anyway.
    void Alignments()
    {
        for (const Side* side : {&a_, &b_}) {
            Demand(side->base < side->single || side->single <= 0, side->base % blocks::kFractalRows == 0,
                   "base%c is %d, but must be a multiple of 16", side->axis, side->base);
        }
        // isTrans only allows a transpose, so either unit may be the right one.
        const int c0 = a_.input.C0(), rows = blocks::kFractalRows;
        const int unit = !signature_.b.isTrans ? rows : signature_.a.isTrans ? std::min(c0, rows) : c0;
        Demand(BlocksAlongK() != 1, t_.baseK % unit == 0, "baseK is %d, but must be a multiple of %d", t_.baseK, unit);
    }

    void Memories()
    {
        const auto fits = [&](const char* memory, const char* formula, double bytes) {
            Demand(kBreaks, bytes <= BytesOf(memory), "%s is %.0f bytes, but %s has %d", formula, bytes, memory,
                   BytesOf(memory));
        };
        const double aBytes = BlockBytes(a_), bBytes = BlockBytes(b_);
        fits("L0A", "baseM * baseK * sizeof(A) * dbL0A", aBytes * std::max(t_.dbL0A, 1));
        fits("L0B", "baseN * baseK * sizeof(B) * dbL0B", bBytes * std::max(t_.dbL0B, 1));
        fits("L0C", "baseM * baseN * 4 * dbL0C", 1.0 * t_.baseM * t_.baseN * blocks::kSumBytes * std::max(t_.dbL0C, 1));
        // A constant isBias says only that SetBias may be called.
        const bool hasBias = t_.isBias && config_.enableSetBias && signature_.constants.isBias == -1;
        if (hasBias) {
            fits("BT", "the bias, baseN * 4,", 1.0 * t_.baseN * blocks::kSumBytes);
        }
        const double inL1 = 1.0 * t_.depthA1 * a_.input.BytesInL1(t_.baseM, t_.baseK) +
                            1.0 * t_.depthB1 * b_.input.BytesInL1(t_.baseN, t_.baseK) / (signature_.isSparse ? 2 : 1);
        fits("L1",
             hasBias ? "depthA1 blocks of A with depthB1 blocks of B and the bias"
                     : "depthA1 blocks of A with depthB1 blocks of B",
             inL1 + (hasBias ? t_.baseN * BitsOf(signature_.bias.dtype) / 8 : 0));
        Demand(kBreaks, !config_.isA2B2Shared || std::max(aBytes, bBytes) <= kSharedBlockBytes,
               "a base block has %.0f bytes, but with isA2B2Shared may have %d", std::max(aBytes, bBytes),
               kSharedBlockBytes);
    }

    double BlockBytes(const Side& side) const
    {
        return 1.0 * side.base * t_.baseK * side.input.bits / 8 / (&side == &b_ && signature_.isSparse ? 2 : 1);
    }

    void Steps(const Side& side)
    {
        if (side.input.isInL1) {
            return;
        }
        const int64_t load = int64_t{side.step} * std::max(side.stepK, 1);
        Demand(IsMdl(), side.depth == load || side.depth == 2 * load,
               "depth%c1 is %d, but must be step%c * stepK%c = %d * %d, or twice that", side.name, side.depth,
               side.axis, side.k, side.step, side.stepK);
        if (!IsMdl()) {
            return;
        }
        const bool holdsAllK = side.stepK >= BlocksAlongK();
        const int32_t most = config_.doSpecialMDL && &side == &b_ ? 2 : 1;
        Demand(kBreaks, holdsAllK || side.step <= most,
               "step%c is %d, but under MDL it is at most %d unless stepK%c * baseK covers singleCoreK = %d", side.axis,
               side.step, most, side.k, t_.singleCoreK);
        if (config_.doMultiDataLoad && config_.doMTE2Preload == (&side == &a_ ? 1U : 2U)) {
            const bool hasNext = side.single > int64_t{side.step} * side.base;
            Demand(hasNext, holdsAllK && side.depth == 2 * load,
                   "doMTE2Preload along %c needs stepK%c * baseK to cover singleCoreK, and two buffers in depth%c1",
                   side.axis, side.k, side.name);
        }
    }

    void Shapes(const Side& side)
    {
        const CubeFormat format = side.matrix.format;
        // Constants give only the largest shape, and SetOrgShape the true one.
        if (signature_.constants.singleCoreM == -1) {
            const int32_t shortestRow = side.matrix.isTrans ? std::min(side.original, side.originalK)
                                        : &side == &a_      ? side.originalK
                                                            : side.original;
            Demand(
                kBreaks,
                format != CubeFormat::ND || side.input.isInL1 || config_.intrinsicsCheck || shortestRow <= kLongestRow,
                "the rows of %c have %d elements, but above %d they need intrinsicsCheck in the config", side.name,
                shortestRow, kLongestRow);
            Demand(kBreaks, format != CubeFormat::VECTOR || side.original <= 1, "M is %d, but A is a VECTOR",
                   side.original);
        }
        Demand(kDeparts, side.original <= 0 || side.single <= side.original, "singleCore%c is %d, but %c only %d",
               side.axis, side.single, side.axis, side.original);
        Demand(kDeparts,
               side.originalK <= 0 || t_.singleCoreK <= side.originalK || (signature_.isSparse && &side == &b_),
               "singleCoreK is %d, but K%c only %d", t_.singleCoreK, side.k, side.originalK);
        if (format == CubeFormat::NZ) {
            const int c0 = side.input.C0(), rows = blocks::kFractalRows;
            const int unit = side.input.hasKInside ? rows : std::min(c0, rows),
                      unitK = side.input.hasKInside ? c0 : std::min(c0, rows);
            const auto isWhole = [](int32_t size, int part) { return size <= 0 || size % part == 0; };
            Demand(kDeparts,
                   isWhole(side.original, unit) && isWhole(side.single, unit) && isWhole(side.originalK, unitK) &&
                       isWhole(t_.singleCoreK, unitK),
                   "%c is NZ, so %c and singleCore%c must be multiples of %d, and K%c and singleCoreK of %d", side.name,
                   side.axis, side.axis, unit, side.k, unitK);
        }
        if (side.matrix.ibShare && config_.doIBShareNorm) {
            const double bytes =
                1.0 * side.single * t_.singleCoreK * side.input.bits / 8 * (config_.enableDoubleCache ? 2 : 1);
            Demand(kBreaks, bytes <= BytesOf("L1"),
                   "IBShare keeps all of a core's %c in L1, but that takes %.0f of its %d bytes", side.name, bytes,
                   BytesOf("L1"));
        }
        if (config_.doBasicBlock || config_.doSpecialBasicBlock) {
            const int32_t basic = &side == &a_ ? config_.basicM : config_.basicN, basicK = config_.basicK;
            Demand(kDeparts, side.base == basic && t_.baseK == basicK,
                   "base%c and baseK are %d and %d, but the config has %d and %d", side.axis, side.base, t_.baseK,
                   basic, basicK);
            Demand(kDeparts, side.single <= 0 || (side.single % side.base == 0 && t_.singleCoreK % t_.baseK == 0),
                   "BasicBlock is for shapes without tails, but singleCore%c or singleCoreK has one", side.axis);
        }
    }

    void Features()
    {
        if (IsMdl() && t_.singleCoreK > 0 && !a_.input.isInL1 && !b_.input.isInL1) {
            const auto nests = [](int64_t one, int64_t other) { return one % other == 0 || other % one == 0; };
            const int loadsA = Count(BlocksAlongK(), t_.stepKa), loadsB = Count(BlocksAlongK(), t_.stepKb);
            Demand(!nests(t_.stepKa, t_.stepKb), nests(loadsA, loadsB),
                   "stepKa = %d and stepKb = %d take K in %d and %d loads, but under MDL one must be a multiple of the "
                   "other",
                   t_.stepKa, t_.stepKb, loadsA, loadsB);
        }
        if (config_.scheduleType == ScheduleType::OUTER_PRODUCT) {
            const bool isBatch = signature_.a.layout != LayoutMode::NONE;
            Demand(kBreaks, !(IsMdl() || isBatch) || BlocksAlongK() <= 1,
                   "singleCoreK is %d, but OUTER_PRODUCT needs it within baseK = %d", t_.singleCoreK, t_.baseK);
            const Side& across = config_.iterateOrder == IterateOrder::ORDER_N ? a_ : b_;
            Demand(kBreaks, isBatch || config_.iterateOrder == IterateOrder::UNDEF || across.step > 1,
                   "step%c is 1, but OUTER_PRODUCT in this order needs more", across.axis);
        }
        if (signature_.policy == Policy::NBuffer33) {
            Demand(kBreaks,
                   t_.stepM <= 3 && t_.stepKa <= 3 && t_.stepKa == t_.stepKb &&
                       (t_.singleCoreK <= 0 || t_.stepKa == BlocksAlongK()),
                   "stepM, stepKa and stepKb are %d, %d and %d, but NBuffer33 needs each at most 3, and the last two "
                   "equal to ceil(singleCoreK / baseK)",
                   t_.stepM, t_.stepKa, t_.stepKb);
        }
    }

    void Batches()
    {
        const LayoutMode layout = signature_.a.layout;
        const bool isNormal = layout == LayoutMode::NORMAL;
        if (layout == LayoutMode::NONE || t_.singleCoreM <= 0 || t_.singleCoreN <= 0 || t_.singleCoreK <= 0) {
            return;
        }
        Demand(kBreaks,
               isNormal || std::min({t_.ALayoutInfoB, t_.ALayoutInfoS, t_.ALayoutInfoN, t_.ALayoutInfoG,
                                     t_.ALayoutInfoD, t_.BLayoutInfoB, t_.BLayoutInfoS, t_.BLayoutInfoN,
                                     t_.BLayoutInfoG, t_.BLayoutInfoD, t_.BatchNum}) > 0,
               "the layout of A or B, or BatchNum, is not set: call SetALayout, SetBLayout and SetBatchNum");
        if (!isNormal || config_.batchMode == BatchMode::BATCH_LESS_THAN_L1) {
            // BatchNum is only the most that a call may take.
            const double bytes = blocks::BatchBytesInL1(t_, a_.input, b_.input, isNormal);
            Demand(kDeparts, bytes <= BytesOf("L1"),
                   "BatchNum = %d batches of A and B take %.0f bytes, but must fit the %d of L1 %s", t_.BatchNum, bytes,
                   BytesOf("L1"), isNormal ? "under BATCH_LESS_THAN_L1" : "in this layout");
        }
    }

    RunningCore& core_ = RunningCore::Current();
    const Signature& signature_;
    const MatmulConfig& config_;
    const TCubeTiling& t_;
    const CallSite at_;
    const Side a_, b_;
    std::string irregularity_;  // the first
};

}  // namespace

void CheckTiling(const Signature& signature, const TCubeTiling& inForce, CallSite at)
{
    TilingCheck(signature, inForce, at).Run();
}

}  // namespace opsim::mm
