// The built-in operators that put margins around a tensor.
#include "builtins/table.h"

namespace opsim::builtins {
namespace {

// Fills the margins of one axis of y from what lies between them.
void CopyMargins(const Steps& steps, const View& y, int64_t axis, int64_t before, int64_t after,
                 const std::string& mode)
{
    const int64_t end = y.shape[axis] - after;
    const int64_t length = end - before;
    struct Source {
        int64_t forBefore, forAfter, step, widest;
    };
    const std::map<std::string, Source> sources = {
        {"reflect", {2 * before, end - 2, -1, length - 1}},
        {"symmetric", {2 * before - 1, end - 1, -1, length}},
        {"edge", {before, end - 1, 0, length > 0 ? INT64_MAX : 0}},
        {"circular", {length, before, 1, length}},
    };
    OPSIM_EXPECT(sources.count(mode), "has no mode '%s'", mode.c_str());
    const Source& source = sources.at(mode);
    OPSIM_EXPECT(std::max(before, after) <= std::max<int64_t>(source.widest, 0),
                 "cannot put margins of %ld and %ld around %ld elements in mode '%s'", before, after, length,
                 mode.c_str());
    steps.Copy(Narrowed(y, axis, source.forBefore, before, source.step), Narrowed(y, axis, 0, before));
    steps.Copy(Narrowed(y, axis, source.forAfter, after, source.step), Narrowed(y, axis, end, after));
}

// Inputs: x, margins, and perhaps the constant. A negative margin cuts.
Job Padding(const Call& call, std::string mode, bool inPairs)
{
    std::transform(mode.begin(), mode.end(), mode.begin(), [](unsigned char letter) { return std::tolower(letter); });
    View x = call.Input(0);
    const int64_t rank = RankOf(x);
    const Dims margins = call.Indices(1);
    OPSIM_EXPECT(margins.size() == 2 * x.strides.size(), "needs two margins for each axis of %s, and was given %s",
                 OPSIM_TEXT(x.shape), OPSIM_TEXT(margins));
    Dims dims, before, after;
    for (int64_t axis = 0; axis < rank; ++axis) {
        const auto margin = [&](int64_t side) {
            return std::clamp(margins[inPairs ? 2 * axis + side : side * rank + axis], -opdev::kMaxElements,
                              opdev::kMaxElements);
        };
        const int64_t cut = std::max<int64_t>(-margin(0), 0);
        const int64_t kept = x.shape[axis] - cut + std::min<int64_t>(margin(1), 0);
        OPSIM_EXPECT(kept >= 0, "cannot cut %s from %s", OPSIM_TEXT(margins), OPSIM_TEXT(call.Input(0).shape));
        x = Narrowed(x, axis, cut, kept);
        before.push_back(std::max<int64_t>(margin(0), 0));
        after.push_back(std::max<int64_t>(margin(1), 0));
        dims.push_back(before.back() + kept + after.back());
    }
    const View constant = call.inputs.size() > 2 ? call.Input(2) : Constant(x.dtype, 0);
    return {{{x.dtype, dims}}, [=](const Steps& steps, const Views& outputs) {
                const View& y = outputs[0];
                if (mode == "constant") {
                    OPSIM_EXPECT(!constant.IsEmpty(), "was given an empty constant");
                    steps.Convert(Stretched(constant.Reshaped({}), dims), y);
                }
                View middle = y;
                for (int64_t axis = 0; axis < rank; ++axis) {
                    middle = Narrowed(middle, axis, before[axis], x.shape[axis]);
                }
                steps.Copy(x, middle);
                for (int64_t axis = 0; axis < rank && mode != "constant"; ++axis) {
                    CopyMargins(steps, y, axis, before[axis], after[axis], mode);
                }
            }};
}

OPSIM_BUILT_IN(Pad) { return Padding(call, "constant", true); }
OPSIM_BUILT_IN(PadV3) { return Padding(call, call.Text(0, "constant"), call.Int(1, 1)); }
OPSIM_BUILT_IN(MirrorPad) { return Padding(call, call.Text(0, "reflect"), true); }
OPSIM_BUILT_IN(CircularPad) { return Padding(call, "circular", true); }

}  // namespace
}  // namespace opsim::builtins

namespace l0op {

Tensor Pad(Tensor x, Tensor margins, Executor executor) { return Apply("Pad", executor, OP_INPUT(x, margins)); }

Tensor PadV3(Tensor x, Tensor margins, Tensor constant, const std::string& mode, bool inPairs, Executor executor)
{
    return mode == "circular" && inPairs
               ? Apply("CircularPad", executor, OP_INPUT(x, margins))
               : Apply("PadV3", executor, OP_INPUT(x, margins, constant), OP_ATTR(mode, inPairs));
}

Tensor MirrorPad(Tensor x, Tensor margins, const std::string& mode, Executor executor)
{
    return Apply("MirrorPad", executor, OP_INPUT(x, margins), OP_ATTR(mode));
}

}  // namespace l0op
