// The helpers that move no elements: Reshape, SqueezeNd, UnsqueezeNd and ReFormat.
#include "builtins/steps.h"

using namespace opsim::opdev;

namespace l0op {

const aclTensor* Reshape(const aclTensor* x, const op::Shape& shape, aclOpExecutor* executor)
{
    x = IsUsable("Reshape", x) ? Contiguous(x, executor) : nullptr;
    CHECK_RET(x != nullptr, nullptr);
    op::Shape result = shape;
    int64_t* const end = &result[0] + result.GetDimNum();
    if (int64_t* open = std::find(&result[0], end, -1); open != end) {
        *open = 1;
        *open = result.GetShapeSize() > 0 ? x->Numel() / result.GetShapeSize() : -1;
    }
    OPSIM_REQUIRE(HasNoNegativeDim(result) && result.GetShapeSize() == x->Numel(), return nullptr,
                  "Reshape cannot make %s of %s", OPSIM_TEXT(shape), OPSIM_SHAPE_TEXT(x));
    return executor->CreateView(x, result, x->GetViewOffset());
}

const aclTensor* Reshape(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor)
{
    CHECK_RET(!IsNullptr(shape, "the shape given to Reshape"), nullptr);
    op::Shape dims;
    op::ToShape(shape->GetData(), shape->Size(), dims);
    return Reshape(x, dims, executor);
}

// A named axis whose length is not 1 stays, as in PyTorch. No axes mean all of them.
const aclTensor* SqueezeNd(const aclTensor* x, const aclIntArray* dim, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("SqueezeNd", x) && !IsNullptr(dim, "the list of axes given to SqueezeNd"), nullptr);
    const op::Shape& shape = x->GetViewShape();
    uint64_t marks = 0;
    CHECK_RET(MarkAxes("SqueezeNd", dim, std::max<int64_t>(shape.GetDimNum(), 1), marks), nullptr);
    op::Shape result;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        if (shape[axis] != 1 || (marks != 0 && !(marks >> axis & 1))) {
            result.AppendDim(shape[axis]);
        }
    }
    return Reshape(x, result, executor);
}

const aclTensor* SqueezeNd(const aclTensor* x, int64_t dim, aclOpExecutor* executor)
{
    return SqueezeNd(x, executor->AllocIntArray(&dim, 1), executor);
}

// The axes are those of the result.
const aclTensor* UnsqueezeNd(const aclTensor* x, const aclIntArray* dim, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("UnsqueezeNd", x) && !IsNullptr(dim, "the list of axes given to UnsqueezeNd"), nullptr);
    const size_t rank = x->GetViewShape().GetDimNum() + dim->Size();
    uint64_t marks = 0;
    CHECK_RET(MarkAxes("UnsqueezeNd", dim, rank, marks), nullptr);
    op::Shape result;
    for (size_t axis = 0, kept = 0; axis < rank; ++axis) {
        result.AppendDim(marks >> axis & 1 ? 1 : x->GetViewShape()[kept++]);
    }
    return Reshape(x, result, executor);
}

const aclTensor* UnsqueezeNd(const aclTensor* x, int64_t dim, aclOpExecutor* executor)
{
    return UnsqueezeNd(x, executor->AllocIntArray(&dim, 1), executor);
}

const aclTensor* ReFormat(const aclTensor* x, const op::Format& format, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("ReFormat", x), nullptr);
    aclTensor* result = executor ? executor->CreateView(x, x->GetViewShape(), x->GetStorageShape(), x->GetViewStrides(),
                                                        x->GetViewOffset())
                                 : const_cast<aclTensor*>(x);
    result->SetViewFormat(format);
    result->SetOriginalFormat(format);
    result->SetStorageFormat(format);
    return result;
}

}  // namespace l0op
