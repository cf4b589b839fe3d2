// How never-written data passes through Mmad. An element of A spoils a row of C and one of B a column, which is a
// finding only if that row or column is used.
#include "core/core.h"
#include "core/text.h"
#include "core/ub_shadow.h"
#include "cube/mmad/multiplication.h"
#include "cube/mmad/rules.h"

namespace opsim::cube {
namespace {

constexpr uint64_t kFractalBits = kFractalBytes * 8;

// A finding that waits for its bits to matter is made once for each line and wording.
class Suspicions {
public:
    static Mark Of(const Core& core, Finding finding, CallSite at)
    {
        std::vector<Known>& all = core.Attached<Suspicions>().known_;
        for (const Known& known : all) {
            if (SameCall(known.at, at) && known.what == finding.what) {
                return known.mark;
            }
        }
        all.push_back({at, finding.what, core.ubShadow->Suspect(finding)});
        return all.back().mark;
    }

private:
    struct Known {
        CallSite at;
        std::string what;
        Mark mark;
    };
    std::vector<Known> known_;
};

// A or B, as a list of strands: the rows of A, or the columns of B.
struct Factor {
    static constexpr uint64_t kSound = UINT64_MAX;

    uint64_t LineOf(uint32_t strand, uint32_t step) const
    {
        return address.value + (isLeft ? shape.LineOfA(strand, step) : shape.LineOfB(strand, step));
    }

    const char* role;
    const ProductShape& shape;
    bool isLeft;
    Address address;
    uint32_t strands;                   // without padding
    uint32_t length;                    // of a strand, in elements
    std::vector<uint64_t> causes = {};  // for each strand, an undefined bit that takes part, or kSound
};

class ProductFlow {
public:
    ProductFlow(const Instruction& mmad, const Core& core, FlowSink& sink)
        : mmad_(mmad),
          core_(core),
          sink_(sink),
          start_(Multiplication::Of(mmad).start),
          shape_(Multiplication::Of(mmad).shape),
          rows_(shape_.RowFractals() * kLines),
          columns_(shape_.ColumnFractals() * kLines),
          a_{"fm", shape_, true, mmad.src[0].address, shape_.m, shape_.k},
          b_{"filter", shape_, false, mmad.src[1].address, shape_.n, shape_.KOfB()}
    {
    }

    // Where several causes meet, the later is named.
    void Follow()
    {
        FindCauses(a_, b_, rows_);
        FindCauses(b_, a_, columns_);
        FollowStart();
        FollowStrands(a_);
        FollowStrands(b_);
        SpoilPadding(a_);
        SpoilPadding(b_);
    }

private:
    const RangeMap& UndefinedIn(Space space) const { return core_.undefinedBits.local[IndexOf(space)]; }
    bool IsUndefined(Space space, uint64_t bit) const { return UndefinedIn(space).Meets({bit, bit + 1}); }

    void FindCauses(Factor& factor, const Factor& other, uint32_t strands)
    {
        factor.causes.assign(strands, Factor::kSound);
        const bool isArray = factor.isLeft && shape_.IsGemv();
        const uint32_t steps = DivideUp(factor.length, shape_.Depth());
        const uint64_t first = factor.address.value * 8;
        const uint64_t last = factor.LineOf(isArray ? 0 : strands - 1, steps - 1) * 8;
        const uint32_t bits = BitsOf(shape_.dtype);
        for (const RangeMap::Piece piece : UndefinedIn(factor.address.space).Within({first, last + kBlockBits})) {
            for (uint64_t line = (piece.range.begin - first) / kBlockBits; first + line * kBlockBits < piece.range.end;
                 ++line) {
                const uint64_t fractal = line / kLines;
                const uint64_t strand = isArray         ? 0
                                        : factor.isLeft ? fractal / shape_.PitchOfA() * kLines + line % kLines
                                                        : line % strands;
                const uint64_t step = isArray ? line : factor.isLeft ? fractal % shape_.PitchOfA() : line / strands;
                const uint64_t begin = first + line * kBlockBits;
                const Range part = Common(piece.range, {begin, begin + kBlockBits});
                for (uint64_t bit = part.begin; bit < part.end && factor.causes[strand] == Factor::kSound;
                     bit += bits - bit % bits) {
                    const uint64_t depth = step * shape_.Depth() + (bit - begin) / bits;
                    if (depth >= factor.length) {
                        break;
                    }
                    if (!IsCancelled(other, depth)) {
                        factor.causes[strand] = bit;
                    }
                }
            }
        }
    }

    // Any integer times 0 is 0. A float may be a NaN.
    bool IsCancelled(const Factor& other, uint32_t depth)
    {
        if (mmad_.dst.dtype != DType::Int32 || shape_.isSparse) {
            return false;
        }
        std::vector<std::optional<bool>>& known = zeroAtDepth_[other.isLeft];
        known.resize(shape_.k);
        if (!known[depth]) {
            uint32_t strand = 0;
            while (strand < other.strands && IsZero(other, strand, {depth, depth + 1U})) {
                ++strand;
            }
            known[depth] = strand == other.strands;
        }
        return *known[depth];
    }

    // Whether these elements of a strand, which lie in one line, were written as zeros.
    bool IsZero(const Factor& factor, uint32_t strand, Range depths) const
    {
        const uint32_t bits = BitsOf(shape_.dtype);
        const uint64_t begin =
            factor.LineOf(strand, depths.begin / shape_.Depth()) * 8 + depths.begin % shape_.Depth() * bits;
        const Range range = {begin, begin + (depths.end - depths.begin) * bits};
        const uint8_t* memory = core_.Local({0, 0, 0, factor.address.space});
        for (uint64_t bit = range.begin; bit < range.end; bit += 4) {
            if ((memory[bit / 8] >> bit % 8 & 15) != 0) {
                return false;
            }
        }
        return !UndefinedIn(factor.address.space).Meets(range);
    }

    bool IsAllZero(const Factor& factor, uint32_t strand) const
    {
        for (uint32_t depth = 0; depth < factor.length; depth += shape_.Depth()) {
            if (!IsZero(factor, strand, {depth, std::min(depth + shape_.Depth(), factor.length)})) {
                return false;
            }
        }
        return true;
    }

    void FollowStart()
    {
        const BitPlace dst = PlaceOf(mmad_.dst);
        if (start_ == Multiplication::Start::Dst) {
            for (const RangeMap::Piece piece :
                 UndefinedIn(dst.space).Within({dst.bit, dst.bit + shape_.BytesOfC() * 8})) {
                const bool isUntouched = piece.mark.by == nullptr && piece.mark.tag == 0;
                core_.ubShadow->Spoil({dst.space, piece.range.begin}, piece.range.end - piece.range.begin,
                                      isUntouched ? Suspect(kUnsetAccumulator,
                                                            "adds to a part of dst that nothing has written, and "
                                                            "that reaches a result")
                                                  : piece.mark);
            }
        } else if (const BitPlace bias = PlaceOf(mmad_.src[2]); start_ == Multiplication::Start::Bias) {
            constexpr uint32_t kBits = kSumBytes * 8;
            for (const RangeMap::Piece piece :
                 UndefinedIn(bias.space).Within({bias.bit, bias.bit + shape_.n * kBits})) {
                ForEachSum(
                    b_, (piece.range.begin - bias.bit) / kBits, DivideUp(piece.range.end - bias.bit, kBits),
                    [&](BitPlace sums, uint64_t bits) { sink_.Mix(sums, bits, {bias.space, piece.range.begin}, 1); });
            }
        }
    }

    // Padding is the unwritten end of a fractal whose start was written.
    bool IsPadding(const Factor& factor, uint64_t bit) const
    {
        const uint64_t size = factor.isLeft && shape_.IsGemv() ? kBlockBits : kFractalBits;
        const uint64_t begin = bit - bit % size;
        return !IsUndefined(factor.address.space, begin) && IsUndefined(factor.address.space, begin + size - 1);
    }

    void FollowStrands(const Factor& factor)
    {
        const Space space = factor.address.space;
        for (uint32_t first = 0, end = 1; first < factor.strands; first = end++) {
            const uint64_t cause = factor.causes[first];
            if (cause == Factor::kSound) {
                continue;
            }
            const bool isPadding = IsPadding(factor, cause);
            while (end < factor.strands && factor.causes[end] != Factor::kSound &&
                   IsPadding(factor, factor.causes[end]) == isPadding) {
                ++end;
            }
            if (isPadding) {
                Spoil(factor, first, end,
                      Suspect(kFractalPadding, Format("with m = %u, n = %u and k = %u multiplies the never-written "
                                                      "padding of a fractal of %s, and that reaches a result",
                                                      shape_.m, shape_.n, shape_.k, factor.role)));
            } else {
                ForEachSum(factor, first, end,
                           [&](BitPlace sums, uint64_t bits) { sink_.Mix(sums, bits, {space, cause}, 1); });
            }
        }
    }

    // The manual does not say what the sums beyond m and n become. Those of zeros are zero, computed or not.
    void SpoilPadding(const Factor& factor)
    {
        const auto padded = static_cast<uint32_t>(factor.causes.size());
        bool isSound = start_ != Multiplication::Start::Bias && !(factor.isLeft && shape_.IsGemv());
        for (uint32_t strand = factor.strands; isSound && strand < padded; ++strand) {
            isSound = IsAllZero(factor, strand);
        }
        if (!isSound && factor.strands < padded) {
            Spoil(factor, factor.strands, padded,
                  Suspect(
                      kFractalPadding,
                      Format("with %s = %u leaves the further %s of dst's fractals arbitrary, and they reach a result",
                             factor.isLeft ? "m" : "n", factor.strands, factor.isLeft ? "rows" : "columns")));
        }
    }

    Mark Suspect(const Rule& rule, const std::string& what) const
    {
        return Suspicions::Of(core_, {&rule, mmad_.at, mmad_.operation->name + (" " + what)}, mmad_.at);
    }

    void Spoil(const Factor& factor, uint32_t first, uint32_t end, const Mark& mark)
    {
        ForEachSum(factor, first, end, [&](BitPlace sums, uint64_t bits) { core_.ubShadow->Spoil(sums, bits, mark); });
    }

    // The runs of C that come from these strands.
    template <typename Visit>
    void ForEachSum(const Factor& factor, uint32_t first, uint32_t end, Visit visit) const
    {
        const Range rows = factor.isLeft ? Range{first, end} : Range{0, rows_};
        const Range columns = factor.isLeft ? Range{0, columns_} : Range{first, end};
        for (uint64_t column = columns.begin; column < columns.end; column += kLines - column % kLines) {
            const uint64_t width = std::min(kLines - column % kLines, columns.end - column);
            const uint64_t height = width == kLines ? rows.end - rows.begin : 1;
            for (uint64_t row = rows.begin; row < rows.end; row += height) {
                visit(PlaceOf(mmad_.dst, shape_.PlaceInC(row, column) * 8), height * width * kSumBytes * 8);
            }
        }
    }

    const Instruction& mmad_;
    const Core& core_;
    FlowSink& sink_;
    const Multiplication::Start start_;
    const ProductShape& shape_;
    const uint32_t rows_;  // of C, with padding
    const uint32_t columns_;
    Factor a_;
    Factor b_;
    std::vector<std::optional<bool>> zeroAtDepth_[2];
};

}  // namespace

void FollowProduct(const Instruction& mmad, const Core& core, FlowSink& sink)
{
    ProductFlow(mmad, core, sink).Follow();
}

}  // namespace opsim::cube
