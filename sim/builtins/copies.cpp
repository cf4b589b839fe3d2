// What nearly every wrapper calls: Contiguous, ViewCopy and Cast, and the copies to the device.
#include "builtins/table.h"

namespace opsim::builtins {
namespace {

// The operator ViewCopy takes whole storages, and the two views as index tensors. Whether a package has it.
bool AddPackagedViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor, aclnnStatus& status)
{
    const op::Strides& strides = y->GetViewStrides();
    if (op::IsContiguous(y) || *std::min_element(strides.begin(), strides.end()) < 0) {
        return false;
    }
    const aclTensor* source = executor->CreateView(x, y->GetViewShape(), x->GetViewOffset());
    const aclTensor* storage = executor->CreateView(y, y->GetStorageShape(), y->StorageStart());
    const aclTensor* size = IndexTensor(op::ToShapeVector(y->GetViewShape()), executor);
    const ArgumentGroup inputs =
        OP_INPUT(storage, size, IndexTensor(strides, executor),
                 IndexTensor(Dims{y->GetViewOffset() - y->StorageStart()}, executor), source, size,
                 IndexTensor(source->GetViewStrides(), executor), IndexTensor(Dims{0}, executor));
    if (!opdev::HasKernel("ViewCopy", {inputs, OP_OUTPUT(storage)})) {
        return false;
    }
    status = opdev::AddPackagedKernel("ViewCopy", executor, {inputs, OP_OUTPUT(storage)});
    return true;
}

aclnnStatus AddViewCopy(const aclTensor* x, const aclTensor* y, aclOpExecutor* executor)
{
    View source = ViewOf(x);
    View destination = ViewOf(y);
    for (int64_t axis = 0; axis < RankOf(destination); ++axis) {
        OPSIM_EXPECT(destination.strides[axis] != 0 || destination.shape[axis] == 1 || destination.IsEmpty(),
                     "cannot write a view whose elements overlap: shape %s, strides %s", OPSIM_TEXT(destination.shape),
                     OPSIM_TEXT(destination.strides));
    }
    OPSIM_EXPECT(source.dtype == destination.dtype && Product(DimsOf(source)) == Product(DimsOf(destination)),
                 "cannot copy %s %s to %s %s", OPSIM_DTYPE_TEXT(x), OPSIM_TEXT(source.shape), OPSIM_DTYPE_TEXT(y),
                 OPSIM_TEXT(destination.shape));
    x = l0op::Contiguous(x, executor);
    aclnnStatus status = x ? ACLNN_SUCCESS : ACLNN_ERR_PARAM_INVALID;
    if (x && !AddPackagedViewCopy(x, y, executor, status)) {
        Steps{"ViewCopy", executor}.Copy(ViewOf(x).Reshaped(destination.shape), destination);
    }
    return status;
}

OPSIM_BUILT_IN(Cast)
{
    const View& x = call.Input(0);
    return {
        {{x.dtype, DimsOf(x)}}, [x](const Steps& steps, const Views& outputs) { steps.Convert(x, outputs[0]); }, true};
}

}  // namespace
}  // namespace opsim::builtins

namespace l0op {

Tensor Contiguous(Tensor x, Executor executor)
{
    Tensor dense = nullptr;
    Attempt("Contiguous", [&] {
        const View view = ViewOf(x);
        if (op::IsPrivateFormat(x->GetStorageFormat())) {
            dense = x;
        } else if (view.IsContiguous()) {
            dense = executor->CreateView(x, view.shape, x->GetViewOffset());
        } else {
            Tensor copy = executor->AllocTensor(view.shape, view.dtype, x->GetStorageFormat());
            Steps{"Contiguous", executor}.Copy(view, View(*copy));
            dense = copy;
        }
    });
    return dense;
}

Tensor ViewCopy(Tensor x, Tensor y, Executor executor)
{
    aclnnStatus status = ACLNN_ERR_PARAM_INVALID;
    Attempt("ViewCopy", [&] { status = AddViewCopy(x, y, executor); });
    OP_CHECK(status == ACLNN_SUCCESS, executor->GetPlan().Miss("ViewCopy", status), return nullptr);
    return y;
}

Tensor ViewCopy(Tensor y, const op::Shape& dstSize, const op::Strides& dstStride, int64_t dstOffset, Tensor x,
                const op::Shape& srcSize, const op::Strides& srcStride, int64_t srcOffset, Executor executor)
{
    CHECK_RET(Attempt("ViewCopy", [&] { ViewOf(x), ViewOf(y); }), nullptr);
    const auto within = [executor](Tensor whole, const op::Shape& shape, const op::Strides& strides, int64_t offset) {
        return executor->CreateView(whole, shape, whole->GetStorageShape(), strides, whole->StorageStart() + offset);
    };
    return ViewCopy(within(x, srcSize, srcStride, srcOffset), within(y, dstSize, dstStride, dstOffset), executor)
               ? y
               : nullptr;
}

Tensor ViewCopy(Tensor y, Tensor dstSize, Tensor dstStride, Tensor dstOffset, Tensor x, Tensor srcSize,
                Tensor srcStride, Tensor srcOffset, Executor executor)
{
    Tensor result = nullptr;
    Attempt("ViewCopy", [&] {
        Call call;
        for (Tensor input : {dstSize, dstStride, dstOffset, srcSize, srcStride, srcOffset}) {
            call.inputs.push_back(ViewOf(input));
        }
        const View to = Restrided(ViewOf(y), call.Indices(0), call.Indices(1));
        const View from = Restrided(ViewOf(x), call.Indices(3), call.Indices(4));
        result = ViewCopy(y, to.shape, to.strides, call.Index(2), x, from.shape, from.strides, call.Index(5), executor);
    });
    return result;
}

Tensor Cast(Tensor x, op::DataType dtype, Executor executor)
{
    if (x && x->GetDataType() == dtype) {
        return Attempt("Cast", [x] { ViewOf(x); }) ? x : nullptr;
    }
    OPSIM_REQUIRE(dtype != ge::DT_UNDEFINED, return nullptr, "Cast was given no dtype to convert to");
    return Apply("Cast", executor, OP_INPUT(x), OP_ATTR(dtype), dtype);
}

Tensor CastOnlyForConvBackward(Tensor x, op::DataType dtype, Executor executor) { return Cast(x, dtype, executor); }

}  // namespace l0op

namespace op {

const aclTensor* CopyToNpu(const aclTensor* src, aclOpExecutor* executor)
{
    CHECK_RET(!IsNullptr(src, "the tensor given to CopyToNpu"), nullptr);
    const aclTensor* copy = executor->AllocTensor(src->GetViewShape(), src->GetDataType(), src->GetStorageFormat());
    return CopyNpuToNpu(src, copy, executor) == ACLNN_SUCCESS ? copy : nullptr;
}

const aclTensor* CopyToNpuSync(const aclTensor* src, aclOpExecutor* executor)
{
    OPSIM_REQUIRE(src && src->GetStorage()->IsOnHost() && IsContiguous(src) && Validate(src), return nullptr,
                  "CopyToNpuSync needs a contiguous host tensor, as from ConvertToTensor");
    const size_t bytes = CalcShapeBytes(src->Numel(), src->GetDataType(), true);
    void* memory = nullptr;
    CHECK_RET(aclrtMalloc(&memory, std::max<size_t>(bytes, 1), ACL_MEM_MALLOC_HUGE_FIRST) == ACL_SUCCESS, nullptr);
    std::memcpy(memory, src->GetData(), bytes);
    const aclTensor* copy = executor->AllocTensor(src->GetViewShape(), src->GetDataType(), src->GetStorageFormat());
    copy->SetFromWorkspace(false);
    copy->SetStorageAddr(memory);
    return copy;
}

aclnnStatus CopyNpuToNpu(const aclTensor* src, const aclTensor* dst, aclOpExecutor* executor)
{
    executor->AbandonCache(true);
    return l0op::ViewCopy(src, dst, executor) ? ACLNN_SUCCESS : ACLNN_ERR_INNER;
}

}  // namespace op
