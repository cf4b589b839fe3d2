// Sorting into records of a score and an index, merging sorted lists, and taking the records apart again.
#include "basic_api/sort.h"

#include <algorithm>
#include <cstring>

#include "instructions/shapes/extents.h"
#include "instructions/shapes/moves.h"

namespace opsim {
namespace {

constexpr uint32_t kIndexBytes = sizeof(uint32_t);
constexpr uint32_t kRecordsPerRepeat = kRepeatBytes / kSortRecordBytes;
constexpr uint32_t kCyclesPerRepeat = kRecordsPerRepeat / 2;
constexpr int kLists = AscendC::MRG_SORT_ELEMENT_LEN;

// Grows with the score. The manual leaves NaN open; here it goes beyond the infinity of its sign.
int32_t RankOf(const uint8_t* score, uint32_t size)
{
    const uint32_t bits =
        size == sizeof(Half) ? *reinterpret_cast<const uint16_t*>(score) : *reinterpret_cast<const uint32_t*>(score);
    const uint32_t sign = size == sizeof(Half) ? HalfFormat::kSign : SingleFormat::kSign;
    const auto magnitude = static_cast<int32_t>(bits & ~sign);
    return (bits & sign) != 0 ? -magnitude : magnitude;
}

uint64_t RecordsOf(const Instruction& in) { return in.lanes.repeats * kRecordsPerRepeat; }
uint64_t RunLength(const Instruction& in) { return in.parameters.sort.fully ? RecordsOf(in) : kRecordsPerRepeat; }

bool RequireRepeats(Footprint& footprint, const Instruction& in)
{
    return footprint.Require({"repeatTime", in.lanes.repeats, 0, UINT8_MAX});
}

void DescribeSort(const Instruction& in, const Core&, Footprint& footprint)
{
    if (!RequireRepeats(footprint, in)) {
        return;
    }
    const uint64_t records = RecordsOf(in);
    uint32_t merges = 0;
    for (uint64_t sorted = kRecordsPerRepeat; sorted < RunLength(in); sorted *= kLists) {
        ++merges;
    }
    TouchFirst(footprint, "the scores", in.src[0], AccessKind::Read, records * ElementBytes(in.dst));
    TouchFirst(footprint, "the indices", in.src[1], AccessKind::Read, records * kIndexBytes);
    TouchFirst(footprint, "tmp", in.scratch, AccessKind::Scratch, merges > 0 ? records * kSortRecordBytes : 0);
    TouchFirst(footprint, "dst", in.dst, AccessKind::Write, records * kSortRecordBytes);
    footprint.cost = {static_cast<uint64_t>(in.lanes.repeats), kCyclesPerRepeat * (1 + merges), 1 + merges, merges > 0};
}

void PlanSort(const Instruction& in, const Core& core, Moves& moves)
{
    const uint32_t size = ElementBytes(in.dst);
    std::vector<int64_t> order(RecordsOf(in));  // the score above the place, so that equal scores keep their order
    for (size_t i = 0; i < order.size(); ++i) {
        order[i] = RankOf(core.Ub(in.src[0], i * size), size) * -(int64_t{1} << 32) + static_cast<int64_t>(i);
    }
    for (auto run = order.begin(); run != order.end(); run += RunLength(in)) {
        std::sort(run, run + RunLength(in));
    }
    for (size_t i = 0; i < order.size(); ++i) {
        const auto from = static_cast<uint32_t>(order[i]);
        moves.Copy(in.dst, i * kSortRecordBytes, in.src[0], from * size, size);
        if (size < kIndexBytes) {
            moves.PutScalar(in.dst, i * kSortRecordBytes + size, size);
        }
        moves.Copy(in.dst, i * kSortRecordBytes + kIndexBytes, in.src[1], from * kIndexBytes, kIndexBytes);
    }
}

// One undefined score spoils the order of its whole run.
void FollowSort(const Instruction& in, const Core& core, FlowSink& sink)
{
    FollowMoves(PlanSort, in, core, sink);
    const uint32_t bits = BitsOf(in.dst.dtype);
    for (uint64_t first = 0; first < RecordsOf(in); first += RunLength(in)) {
        sink.Mix(PlaceOf(in.dst, first * kSortRecordBytes * 8), RunLength(in) * kSortRecordBytes * 8,
                 PlaceOf(in.src[0], first * bits), RunLength(in) * bits);
    }
}

void DescribeExtract(const Instruction& in, const Core&, Footprint& footprint)
{
    if (RequireRepeats(footprint, in)) {
        TouchFirst(footprint, "sorted", in.src[0], AccessKind::Read, RecordsOf(in) * kSortRecordBytes);
        TouchFirst(footprint, "dstValue", in.dst, AccessKind::Write, RecordsOf(in) * ElementBytes(in.dst));
        TouchFirst(footprint, "dstIndex", in.scratch, AccessKind::Write, RecordsOf(in) * kIndexBytes);
        footprint.cost = RoughCost(RecordsOf(in) * kSortRecordBytes, 4, 2);
        footprint.aftermath = {MaskBits{0, 0}, true};  // as GatherMask, of which it is made
    }
}

void PlanExtract(const Instruction& in, const Core&, Moves& moves)
{
    const uint32_t size = ElementBytes(in.dst);
    for (uint64_t i = 0; i < RecordsOf(in); ++i) {
        moves.Copy(in.dst, i * size, in.src[0], i * kSortRecordBytes, size);
        moves.Copy(in.scratch, i * kIndexBytes, in.src[0], i * kSortRecordBytes + kIndexBytes, kIndexBytes);
    }
}

class Merge {
public:
    explicit Merge(const Instruction& in) : in_(in), info_(*in.parameters.merge)
    {
        for (int list = 0; list < kLists; ++list) {
            lengths[list] = (info_.validBit >> list & 1) != 0 ? info_.elementLengths[list] : 0;
            total += lengths[list];
        }
        // More than one repeat takes effect only on four equal lists that lie end to end.
        bool repeatable = info_.validBit == 0b1111 && !info_.ifExhaustedSuspension;
        for (int list = 1; list < kLists; ++list) {
            repeatable = repeatable && lengths[list] == lengths[0] &&
                         in.src[list].address.value == in.src[0].address.value + list * lengths[0] * kSortRecordBytes;
        }
        repeats = repeatable ? in.lanes.repeats : std::min<int64_t>(in.lanes.repeats, 1);
    }

    bool Require(Footprint& footprint) const
    {
        const int64_t valid = info_.validBit;
        const int64_t wanted = valid <= 3 ? 3 : valid <= 7 ? 7 : 15;
        return RequireRepeats(footprint, in_) && footprint.Require({"validBit (3, 7 or 15)", valid, wanted, wanted}) &&
               footprint.Require({"elementLengths", *std::max_element(lengths, lengths + kLists), 0, 4095});
    }

    // Visits (list, offset in it) in the order of the result. Returns the records taken from each list, in 16 bits
    // each.
    template <typename Visit>
    uint64_t Run(const Core& core, Visit visit) const
    {
        uint16_t taken[kLists] = {};
        for (uint64_t repeat = 0; repeat < repeats; ++repeat) {
            std::fill_n(taken, kLists, 0);
            const auto offsetIn = [&](int list) { return (repeat * total + taken[list]) * kSortRecordBytes; };
            for (uint64_t record = 0; record < total; ++record) {
                int best = 0;
                int64_t bestRank = INT64_MIN;
                for (int list = 0; list < kLists; ++list) {
                    const int64_t rank = taken[list] == lengths[list]
                                             ? INT64_MIN
                                             : RankOf(core.Ub(in_.src[list], offsetIn(list)), ElementBytes(in_.dst));
                    if (rank > bestRank) {
                        best = list;
                        bestRank = rank;
                    }
                }
                visit(best, offsetIn(best));
                if (++taken[best] == lengths[best] && info_.ifExhaustedSuspension) {
                    break;
                }
            }
        }
        return ToBits(taken);
    }

    uint16_t lengths[kLists];
    uint64_t total = 0;
    uint64_t repeats;

private:
    const Instruction& in_;
    const AscendC::MrgSort4Info& info_;
};

void DescribeMerge(const Instruction& in, const Core& core, Footprint& footprint)
{
    footprint.steeredByData = true;
    const Merge merge(in);
    if (!merge.Require(footprint) || merge.repeats == 0) {
        return;
    }
    constexpr const char* kRoles[] = {"src1", "src2", "src3", "src4"};
    const uint64_t pitch = merge.total * kSortRecordBytes;
    bool readable = true;
    for (int list = 0; list < kLists; ++list) {
        if (const uint64_t bytes = merge.lengths[list] * kSortRecordBytes; bytes > 0) {
            TouchRows(footprint, kRoles[list], in.src[list], AccessKind::Read, merge.repeats, pitch, bytes,
                      kSortRecordBytes);
            readable = readable && LiesInUb(core, in.src[list], (merge.repeats - 1) * pitch + bytes);
        }
    }
    uint64_t records = 0;
    if (readable) {
        merge.Run(core, [&](int, uint64_t) { ++records; });
    }
    TouchFirst(footprint, "dst", in.dst, AccessKind::Write, records * kSortRecordBytes);
    footprint.overlap = Overlap::Disjoint;
    footprint.cost = {DivideUp(records, kRecordsPerRepeat), kCyclesPerRepeat};
}

void PlanMerge(const Instruction& in, const Core& core, Moves& moves)
{
    uint64_t records = 0;
    Merge(in).Run(core, [&](int list, uint64_t offset) {
        moves.Copy(in.dst, records++ * kSortRecordBytes, in.src[list], offset, kSortRecordBytes);
    });
}

uint64_t ExecuteMerge(const Instruction& in, Core& core)
{
    const uint64_t taken = Merge(in).Run(core, [](int, uint64_t) {});
    std::memcpy(core.registers.mergedCounts, &taken, sizeof(taken));
    return PerformMoves(PlanMerge, in, core);
}

}  // namespace

namespace ops {

const Operation kSort32 = {"Sort32", Unit::Vector, DescribeSort, Perform<PlanSort>, FollowSort};
const Operation kSort = {"Sort", Unit::Vector, DescribeSort, Perform<PlanSort>, FollowSort};
const Operation kExtract = Mover<PlanExtract>("Extract", DescribeExtract);
const Operation kMrgSort = {"MrgSort", Unit::Vector, DescribeMerge, ExecuteMerge, Follow<PlanMerge>};
const Operation kGetMrgSortResult = {
    "GetMrgSortResult", Unit::Scalar, [](const Instruction&, const Core&, Footprint&) {},
    [](const Instruction&, Core& core) { return ToBits(core.registers.mergedCounts); }, nullptr};

}  // namespace ops
}  // namespace opsim
