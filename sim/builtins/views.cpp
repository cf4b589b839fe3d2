// The L0 functions that move no elements: Reshape, SqueezeNd, UnsqueezeNd and ReFormat.
#include "builtins/table.h"

namespace l0op {

Tensor Reshape(Tensor x, const op::Shape& shape, Executor executor)
{
    x = Attempt("Reshape", [x] { ViewOf(x); }) ? Contiguous(x, executor) : nullptr;
    CHECK_RET(x != nullptr, nullptr);
    op::Shape result = shape;
    int64_t* const end = &result[0] + result.GetDimNum();
    if (int64_t* open = std::find(&result[0], end, -1); open != end) {
        *open = 1;
        *open = result.GetShapeSize() > 0 ? x->Numel() / result.GetShapeSize() : -1;
    }
    OPSIM_REQUIRE(
        std::all_of(&result[0], end, [](int64_t dim) { return dim >= 0; }) && result.GetShapeSize() == x->Numel(),
        return nullptr, "Reshape cannot make %s of %s", OPSIM_TEXT(shape), OPSIM_SHAPE_TEXT(x));
    return executor->CreateView(x, result, x->GetViewOffset());
}

Tensor Reshape(Tensor x, Ints shape, Executor executor)
{
    CHECK_RET(!IsNullptr(shape, "the shape given to Reshape"), nullptr);
    op::Shape dims;
    op::ToShape(shape->GetData(), shape->Size(), dims);
    return Reshape(x, dims, executor);
}

// Axes that are `added` count among those of the result.
static bool MarkAxesOf(const char* function, Tensor x, Ints axes, bool added, uint64_t& marks)
{
    return Attempt(function, [&] {
        OPSIM_EXPECT(axes != nullptr, "was given a null list of axes");
        marks =
            MarkAxes(Dims(axes->GetData(), axes->GetData() + axes->Size()), RankOf(ViewOf(x)) + added * axes->Size());
    });
}

// A named axis whose length is not 1 stays, as in PyTorch. No axes mean all of them.
Tensor SqueezeNd(Tensor x, Ints dim, Executor executor)
{
    uint64_t marks = 0;
    CHECK_RET(MarkAxesOf("SqueezeNd", x, dim, false, marks), nullptr);
    const op::Shape& shape = x->GetViewShape();
    op::Shape result;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape[axis] != 1 || (marks != 0 && !(marks >> axis & 1))) {
            result.AppendDim(shape[axis]);
        }
    }
    return Reshape(x, result, executor);
}

Tensor SqueezeNd(Tensor x, int64_t dim, Executor executor)
{
    return SqueezeNd(x, executor->AllocIntArray(&dim, 1), executor);
}

// The axes are those of the result.
Tensor UnsqueezeNd(Tensor x, Ints dim, Executor executor)
{
    uint64_t marks = 0;
    CHECK_RET(MarkAxesOf("UnsqueezeNd", x, dim, true, marks), nullptr);
    op::Shape result;
    for (size_t axis = 0, kept = 0; axis < x->GetViewShape().GetDimNum() + dim->Size(); ++axis) {
        result.AppendDim(marks >> axis & 1 ? 1 : x->GetViewShape()[kept++]);
    }
    return Reshape(x, result, executor);
}

Tensor UnsqueezeNd(Tensor x, int64_t dim, Executor executor)
{
    return UnsqueezeNd(x, executor->AllocIntArray(&dim, 1), executor);
}

Tensor ReFormat(Tensor x, const op::Format& format, Executor executor)
{
    CHECK_RET(Attempt("ReFormat", [x] { ViewOf(x); }), nullptr);
    aclTensor* result = executor ? executor->CreateView(x, x->GetViewShape(), x->GetStorageShape(), x->GetViewStrides(),
                                                        x->GetViewOffset())
                                 : const_cast<aclTensor*>(x);
    result->SetViewFormat(format);
    result->SetOriginalFormat(format);
    result->SetStorageFormat(format);
    return result;
}

}  // namespace l0op
