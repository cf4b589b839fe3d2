// Sort with a config, and TopK by radix selection.
#include "ascend950/high_level/elements.h"
#include "instructions/scratch.h"
#include "instructions/shapes/extents.h"
#include "opsim/ascend950_scratch.h"

namespace opsim {
namespace {

using namespace high_level;

bool Merges(const Instruction& in) { return in.operation == &ops::kMergeSort; }
bool Selects(const Instruction& in) { return in.operation == &ops::kRadixSelect; }

uint64_t ScratchOfRanking(const Instruction& in)
{
    namespace sizes = scratch::ascend950;
    const Ranking& ranking = RecordOf<Ranking>(in);
    const uint32_t size = ElementBytes(in.dst);
    const uint32_t indexSize = IsGiven(ranking.dstIndex) ? ElementBytes(ranking.dstIndex) : 0;
    const uint64_t length = ranking.length;
    return length == 0   ? 0
           : Merges(in)  ? sizes::MergeSort(length).least
           : Selects(in) ? sizes::RadixSelect(ranking.pitch, ranking.k, size, IsGiven(in.src[1]), ranking.sorts).least
                         : sizes::RadixSort({length, size, indexSize, IsGiven(in.src[1]), ranking.reusesSource}).least;
}

// In bytes, from row to row.
uint64_t PitchOfResult(const Ranking& ranking, const Operand& result)
{
    const uint64_t bytes = ranking.k * ElementBytes(result);
    return ranking.packsRows ? bytes : WholeBlocks(bytes);
}

uint64_t PitchOfSource(const Instruction& in, int source)
{
    const Ranking& ranking = RecordOf<Ranking>(in);
    return source == 0 || ranking.packsRows ? ranking.pitch * ElementBytes(in.src[source]) : 0;
}

// TopK never takes its indices for scratch.
int SpoiledSources(const Instruction& in)
{
    return !RecordOf<Ranking>(in).reusesSource ? 0 : !Selects(in) && IsGiven(in.src[1]) ? 2 : 1;
}

bool RequireRanking(const Instruction& in, const Core& core, Footprint& footprint)
{
    const Ranking& ranking = RecordOf<Ranking>(in);
    if (!Selects(in)) {
        return footprint.Require({"calCount", ranking.length, 0, core.ubBytes(), Merges(in) ? 32 : 1});
    }
    return footprint.Require({"inner", ranking.pitch, 32, ranking.packsRows ? 32 : core.ubBytes(), 32}) &&
           footprint.Require({"n", ranking.length, 1, ranking.pitch}) &&
           footprint.Require({"k", ranking.k, 1, ranking.length}) &&
           RequireShapeInUb(footprint, core, ranking.rows, ranking.pitch);
}

void DescribeRanking(const Instruction& in, const Core& core, Footprint& footprint)
{
    const Ranking& ranking = RecordOf<Ranking>(in);
    if (!RequireRanking(in, core, footprint) || ranking.length * ranking.rows == 0) {
        return;
    }
    static const char* const kSources[] = {"srcTensor", "srcIndexTensor"};
    for (int i = 0; i < 2 && IsGiven(in.src[i]); ++i) {
        const uint64_t pitch = PitchOfSource(in, i), bytes = ranking.length * ElementBytes(in.src[i]);
        TouchRows(footprint, kSources[i], in.src[i], AccessKind::Read, pitch == 0 ? 1 : ranking.rows, pitch, bytes);
        if (i < SpoiledSources(in)) {
            TouchRows(footprint, kSources[i], in.src[i], AccessKind::Scratch, ranking.rows, pitch, bytes);
        }
    }
    TouchScratch(in, core, footprint, ScratchOfRanking(in));
    const uint64_t valueBytes = ranking.k * ElementBytes(in.dst);
    if (Merges(in)) {  // dst holds records of a value and its index on the way
        footprint.Begin("dstTensor", in.dst, AccessKind::Scratch);
        footprint.Touch(valueBytes, scratch::ascend950::MergeSort(ranking.k).least - valueBytes);
    }
    TouchRows(footprint, "dstTensor", in.dst, AccessKind::Write, ranking.rows, PitchOfResult(ranking, in.dst),
              valueBytes);
    if (IsGiven(ranking.dstIndex)) {
        TouchRows(footprint, "dstIndexTensor", ranking.dstIndex, AccessKind::Write, ranking.rows,
                  PitchOfResult(ranking, ranking.dstIndex), ranking.k * ElementBytes(ranking.dstIndex));
    }
    footprint.overlap = Overlap::Disjoint;
    const uint32_t passes = Merges(in) ? (64 - __builtin_clzll(ranking.length)) / 2 : ElementBytes(in.dst);
    footprint.cost =
        RoughCost(ranking.rows * ranking.length * sizeof(float) * passes, Selects(in) ? 8 : 40, ranking.rows * passes);
}

// The places in a row of its first k elements. Of equals, the earlier comes first.
std::vector<uint32_t> RankedPlaces(const Instruction& in, const Core& core, uint64_t row)
{
    const Ranking& ranking = RecordOf<Ranking>(in);
    const Order order(in.dst.dtype);
    const uint8_t* values = core.Ub(in.src[0], row * PitchOfSource(in, 0));
    std::vector<std::pair<uint64_t, uint32_t>> keys(ranking.length);
    for (uint32_t i = 0; i < keys.size(); ++i) {
        const uint64_t key = order.KeyOf(BitsAt(values, i, ElementBytes(in.dst)));
        keys[i] = {ranking.descends ? ~key : key, i};
    }
    std::sort(keys.begin(), keys.end());
    keys.resize(ranking.k);
    if (!ranking.sorts) {  // those beyond the kth value as they stood, and then those equal to it
        const uint64_t last = keys.back().first;
        for (auto& each : keys) {
            each.first = each.first == last;
        }
        std::sort(keys.begin(), keys.end());
    }
    std::vector<uint32_t> places(keys.size());
    std::transform(keys.begin(), keys.end(), places.begin(), [](const auto& each) { return each.second; });
    return places;
}

uint64_t ExecuteRanking(const Instruction& in, Core& core)
{
    const Ranking& ranking = RecordOf<Ranking>(in);
    RequireScratch(in, core, ScratchOfRanking(in));
    for (int64_t row = 0; row < ranking.rows; ++row) {
        const std::vector<uint32_t> places = RankedPlaces(in, core, row);
        const Operand* results[] = {&in.dst, &ranking.dstIndex};
        for (int i = 0; i < 2 && IsGiven(*results[i]); ++i) {
            const uint32_t size = ElementBytes(*results[i]);
            const uint8_t* from = IsGiven(in.src[i]) ? core.Ub(in.src[i], row * PitchOfSource(in, i)) : nullptr;
            uint8_t* to = core.Ub(*results[i], row * PitchOfResult(ranking, *results[i]));
            for (size_t rank = 0; rank < places.size(); ++rank) {
                PutBits(to, rank, size, from != nullptr ? BitsAt(from, places[rank], size) : places[rank]);
            }
        }
        for (int i = 0; i < SpoiledSources(in); ++i) {
            Operand spoiled = in.src[i];
            spoiled.address.value += row * PitchOfSource(in, i);
            Spoil(core, spoiled, ranking.length * ElementBytes(spoiled));
        }
    }
    return 0;
}

// Every value of a row bears on its order, but a given index only goes with its value.
void FollowRanking(const Instruction& in, const Core& core, FlowSink& sink)
{
    const Ranking& ranking = RecordOf<Ranking>(in);
    const uint32_t bits = BitsOf(in.dst.dtype), indexBits = BitsOf(ranking.dstIndex.dtype);
    for (int64_t row = 0; row < ranking.rows; ++row) {
        const BitPlace values = PlaceOf(in.src[0], row * PitchOfSource(in, 0) * 8);
        const uint64_t indices = row * PitchOfResult(ranking, ranking.dstIndex) * 8;
        sink.Mix(PlaceOf(in.dst, row * PitchOfResult(ranking, in.dst) * 8), ranking.k * bits, values,
                 ranking.length * bits);
        if (IsGiven(ranking.dstIndex)) {
            sink.Mix(PlaceOf(ranking.dstIndex, indices), ranking.k * indexBits, values, ranking.length * bits);
        }
        if (IsGiven(in.src[1])) {
            uint64_t to = indices;
            for (const uint64_t place : RankedPlaces(in, core, row)) {
                sink.Mix(PlaceOf(ranking.dstIndex, to), indexBits,
                         PlaceOf(in.src[1], row * PitchOfSource(in, 1) * 8 + place * indexBits), indexBits);
                to += indexBits;
            }
        }
    }
}

}  // namespace

namespace ops {

const Operation kRadixSort = {"Sort", Unit::Vector, DescribeRanking, ExecuteRanking, FollowRanking};
const Operation kMergeSort = {"Sort", Unit::Vector, DescribeRanking, ExecuteRanking, FollowRanking};
const Operation kRadixSelect = {"TopK", Unit::Vector, DescribeRanking, ExecuteRanking, FollowRanking};

}  // namespace ops
}  // namespace opsim
