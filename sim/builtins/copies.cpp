// The helpers that move elements: Contiguous, ViewCopy, Cast, Fill, BroadcastTo, Transpose and Slice.
#include "builtins/steps.h"

using namespace opsim::opdev;

namespace {

const aclTensor* IndexTensor(const op::ShapeVector& values, aclOpExecutor* executor)
{
    return executor->ConvertToTensor(values.data(), values.size(), ge::DT_INT64);
}

bool ReadIndices(const char* helper, const aclTensor* tensor, op::ShapeVector& values)
{
    CHECK_RET(IsUsable(helper, tensor), false);
    OPSIM_REQUIRE(tensor->GetPlacement() == gert::kOnHost, return false,
                  "%s needs its shape, axes or offsets in a host tensor, as from ConvertToTensor", helper);
    values.resize(tensor->Numel());
    OPSIM_REQUIRE(values.size() <= op::MAX_DIM_NUM, return false, "%s was given %zu axes; allowed: at most %lu", helper,
                  values.size(), op::MAX_DIM_NUM);
    return ConvertElements(tensor->GetData(), tensor->GetDataType(), values.data(), ge::DT_INT64, values.size());
}

// Fills y, or a new tensor if y is null, with the packaged operator of that type or, if there is none, from the view.
const aclTensor* Produce(const char* type, const View& source, op::Format format, const aclTensor* y,
                         aclOpExecutor* executor, const ArgumentGroup& inputs)
{
    y = y ? y : executor->AllocTensor(source.shape, source.dtype, format);
    CHECK_RET(IsUsable(type, y), nullptr);
    OPSIM_REQUIRE(y->GetViewShape() == source.shape && y->GetDataType() == source.dtype, return nullptr,
                  "%s gives %s %s, but its output is %s", type, OPSIM_TEXT(source.dtype), OPSIM_TEXT(source.shape),
                  y->ToString().GetString());
    const Packaged packaged = AddPackaged(type, executor, {inputs, OP_OUTPUT(y)});
    return (packaged == Packaged::Absent ? AddCopy(type, source, View(*y), executor) : packaged == Packaged::Added)
               ? y
               : nullptr;
}

bool HasNoRepeatedAxis(const View& view)
{
    for (size_t axis = 0; axis < view.shape.GetDimNum(); ++axis) {
        OPSIM_REQUIRE(view.strides[axis] != 0 || view.shape[axis] == 1 || view.IsEmpty(), return false,
                      "ViewCopy cannot write a view whose elements overlap: shape %s, strides %s",
                      OPSIM_TEXT(view.shape), OPSIM_TEXT(view.strides));
    }
    return true;
}

// The operator ViewCopy takes whole storages, and the two views as index tensors.
Packaged AddPackagedViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor)
{
    const op::Strides& strides = y->GetViewStrides();
    if (op::IsContiguous(y) || *std::min_element(strides.begin(), strides.end()) < 0) {
        return Packaged::Absent;
    }
    const aclTensor* source = executor->CreateView(x, y->GetViewShape(), x->GetViewOffset());
    const aclTensor* storage = executor->CreateView(y, y->GetStorageShape(), y->StorageStart());
    const aclTensor* size = IndexTensor(op::ToShapeVector(y->GetViewShape()), executor);
    return AddPackaged("ViewCopy", executor,
                       {OP_INPUT(storage, size, IndexTensor(strides, executor),
                                 IndexTensor({y->GetViewOffset() - y->StorageStart()}, executor), source, size,
                                 IndexTensor(source->GetViewStrides(), executor), IndexTensor({0}, executor)),
                        OP_OUTPUT(storage)});
}

bool AddViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("ViewCopy", x) && IsUsable("ViewCopy", y) && HasNoRepeatedAxis(View(*y)), false);
    OPSIM_REQUIRE(x->GetDataType() == y->GetDataType() && x->Numel() == y->Numel(), return false,
                  "ViewCopy cannot copy %s %s to %s %s", OPSIM_DTYPE_TEXT(x), OPSIM_SHAPE_TEXT(x), OPSIM_DTYPE_TEXT(y),
                  OPSIM_SHAPE_TEXT(y));
    x = l0op::Contiguous(x, executor);
    CHECK_RET(x != nullptr, false);
    const Packaged packaged = AddPackagedViewCopy(x, y, executor);
    return packaged == Packaged::Absent ? AddCopy("ViewCopy", View(*x).Reshaped(y->GetViewShape()), View(*y), executor)
                                        : packaged == Packaged::Added;
}

const aclTensor* Broadcast(const char* type, const aclTensor* x, const aclTensor* y, const aclTensor* shape,
                           aclOpExecutor* executor)
{
    op::ShapeVector dims;
    CHECK_RET(IsUsable(type, x) && ReadIndices(type, shape, dims), nullptr);
    const op::Shape& own = x->GetViewShape();
    View source(*x);
    op::ToShape(dims, source.shape);
    op::Shape joint;
    OPSIM_REQUIRE(op::BroadcastInferShape(own, source.shape, joint) && joint == source.shape && HasNoNegativeDim(joint),
                  return nullptr, "%s cannot stretch %s to %s", type, OPSIM_TEXT(own), OPSIM_TEXT(dims));
    source.strides.assign(dims.size(), 0);
    for (size_t axis = 0; axis < own.GetDimNum(); ++axis) {
        source.strides[dims.size() - own.GetDimNum() + axis] = own[axis] == 1 ? 0 : x->GetViewStrides()[axis];
    }
    return Produce(type, source, x->GetStorageFormat(), y, executor, OP_INPUT(x, shape));
}

}  // namespace

namespace l0op {

const aclTensor* Contiguous(const aclTensor* x, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("Contiguous", x), nullptr);
    if (op::IsContiguous(x)) {
        return op::IsPrivateFormat(x->GetStorageFormat())
                   ? x
                   : executor->CreateView(x, x->GetViewShape(), x->GetViewOffset());
    }
    const aclTensor* copy = executor->AllocTensor(x->GetViewShape(), x->GetDataType(), x->GetStorageFormat());
    return AddCopy("Contiguous", View(*x), View(*copy), executor) ? copy : nullptr;
}

const aclTensor* ViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor)
{
    OP_CHECK(AddViewCopy(x, y, executor), executor->GetPlan().Miss("ViewCopy", ACLNN_ERR_PARAM_INVALID),
             return nullptr);
    return y;
}

const aclTensor* ViewCopy(const aclTensor* y, const op::Shape& dstSize, const op::Strides& dstStride, int64_t dstOffset,
                          const aclTensor* x, const op::Shape& srcSize, const op::Strides& srcStride, int64_t srcOffset,
                          aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("ViewCopy", x) && IsUsable("ViewCopy", y), nullptr);
    const auto within = [executor](const aclTensor* whole, const op::Shape& shape, const op::Strides& strides,
                                   int64_t offset) {
        return executor->CreateView(whole, shape, whole->GetStorageShape(), strides, whole->StorageStart() + offset);
    };
    return ViewCopy(within(x, srcSize, srcStride, srcOffset), within(y, dstSize, dstStride, dstOffset), executor)
               ? y
               : nullptr;
}

const aclTensor* ViewCopy(const aclTensor* y, const aclTensor* dstSize, const aclTensor* dstStride,
                          const aclTensor* dstOffset, const aclTensor* x, const aclTensor* srcSize,
                          const aclTensor* srcStride, const aclTensor* srcOffset, aclOpExecutor* executor)
{
    const aclTensor* const described[2][3] = {{dstSize, dstStride, dstOffset}, {srcSize, srcStride, srcOffset}};
    op::Shape shapes[2];
    op::Strides strides[2];
    op::ShapeVector offsets[2];
    for (int side : {0, 1}) {
        op::ShapeVector dims;
        CHECK_RET(ReadIndices("ViewCopy", described[side][0], dims) &&
                      ReadIndices("ViewCopy", described[side][1], strides[side]) &&
                      ReadIndices("ViewCopy", described[side][2], offsets[side]),
                  nullptr);
        op::ToShape(dims, shapes[side]);
        OPSIM_REQUIRE(
            HasNoNegativeDim(shapes[side]) && dims.size() == strides[side].size() && offsets[side].size() == 1,
            return nullptr, "ViewCopy was given shape %s, strides %s and offset %s, which describe no view",
            OPSIM_TEXT(dims), OPSIM_TEXT(strides[side]), OPSIM_TEXT(offsets[side]));
    }
    return ViewCopy(y, shapes[0], strides[0], offsets[0][0], x, shapes[1], strides[1], offsets[1][0], executor);
}

const aclTensor* Cast(const aclTensor* self, op::DataType dstDtype, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("Cast", self), nullptr);
    const op::DataType srcDtype = self->GetDataType();
    if (srcDtype == dstDtype) {
        return self;
    }
    self = Contiguous(self, executor);
    CHECK_RET(self != nullptr, nullptr);
    const aclTensor* out = executor->AllocTensor(self->GetViewShape(), dstDtype, self->GetStorageFormat());
    const Packaged packaged = AddPackaged("Cast", executor, {OP_INPUT(self), OP_OUTPUT(out), OP_ATTR(dstDtype)});
    if (packaged != Packaged::Absent) {
        return packaged == Packaged::Added ? out : nullptr;
    }
    // With no elements, this only asks whether the two types convert.
    CHECK_RET(ConvertElements(nullptr, srcDtype, nullptr, dstDtype, 0), nullptr);
    AddWork("Cast", Step::Kind::Helper, {View(*self)}, View(*out), executor,
            [srcDtype, dstDtype, count = self->Numel()](const Addresses& at) {
                ConvertElements(at[0], srcDtype, at[1], dstDtype, count);
            });
    return out;
}

const aclTensor* Fill(const aclTensor* dims, const aclTensor* value, const aclIntArray* outShape,
                      aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("Fill", dims) && IsUsable("Fill", value) && !IsNullptr(outShape, "the shape given to Fill"),
              nullptr);
    View source(*value);
    op::ToShape(outShape->GetData(), outShape->Size(), source.shape);
    source.strides.assign(source.shape.GetDimNum(), 0);
    OPSIM_REQUIRE(value->Numel() == 1 && HasNoNegativeDim(source.shape), return nullptr,
                  "Fill cannot fill the shape %s with a value of shape %s", OPSIM_TEXT(source.shape),
                  OPSIM_SHAPE_TEXT(value));
    return Produce("Fill", source, ge::FORMAT_ND, nullptr, executor, OP_INPUT(dims, value));
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclTensor* y, const aclTensor* shape, aclOpExecutor* executor)
{
    return Broadcast("BroadcastTo", x, y, shape, executor);
}

const aclTensor* BroadcastTo(const aclTensor* x, const aclIntArray* shape, aclOpExecutor* executor)
{
    return BroadcastTo(x, nullptr, executor->ConvertToTensor(shape, ge::DT_INT64), executor);
}

const aclTensor* Expand(const aclTensor* self, const aclIntArray* shape, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("Expand", self) && !IsNullptr(shape, "the shape given to Expand"), nullptr);
    op::ShapeVector dims(shape->GetData(), shape->GetData() + shape->Size());
    const op::Shape& own = self->GetViewShape();
    for (size_t back = 1; back <= std::min(dims.size(), own.GetDimNum()); ++back) {
        int64_t& dim = dims[dims.size() - back];
        dim = dim == -1 ? own[own.GetDimNum() - back] : dim;
    }
    return Broadcast("Expand", self, nullptr, IndexTensor(dims, executor), executor);
}

const aclTensor* Transpose(const aclTensor* x, const aclTensor* y, const aclTensor* perm, aclOpExecutor* executor)
{
    op::ShapeVector axes;
    CHECK_RET(IsUsable("Transpose", x) && ReadIndices("Transpose", perm, axes), nullptr);
    View source(*x);
    const int64_t rank = source.shape.GetDimNum();
    uint32_t taken = 0;
    for (size_t place = 0; place < axes.size() && axes.size() == source.strides.size(); ++place) {
        const int64_t axis = axes[place] < 0 ? axes[place] + rank : axes[place];
        if (axis >= 0 && axis < rank) {
            taken |= 1U << axis;
            source.shape[place] = x->GetViewShape()[axis];
            source.strides[place] = x->GetViewStrides()[axis];
        }
    }
    OPSIM_REQUIRE(axes.size() == source.strides.size() && __builtin_popcount(taken) == rank, return nullptr,
                  "Transpose was given %s, which is no order of %ld axes", OPSIM_TEXT(axes), rank);
    return Produce("Transpose", source, x->GetStorageFormat(), y, executor, OP_INPUT(x, perm));
}

const aclTensor* Transpose(const aclTensor* x, const aclIntArray* perm, aclOpExecutor* executor)
{
    return Transpose(x, nullptr, executor->ConvertToTensor(perm, ge::DT_INT64), executor);
}

const aclTensor* Slice(const aclTensor* x, const aclTensor* y, const aclTensor* offset, const aclTensor* size,
                       aclOpExecutor* executor)
{
    op::ShapeVector starts;
    op::ShapeVector counts;
    CHECK_RET(IsUsable("Slice", x) && ReadIndices("Slice", offset, starts) && ReadIndices("Slice", size, counts),
              nullptr);
    View source(*x);
    bool fits = starts.size() == source.strides.size() && counts.size() == starts.size();
    for (size_t axis = 0; fits && axis < starts.size(); ++axis) {
        int64_t& dim = source.shape[axis];
        fits = starts[axis] >= 0 && starts[axis] <= dim && counts[axis] >= -1 && counts[axis] <= dim - starts[axis];
        if (fits) {
            dim = counts[axis] == -1 ? dim - starts[axis] : counts[axis];
            source.offset += starts[axis] * source.strides[axis];
        }
    }
    OPSIM_REQUIRE(fits, return nullptr, "Slice cannot take %s at %s from %s", OPSIM_TEXT(counts), OPSIM_TEXT(starts),
                  OPSIM_SHAPE_TEXT(x));
    return Produce("Slice", source, x->GetStorageFormat(), y, executor, OP_INPUT(x, offset, size));
}

const aclTensor* Slice(const aclTensor* x, const aclIntArray* offsets, const aclIntArray* size, aclOpExecutor* executor)
{
    return Slice(x, nullptr, executor->ConvertToTensor(offsets, ge::DT_INT64),
                 executor->ConvertToTensor(size, ge::DT_INT64), executor);
}

}  // namespace l0op

namespace op {

const aclTensor* CopyToNpu(const aclTensor* src, aclOpExecutor* executor)
{
    CHECK_RET(IsUsable("CopyToNpu", src), nullptr);
    const aclTensor* copy = executor->AllocTensor(src->GetViewShape(), src->GetDataType(), src->GetStorageFormat());
    return CopyNpuToNpu(src, copy, executor) == ACLNN_SUCCESS ? copy : nullptr;
}

aclnnStatus CopyNpuToNpu(const aclTensor* src, const aclTensor* dst, aclOpExecutor* executor)
{
    executor->AbandonCache(true);
    return l0op::ViewCopy(src, dst, executor) ? ACLNN_SUCCESS : ACLNN_ERR_INNER;
}

}  // namespace op
