// The built-in operators that only rearrange elements, and so take every dtype.
#include <numeric>

#include "builtins/lanes.h"

namespace opsim::builtins {
namespace {

Job Filled(const View& like, double value)
{
    return {{{like.dtype, DimsOf(like)}},
            [value](const Steps& steps, const Views& outputs) { steps.Fill(outputs[0], value); }};
}

OPSIM_BUILT_IN(ZerosLike) { return Filled(call.Input(0), 0); }
OPSIM_BUILT_IN(OnesLike) { return Filled(call.Input(0), 1); }
OPSIM_BUILT_IN(TensorMove) { return Copying(call.Input(0)); }
OPSIM_BUILT_IN(BroadcastTo) { return Copying(Stretched(call.Input(0), call.Indices(1))); }
OPSIM_BUILT_IN(Transpose, TransposeV2) { return Copying(Permuted(call.Input(0), call.Indices(1))); }

OPSIM_BUILT_IN(Fill)
{
    const Dims dims = call.outputs.empty() ? call.Indices(0) : DimsOf(call.Output());
    const View& value = call.Input(1);
    OPSIM_EXPECT(value.shape.GetShapeSize() == 1, "cannot fill the shape %s with a value of shape %s", OPSIM_TEXT(dims),
                 OPSIM_TEXT(value.shape));
    return Copying(Stretched(value.Reshaped({}), dims));
}

// A length of -1 keeps that of the input.
OPSIM_BUILT_IN(Expand)
{
    const View& x = call.Input(0);
    Dims dims = call.Indices(1);
    for (int64_t back = 1; back <= std::min<int64_t>(dims.size(), RankOf(x)); ++back) {
        int64_t& dim = dims[dims.size() - back];
        dim = dim == -1 ? x.shape[RankOf(x) - back] : dim;
    }
    return Copying(Stretched(x, dims));
}

// A size of -1 reaches to the end of its axis.
OPSIM_BUILT_IN(Slice, SliceV2)
{
    View x = call.Input(0);
    const Dims starts = call.Indices(1);
    const Dims counts = call.Indices(2);
    bool fits = starts.size() == x.strides.size() && counts.size() == starts.size();
    for (size_t axis = 0; fits && axis < starts.size(); ++axis) {
        const int64_t rest = starts[axis] < 0 ? -1 : x.shape[axis] - starts[axis];
        fits = rest >= 0 && counts[axis] >= -1 && counts[axis] <= rest;
        x = fits ? Narrowed(x, axis, starts[axis], counts[axis] == -1 ? rest : counts[axis]) : x;
    }
    OPSIM_EXPECT(fits, "cannot take %s at %s from %s", OPSIM_TEXT(counts), OPSIM_TEXT(starts),
                 OPSIM_TEXT(call.Input(0).shape));
    return Copying(x);
}

// As Python's x[begin:end:step] on one axis.
View Sliced(const View& x, int64_t axis, std::optional<int64_t> begin, std::optional<int64_t> end, int64_t step)
{
    OPSIM_EXPECT(step != 0 && step != INT64_MIN, "was given a step of %ld", step);
    const int64_t length = x.shape[axis];
    const int64_t lowest = step < 0 ? -1 : 0;
    const auto within = [=](int64_t place) {
        return std::clamp(place < 0 ? place + length : place, lowest, length + lowest);
    };
    const int64_t start = begin ? within(*begin) : step < 0 ? length - 1 : 0;
    const int64_t stop = end ? within(*end) : step < 0 ? -1 : length;
    const int64_t distance = step < 0 ? start - stop : stop - start;
    return Narrowed(x, axis, start, distance > 0 ? (distance - 1) / std::abs(step) + 1 : 0, step);
}

void ExpectAsMany(std::initializer_list<Dims> lists)
{
    for (const Dims& list : lists) {
        OPSIM_EXPECT(list.size() == lists.begin()->size(), "was given %s and %s, which differ in length",
                     OPSIM_TEXT(*lists.begin()), OPSIM_TEXT(list));
    }
}

// Inputs: x, begins, ends, steps. Attributes: a mask each for an open begin, an open end, ..., None and an integer.
OPSIM_BUILT_IN(StridedSlice)
{
    enum { kOpenBegin, kOpenEnd, kEllipsis, kNewAxis, kShrink };
    const Dims begins = call.Indices(1), ends = call.Indices(2), steps = call.Indices(3);
    ExpectAsMany({begins, ends, steps});
    const auto marked = [&](int mask, size_t entry) { return entry < 64 && (call.Int(mask) >> entry & 1); };
    View x = call.Input(0);
    int64_t axis = 0;
    for (size_t entry = 0; entry < begins.size(); ++entry) {
        if (marked(kEllipsis, entry)) {
            int64_t next = RankOf(x);
            for (size_t later = entry + 1; later < begins.size(); ++later) {
                next -= !marked(kNewAxis, later);
            }
            axis = std::max(axis, next);
            continue;
        }
        if (marked(kNewAxis, entry)) {
            x = Widened(x, axis++);
            continue;
        }
        OPSIM_EXPECT(axis < RankOf(x), "was given more ranges than %s has axes", OPSIM_TEXT(call.Input(0).shape));
        if (marked(kShrink, entry)) {
            const int64_t place = begins[entry] < 0 ? begins[entry] + x.shape[axis] : begins[entry];
            OPSIM_EXPECT(place >= 0 && place < x.shape[axis], "was given the index %ld for an axis of length %ld",
                         begins[entry], x.shape[axis]);
            Dims dims = DimsOf(x), strides = x.strides;
            dims.erase(dims.begin() + axis);
            strides.erase(strides.begin() + axis);
            x = Restrided(Narrowed(x, axis, place, 1), dims, strides);
            continue;
        }
        const auto unless = [&](int mask, int64_t bound) {
            return marked(mask, entry) ? std::nullopt : std::optional(bound);
        };
        x = Sliced(x, axis++, unless(kOpenBegin, begins[entry]), unless(kOpenEnd, ends[entry]), steps[entry]);
    }
    return Copying(x);
}

// Inputs: x, begins, ends, axes, steps.
OPSIM_BUILT_IN(StridedSliceV3)
{
    const Dims begins = call.Indices(1), ends = call.Indices(2), axes = call.Indices(3), steps = call.Indices(4);
    ExpectAsMany({begins, ends, axes, steps});
    View x = call.Input(0);
    OPSIM_EXPECT(RankOf(x) > 0, "cannot slice a scalar");
    for (size_t entry = 0; entry < axes.size(); ++entry) {
        x = Sliced(x, AxisAmong(axes[entry], RankOf(x)), begins[entry], ends[entry], steps[entry]);
    }
    return Copying(x);
}

// The three inputs from `first` on are a shape, strides and an offset, within a contiguous tensor.
View Described(const View& whole, const Call& call, size_t first)
{
    View view = Restrided(whole, call.Indices(first), call.Indices(first + 1));
    view.offset += std::clamp(call.Index(first + 2), -opdev::kMaxElements, opdev::kMaxElements);
    const opdev::Span reach = view.Elements();
    OPSIM_EXPECT(view.IsEmpty() || (reach.begin >= whole.offset && reach.end <= whole.Elements().end),
                 "was given a view that reaches outside its storage: shape %s, strides %s", OPSIM_TEXT(view.shape),
                 OPSIM_TEXT(view.strides));
    return view;
}

OPSIM_BUILT_IN(AsStrided) { return Copying(Described(call.Input(0), call, 1)); }

// Inputs: the destination and its view, then the source and its view.
OPSIM_BUILT_IN(ViewCopy)
{
    const View source = Described(call.Input(4), call, 5);
    const View destination = Described(call.Input(0), call, 1);
    return {{{destination.dtype, DimsOf(call.Input(0))}},
            [=](const Steps& steps, const Views&) { steps.Copy(source, destination); }};
}

OPSIM_BUILT_IN(Tile)
{
    View x = call.Input(0);
    Dims repeats = call.Indices(1);
    repeats.insert(repeats.begin(), std::max<int64_t>(RankOf(x) - repeats.size(), 0), 1);
    while (x.strides.size() < repeats.size()) {
        x = Widened(x, 0);
    }
    Dims dims, pairs, strides;
    for (size_t axis = 0; axis < repeats.size(); ++axis) {
        pairs.insert(pairs.end(), {repeats[axis], x.shape[axis]});
        strides.insert(strides.end(), {0, x.strides[axis]});
    }
    const View source = Restrided(x, pairs, strides);
    for (size_t axis = 0; axis < repeats.size(); ++axis) {
        dims.push_back(repeats[axis] * x.shape[axis]);
    }
    return {{{x.dtype, dims}}, [source](const Steps& steps, const Views& outputs) {
                OPSIM_EXPECT(outputs[0].IsContiguous(), "needs a contiguous output");
                steps.Copy(source, outputs[0].Reshaped(source.shape));
            }};
}

Job Concatenating(const Views& parts, int64_t axis)
{
    Dims dims = DimsOf(parts[0]);
    OPSIM_EXPECT(!dims.empty(), "cannot join scalars");
    axis = AxisAmong(axis, dims.size());
    dims[axis] = 0;
    for (const View& part : parts) {
        OPSIM_EXPECT(RankOf(part) == RankOf(parts[0]) &&
                         Narrowed(part, axis, 0, 0).shape == Narrowed(parts[0], axis, 0, 0).shape,
                     "cannot join %s and %s along axis %ld", OPSIM_TEXT(parts[0].shape), OPSIM_TEXT(part.shape), axis);
        dims[axis] += part.shape[axis];
    }
    return {{{parts[0].dtype, dims}}, [=](const Steps& steps, const Views& outputs) {
                int64_t start = 0;
                for (const View& part : parts) {
                    steps.Convert(part, Narrowed(outputs[0], axis, start, part.shape[axis]));
                    start += part.shape[axis];
                }
            }};
}

// As in PyTorch, an empty vector joins anything.
OPSIM_BUILT_IN(ConcatD, ConcatDV2)
{
    Views parts;
    std::copy_if(call.inputs.begin(), call.inputs.end(), std::back_inserter(parts),
                 [](const View& part) { return RankOf(part) != 1 || !part.IsEmpty(); });
    return parts.empty() ? Copying(call.Input(0)) : Concatenating(parts, call.Int(0));
}

OPSIM_BUILT_IN(Pack)
{
    const int64_t axis = AxisAmong(call.Int(0), RankOf(call.Input(0)) + 1);
    Views parts;
    for (const View& part : call.inputs) {
        OPSIM_EXPECT(part.shape == call.Input(0).shape, "cannot stack %s and %s", OPSIM_TEXT(call.Input(0).shape),
                     OPSIM_TEXT(part.shape));
        parts.push_back(Widened(part, axis));
    }
    return Concatenating(parts, axis);
}

// Inputs: x, sizes, axis. One size may be -1.
OPSIM_BUILT_IN(SplitV, SplitV2)
{
    const View& x = call.Input(0);
    const int64_t axis = AxisAmong(call.Index(2), RankOf(x));
    Dims sizes = call.Indices(1);
    const auto rest = [&] { return LengthAlong(x, axis) - std::accumulate(sizes.begin(), sizes.end(), __int128{0}); };
    if (const auto open = std::find(sizes.begin(), sizes.end(), -1); open != sizes.end()) {
        *open += rest();
    }
    OPSIM_EXPECT(RankOf(x) > 0 && rest() == 0 && !sizes.empty() && *std::min_element(sizes.begin(), sizes.end()) >= 0,
                 "cannot split axis %ld of %s into %s", axis, OPSIM_TEXT(x.shape), OPSIM_TEXT(call.Indices(1)));
    Job job;
    job.resultsAreOneList = true;
    Views parts;
    int64_t start = 0;
    for (const int64_t size : sizes) {
        job.results.push_back({x.dtype, DimsOf(parts.emplace_back(Narrowed(x, axis, start, size)))});
        start += size;
    }
    job.add = [parts](const Steps& steps, const Views& outputs) {
        for (size_t index = 0; index < parts.size(); ++index) {
            steps.Copy(parts[index], outputs[index]);
        }
    };
    return job;
}

// Each axis from `axis` on that shifts doubles the number of blocks.
void CopyRolled(const Steps& steps, const View& from, const View& to, const Dims& shifts, size_t axis = 0)
{
    if (axis == shifts.size()) {
        return steps.Copy(from, to);
    }
    const int64_t shift = shifts[axis];
    const int64_t kept = from.shape[axis] - shift;
    CopyRolled(steps, Narrowed(from, axis, 0, kept), Narrowed(to, axis, shift, kept), shifts, axis + 1);
    if (shift != 0) {
        CopyRolled(steps, Narrowed(from, axis, kept, shift), Narrowed(to, axis, 0, shift), shifts, axis + 1);
    }
}

// Without axes, it rolls the flattened tensor. The AI CPU takes the shifts and axes as inputs.
OPSIM_BUILT_IN(Roll)
{
    const View& x = call.Input(0);
    const bool asInputs = call.inputs.size() > 1;
    const Dims given = asInputs ? call.Indices(1) : call.Ints(0);
    const Dims named = asInputs ? call.Indices(2) : call.Ints(1);
    const bool flat = named.empty() || RankOf(x) == 0;
    const Dims axes = named.empty() ? Dims{0} : named;
    const Dims dims = flat ? Dims{x.shape.GetShapeSize()} : DimsOf(x);
    ExpectAsMany({given, axes});
    Dims shifts(dims.size(), 0);
    for (size_t entry = 0; entry < axes.size() && !x.IsEmpty(); ++entry) {
        const int64_t axis = AxisAmong(axes[entry], dims.size());
        shifts[axis] = (shifts[axis] + given[entry] % dims[axis] + dims[axis]) % dims[axis];
    }
    return {{{x.dtype, DimsOf(x)}}, [=](const Steps& steps, const Views& outputs) {
                OPSIM_EXPECT(outputs[0].IsContiguous(), "needs a contiguous output");
                CopyRolled(steps, steps.Dense(x).Reshaped(ShapeOf(dims)), outputs[0].Reshaped(ShapeOf(dims)), shifts);
            }};
}

}  // namespace
}  // namespace opsim::builtins

namespace l0op {

Tensor ZerosLike(Tensor x, Executor executor) { return Apply("ZerosLike", executor, OP_INPUT(x)); }
Tensor InplaceZerosLike(Tensor x, Executor executor) { return Apply("ZerosLike", executor, OP_INPUT(x), OP_ATTR(), x); }
Tensor OnesLike(Tensor x, Executor executor) { return Apply("OnesLike", executor, OP_INPUT(x)); }
Tensor TensorMove(Tensor x, Tensor y, Executor executor)
{
    return Apply("TensorMove", executor, OP_INPUT(x), OP_ATTR(), y);
}
Tensor TensorMoveAiCore(Tensor x, Tensor y, Executor executor) { return TensorMove(x, y, executor); }

Tensor Fill(Tensor dims, Tensor value, Ints shape, Executor executor)
{
    Tensor y = nullptr;
    Attempt("Fill", [&] {
        OPSIM_EXPECT(shape != nullptr, "was given a null shape");
        y = executor->AllocTensor(ShapeOf(Dims(shape->GetData(), shape->GetData() + shape->Size())),
                                  ViewOf(value).dtype);
    });
    return y ? Apply("Fill", executor, OP_INPUT(dims, value), OP_ATTR(), y) : nullptr;
}

Tensor BroadcastTo(Tensor x, Tensor y, Tensor shape, Executor executor)
{
    return Apply("BroadcastTo", executor, OP_INPUT(x, shape), OP_ATTR(), y);
}
Tensor BroadcastTo(Tensor x, Ints shape, Executor executor)
{
    return BroadcastTo(x, nullptr, IndexTensor(shape, executor), executor);
}
Tensor Expand(Tensor x, Ints shape, Executor executor)
{
    return Apply("Expand", executor, OP_INPUT(x, IndexTensor(shape, executor)));
}
Tensor Tile(Tensor x, Ints repeats, Executor executor)
{
    return Apply("Tile", executor, OP_INPUT(x, IndexTensor(repeats, executor)));
}
Tensor Transpose(Tensor x, Tensor y, Tensor order, Executor executor)
{
    return Apply("Transpose", executor, OP_INPUT(x, order), OP_ATTR(), y);
}
Tensor Transpose(Tensor x, Ints order, Executor executor)
{
    return Transpose(x, nullptr, IndexTensor(order, executor), executor);
}
Tensor Slice(Tensor x, Tensor y, Tensor offsets, Tensor sizes, Executor executor)
{
    return Apply("Slice", executor, OP_INPUT(x, offsets, sizes), OP_ATTR(), y);
}
Tensor Slice(Tensor x, Ints offsets, Ints sizes, Executor executor)
{
    return Slice(x, nullptr, IndexTensor(offsets, executor), IndexTensor(sizes, executor), executor);
}
Tensor StridedSlice(Tensor x, Tensor begins, Tensor ends, Tensor steps, int64_t beginMask, int64_t endMask,
                    int64_t ellipsisMask, int64_t newAxisMask, int64_t shrinkAxisMask, Executor executor)
{
    return Apply("StridedSlice", executor, OP_INPUT(x, begins, ends, steps),
                 OP_ATTR(beginMask, endMask, ellipsisMask, newAxisMask, shrinkAxisMask));
}
Tensor Roll(Tensor x, Ints shifts, Ints axes, Executor executor)
{
    return Apply("Roll", executor, OP_INPUT(x), OP_ATTR(shifts, axes));
}

aclTensor* ConcatD(const aclTensorList* parts, int64_t axis, op::DataType dtype, Executor executor)
{
    return Apply("ConcatD", executor, OP_INPUT(parts), OP_ATTR(axis), dtype);
}
aclTensor* ConcatD(const aclTensorList* parts, int64_t axis, Executor executor)
{
    return ConcatD(parts, axis, ge::DT_UNDEFINED, executor);
}
Tensor Pack(const aclTensorList* parts, int64_t axis, op::DataType dtype, Executor executor)
{
    return Apply("Pack", executor, OP_INPUT(parts), OP_ATTR(axis), dtype);
}

const aclTensorList* SplitV(Tensor x, Ints sizes, int64_t axis, Executor executor)
{
    const std::vector<aclTensor*> parts =
        ApplyForAll("SplitV", executor, OP_INPUT(x, IndexTensor(sizes, executor), IndexTensor(Dims{axis}, executor)),
                    OP_ATTR(sizes ? sizes->Size() : 0));
    return parts.empty() ? nullptr : executor->AllocTensorList(parts.data(), parts.size());
}
// Callers ask these to learn into how many parts one launch may split.
bool SplitVAiCoreSupport(Tensor) { return true; }
bool IsSplitV2AiCoreSupport(Tensor, Ints, int64_t) { return false; }
bool IsSplitV2AiCoreSupport(Tensor, Ints, int64_t, int64_t) { return false; }

Tensor Shape_op(Tensor x, Executor executor)
{
    CHECK_RET(!IsNullptr(x, "the tensor given to Shape_op"), nullptr);
    const Dims dims = op::ToShapeVector(x->GetViewShape());
    return op::CopyToNpu(executor->ConvertToTensor(dims.data(), dims.size(), ge::DT_INT32), executor);
}

}  // namespace l0op
