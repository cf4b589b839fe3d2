// TransData, which moves a tensor between a public format and one of the NPU's own.
#include "builtins/table.h"

namespace opsim::builtins {
namespace {

constexpr int64_t kFractalRows = 16;

// A format's axes, by letter. A private one splits some into blocks: the capital then counts the blocks, and the small
// letter the elements within one, of which the last has C0 and any other 16. Its first `merged` axes count as one.
struct Layout {
    std::string axes;
    size_t merged = 1;
};

// ND and FRACTAL_NZ have whatever axes the tensor has, and the last two are matrices.
Layout LayoutOf(op::Format format, size_t rank)
{
    const std::string batches = std::string("012345").substr(0, std::max<size_t>(rank, 2) - 2);
    const std::map<op::Format, Layout> layouts = {
        {ge::FORMAT_NCHW, {"NCHW"}},           {ge::FORMAT_NHWC, {"NHWC"}},
        {ge::FORMAT_HWCN, {"HWCN"}},           {ge::FORMAT_NCDHW, {"NCDHW"}},
        {ge::FORMAT_NDHWC, {"NDHWC"}},         {ge::FORMAT_DHWCN, {"DHWCN"}},
        {ge::FORMAT_NC1HWC0, {"NCHWc"}},       {ge::FORMAT_NDC1HWC0, {"NDCHWc"}},
        {ge::FORMAT_FRACTAL_Z, {"CHWNnc", 3}}, {ge::FORMAT_FRACTAL_Z_3D, {"DCHWNnc", 4}},
        {ge::FORMAT_ND, {batches + "MK"}},     {ge::FORMAT_FRACTAL_NZ, {batches + "KMmk"}},
    };
    const auto found = layouts.find(format);
    OPSIM_EXPECT(found != layouts.end(), "has the format %s, which the simulator does not support", OPSIM_TEXT(format));
    return found->second;
}

// The order in which `to` has the axes of `from`. Small letters are passed over.
Dims OrderOf(const std::string& to, const std::string& from)
{
    Dims order;
    for (const char letter : to) {
        if (!std::islower(letter)) {
            OPSIM_EXPECT(from.find(letter) != std::string::npos, "cannot lay out the axes %s as %s", from.c_str(),
                         to.c_str());
            order.push_back(from.find(letter));
        }
    }
    return order;
}

// A plain tensor, padded to whole blocks, as a private format sees it.
struct Blocked {
    Blocked(const Steps& steps, const Result& plain, const std::string& axes, const Layout& layout, int64_t c0)
        : padded(Constant(plain.dtype, 0)), middle(padded), split(padded)
    {
        OPSIM_EXPECT(axes.size() == plain.dims.size() && OrderOf(layout.axes, axes).size() == axes.size(),
                     "cannot take %s for the axes %s", OPSIM_TEXT(plain.dims), axes.c_str());
        Dims blocks, whole;
        for (size_t axis = 0; axis < axes.size(); ++axis) {
            const size_t inner =
                std::isalpha(axes[axis]) ? layout.axes.find(std::tolower(axes[axis])) : std::string::npos;
            blocks.push_back(inner == std::string::npos ? 1 : inner + 1 == layout.axes.size() ? c0 : kFractalRows);
            whole.push_back((plain.dims[axis] + blocks[axis] - 1) / blocks[axis] * blocks[axis]);
        }
        middle = padded = steps.Temporary(plain.dtype, whole);
        middle.shape = ShapeOf(plain.dims);
        Dims dims, strides;
        for (const char letter : layout.axes) {
            const size_t axis = axes.find(std::toupper(letter));
            dims.push_back(std::islower(letter) ? blocks[axis] : whole[axis] / blocks[axis]);
            strides.push_back(padded.strides[axis] * (std::islower(letter) ? 1 : blocks[axis]));
        }
        split = Restrided(padded, dims, strides);
        stored = {Product(dims, 0, layout.merged)};
        stored.insert(stored.end(), dims.begin() + layout.merged, dims.end());
    }

    View padded;
    View middle;  // without the padding
    View split;
    Dims stored;
};

const aclTensor* Transform(const aclTensor* x, op::Format to, int64_t groups, int64_t c0, const Steps& steps)
{
    const View source = ViewOf(x);
    const op::Format from = op::GetPrimaryFormat(x->GetStorageFormat());
    const bool packs = op::IsPrivateFormat(to), unpacks = op::IsPrivateFormat(from);
    if (from == to) {
        return x;
    }
    OPSIM_EXPECT(!(packs && unpacks) && (groups <= 1 || LayoutOf(packs ? to : from, 0).merged == 1),
                 "goes from %s to %s in %ld groups, which the simulator does not support", OPSIM_TEXT(from),
                 OPSIM_TEXT(to), groups);
    // A tensor from aclCreateTensor has its storage's shape as its original one.
    const bool fromCaller = x->GetOriginalFormat() == x->GetStorageFormat();
    const Dims dims = op::ToShapeVector(fromCaller || !unpacks ? x->GetViewShape() : x->GetOriginalShape());
    const bool matrices = from == ge::FORMAT_FRACTAL_NZ || to == ge::FORMAT_FRACTAL_NZ;
    const op::Format plain = !unpacks ? from : fromCaller ? to : x->GetOriginalFormat();
    const std::string axes = LayoutOf(matrices ? ge::FORMAT_ND : plain, dims.size()).axes;

    aclTensor* y = nullptr;
    std::function<void()> copy;
    if (packs) {
        const Blocked blocked(steps, {source.dtype, dims}, axes, LayoutOf(to, dims.size()), c0);
        y = steps.executor->AllocTensor(ShapeOf(blocked.stored), source.shape, source.dtype, to, from);
        copy = [=] {
            steps.Fill(blocked.padded, 0);
            steps.Copy(source, blocked.middle);
            steps.Copy(blocked.split, ViewOf(y).Reshaped(blocked.split.shape));
        };
    } else {
        std::optional<Blocked> blocked;
        if (unpacks) {
            OPSIM_EXPECT(!source.IsEmpty() && RankOf(source) > 0, "cannot take %s for %s", OPSIM_TEXT(source.shape),
                         OPSIM_TEXT(from));
            blocked.emplace(steps, Result{source.dtype, dims}, axes, LayoutOf(from, dims.size()),
                            DimsOf(source).back());
            OPSIM_EXPECT(Product(blocked->stored) == Product(DimsOf(source)), "cannot take %s for %s of %s",
                         OPSIM_TEXT(source.shape), OPSIM_TEXT(from), OPSIM_TEXT(dims));
        }
        View result = unpacks ? blocked->middle : source;
        if (!matrices && plain != ge::FORMAT_ND && to != ge::FORMAT_ND) {
            result = Permuted(result, OrderOf(LayoutOf(to, dims.size()).axes, axes));
        }
        y = steps.executor->AllocTensor(result.shape, source.dtype, to);
        copy = [=] {
            if (blocked) {
                steps.Copy(source.Reshaped(blocked->split.shape), blocked->split);
            }
            steps.Copy(result, View(*y));
        };
    }
    if (opdev::HasKernel(steps.type, {OP_INPUT(x), OP_OUTPUT(y)})) {
        const aclnnStatus status = opdev::AddPackagedKernel(
            steps.type, steps.executor,
            {OP_INPUT(x), OP_OUTPUT(y), OP_ATTR(OPSIM_TEXT(from), OPSIM_TEXT(to), 0, 0, groups)});
        return status == ACLNN_SUCCESS ? y : nullptr;
    }
    ExpectAnotherOperator(steps.type, *steps.executor);
    copy();
    return y;
}

// C0 elements fill a block of 32 bytes, but for those of four bytes the caller says.
const aclTensor* TransformWith(int64_t c0OfWords, const aclTensor* x, op::Format to, int64_t groups,
                               aclOpExecutor* executor)
{
    const aclTensor* y = nullptr;
    Attempt("TransData", [&] {
        const int64_t bytes = op::TypeSize(ViewOf(x).dtype);
        const int64_t c0 =
            bytes == 4 ? c0OfWords : std::max<int64_t>(op::GetCurrentPlatformInfo().GetBlockSize() / bytes, 1);
        y = Transform(x, op::GetPrimaryFormat(to), groups, c0, {"TransData", executor});
    });
    return y;
}

}  // namespace
}  // namespace opsim::builtins

namespace l0op {

Tensor TransData(Tensor x, op::Format format, int64_t groups, Executor executor)
{
    return TransformWith(8, x, format, groups, executor);
}
Tensor TransDataSpecial(Tensor x, op::Format format, int64_t groups, Executor executor)
{
    return TransformWith(16, x, format, groups, executor);
}

}  // namespace l0op
