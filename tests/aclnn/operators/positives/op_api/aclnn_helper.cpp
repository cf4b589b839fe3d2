// Hand-written op_api through which tests reach each built-in helper, and the utilities of opdev.
#include <list>
#include <sstream>

#include "../../upper_bound/op_api/upper_bound.h"
#include "aclnn_kernels/cast.h"
#include "aclnn_kernels/transdata.h"
#include "aclnn_util.h"
#include "level0/abs.h"
#include "level0/arange.h"
#include "level0/argmax_v2.h"
#include "level0/argmax_with_value.h"
#include "level0/axpy.h"
#include "level0/concat.h"
#include "level0/cumsum.h"
#include "level0/div.h"
#include "level0/floor.h"
#include "level0/gather_v2.h"
#include "level0/logical_and.h"
#include "level0/logical_or.h"
#include "level0/mul.h"
#include "level0/muls.h"
#include "level0/ones_like.h"
#include "level0/padv3.h"
#include "level0/realdiv.h"
#include "level0/reduce_any.h"
#include "level0/reduce_max.h"
#include "level0/reduce_mean.h"
#include "level0/reduce_min.h"
#include "level0/reduce_sum_op.h"
#include "level0/scatter_update.h"
#include "level0/select.h"
#include "level0/shape_op.h"
#include "level0/split_v.h"
#include "level0/sub.h"
#include "level0/tanh_grad.h"
#include "level0/topk.h"
#include "level0/zero_op.h"
#include "math/add/op_api/add.h"
#include "op_api/data_type_utils.h"
#include "op_api/level2_base_caculation.h"
#include "opdev/aicpu/aicpu_task.h"

using namespace op;
using namespace l0op;

namespace {

Shape ShapeOf(const aclIntArray* dims)
{
    Shape shape;
    ToShape(dims->GetData(), dims->Size(), shape);
    return shape;
}

// Takes x, which has the first of the formats, through the others, and gives the storage of the last.
const aclTensor* Through(const aclTensor* x, const aclIntArray* formats, bool special, aclOpExecutor* executor)
{
    x = ReFormat(x, static_cast<Format>((*formats)[0]), executor);
    for (size_t index = 1; x && index < formats->Size(); ++index) {
        x = (special ? TransDataSpecial : TransData)(x, static_cast<Format>((*formats)[index]), 1, executor);
        x = x && IsPrivateFormat(x->GetStorageFormat()) ? Abs(x, executor) : x;
    }
    return x ? ReFormat(executor->CreateView(x, x->GetStorageShape(), 0), Format::FORMAT_ND, executor) : x;
}

const aclTensor* Apply(const string& name, const aclTensor* x, const aclTensor* y, const aclIntArray* a,
                       const aclIntArray* b, const aclTensor* out, aclOpExecutor* executor)
{
#define HELPER(Name, ...)                   \
    if (name == #Name) {                    \
        return Name(__VA_ARGS__, executor); \
    }
    HELPER(Contiguous, x)
    HELPER(Cast, x, out->GetDataType())
    HELPER(Reshape, x, a)
    HELPER(SqueezeNd, x, a)
    HELPER(UnsqueezeNd, x, a)
    HELPER(BroadcastTo, x, a)
    HELPER(Expand, x, a)
    HELPER(Transpose, x, a)
    HELPER(Slice, x, a, b)
    HELPER(Fill, executor->ConvertToTensor(a, DataType::DT_INT64), x, a)
    HELPER(ReFormat, x, Format::FORMAT_ND)
    HELPER(Add, x, y)
    HELPER(Sub, x, y)
    HELPER(Mul, x, y)
    HELPER(RealDiv, x, y)
    HELPER(LogicalAnd, x, y)
    HELPER(LogicalOr, x, y)
    HELPER(ReduceAny, x, a, b != nullptr)
    HELPER(ReduceSumOp, x, a, b != nullptr)
    HELPER(ReduceMin, x, a, b != nullptr)
    HELPER(ReduceMax, x, a, b != nullptr, false)
    HELPER(ZerosLike, x)
    HELPER(OnesLike, x)
    HELPER(Abs, x)
    HELPER(Floor, x)
    HELPER(Square, x)
    HELPER(Div, x, y)
    HELPER(Muls, x, 2.5F)
    HELPER(Axpy, x, y, 2.5F)
    HELPER(AddInplace, x, y)
    HELPER(TanhGrad, x, y)
    HELPER(SelectV2, y, x, ZerosLike(x, executor))
    HELPER(ReduceMean, x, a, b != nullptr)
    HELPER(Cumsum, x, executor->ConvertToTensor(a, DataType::DT_INT32))
    HELPER(ArgMaxV2, x, (*a)[0], b != nullptr, DataType::DT_INT64)
    HELPER(ConcatD, executor->AllocTensorList(array{x, y}.data(), 2), (*a)[0], out->GetDataType())
    HELPER(GatherV2, x, (*a)[0], y)
    HELPER(PadV3, x, executor->ConvertToTensor(a, DataType::DT_INT32), y, b ? "circular" : "constant", true)
    HELPER(Arange, executor->AllocScalar((*a)[0]), executor->AllocScalar((*a)[1]), executor->AllocScalar((*a)[2]), out,
           false)
    HELPER(Shape_op, x)
    HELPER(Through, x, a, b != nullptr)
    if (name == "SplitV") {
        return (*SplitV(x, a, (*b)[0], executor))[(*b)[1]];
    }
    if (name == "Topk") {
        return get<1>(Topk(x, (*a)[0], (*a)[1], true, true, out->GetDataType(), executor));
    }
    if (name == "ArgMaxWithValue") {
        return get<0>(ArgMaxWithValue(x, (*a)[0], b != nullptr, out->GetDataType(), executor));
    }
    HELPER(CopyToNpuSync, executor->ConvertToTensor(a, out->GetDataType()))
    HELPER(CopyToNpu, executor->ConvertToTensor(a, out->GetDataType()))
    return ViewCopy(out, ShapeOf(a), out->GetViewStrides(), 0, x, ShapeOf(a), ToShapeVector(ShapeOf(b)), 1, executor);
}

const char* launchedType;
const char* ChosenOpTypeId() { return launchedType; }

// Each word is a letter and a value. Inputs: t, the next of the tensors, and h1,2 on the host. w makes the next tensor
// the workspace. Attributes: i3, f0.5, sedge and l1,2. A word nNAME names one, which sends the launch to the AI CPU.
// With the word ?, the outputs are made anew, in the shapes that INFER_SHAPE gives.
aclnnStatus Launch(const char* words, const aclTensorList& tensors, aclTensorList* outputs, aclOpExecutor* executor)
{
    auto inputs = OP_INPUT(), attributes = OP_ATTR(), workspace = OP_WORKSPACE();
    FVector<string> names;
    list<string> texts;
    bool infers = false;
    istringstream stream(words);
    size_t next = 0;
    for (string word; stream >> word;) {
        const string& value = texts.emplace_back(word.substr(1));
        istringstream parts(word[0] == 'h' || word[0] == 'l' ? value : "");
        vector<int64_t> numbers;
        for (string part; getline(parts, part, ',');) {
            numbers.push_back(stoll(part));
        }
        const aclIntArray* ints = executor->AllocIntArray(numbers.data(), numbers.size());
        infers = infers || word == "?";
        switch (word[0]) {
            case 't': inputs.arguments.push_back(tensors[next++]); break;
            case 'w': workspace.arguments.push_back(tensors[next++]); break;
            case 'h': inputs.arguments.push_back(executor->ConvertToTensor(ints, DataType::DT_INT64)); break;
            case 'i': attributes.arguments.push_back(stoll(value)); break;
            case 'f': attributes.arguments.push_back(stod(value)); break;
            case 's': attributes.arguments.push_back(value); break;
            case 'l': attributes.arguments.push_back(ints); break;
            case 'n': names.push_back(value); break;
        }
    }
    auto results = OP_OUTPUT();
    vector<const aclTensor*> made;
    for (size_t index = 0; index < outputs->Size(); ++index) {
        const aclTensor* out = (*outputs)[index];
        made.push_back(infers ? executor->AllocTensor(out->GetDataType(), Format::FORMAT_ND, Format::FORMAT_ND) : out);
        results.arguments.push_back(made.back());
    }
    CHECK_RET(!infers || INFER_SHAPE(Chosen, inputs, results, attributes) == ACLNN_SUCCESS,
              ACLNN_ERR_INNER_INFERSHAPE_ERROR);
    static internal::AicpuTaskSpace space("Chosen");
    const aclnnStatus status = names.empty()
                                   ? ADD_TO_LAUNCHER_LIST_AICORE(Chosen, inputs, results, attributes, workspace)
                                   : ADD_TO_LAUNCHER_LIST_AICPU(Chosen, names, inputs, results, attributes);
    for (size_t index = 0; infers && status == ACLNN_SUCCESS && index < made.size(); ++index) {
        OP_CHECK_SHAPE_NOT_EQUAL(made[index], (*outputs)[index], return ACLNN_ERR_PARAM_INVALID);
        ViewCopy(made[index], (*outputs)[index], executor);
    }
    return status;
}

}  // namespace

extern "C" {

ACLNN_API aclnnStatus aclnnHelperGetWorkspaceSize(const char* name, const aclTensor* x, const aclTensor* y,
                                                  const aclIntArray* a, const aclIntArray* b, aclTensor* out,
                                                  uint64_t* workspaceSize, aclOpExecutor** executor)
{
    L2_DFX_PHASE_1(aclnnHelper, DFX_IN(name, x, y, a, b), DFX_OUT(out));
    CHECK_NOT_NULL(x, out);
    auto uniqueExecutor = CREATE_EXECUTOR();
    const aclTensor* result = Apply(name, x, y, a, b, out, uniqueExecutor.get());
    CHECK_RET(result != nullptr, ACLNN_ERR_INNER_NULLPTR);
    OP_CHECK_SHAPE_NOT_EQUAL(result, out, return ACLNN_ERR_PARAM_INVALID);
    CHECK_RET(ViewCopy(result, out, uniqueExecutor.get()) != nullptr, ACLNN_ERR_INNER_NULLPTR);
    *workspaceSize = uniqueExecutor->GetWorkspaceSize();
    uniqueExecutor.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

ACLNN_API aclnnStatus aclnnHelper(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)
{
    L2_DFX_PHASE_2(aclnnHelper);
    return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

// As the L0 function of a sibling launches its operator.
ACLNN_API aclnnStatus aclnnLaunchGetWorkspaceSize(const char* type, const char* words, const aclTensorList* tensors,
                                                  aclTensorList* outputs, uint64_t* workspaceSize,
                                                  aclOpExecutor** executor)
{
    auto uniqueExecutor = CREATE_EXECUTOR();
    launchedType = type;
    const aclnnStatus status = Launch(words, *tensors, outputs, uniqueExecutor.get());
    CHECK_RET(status == ACLNN_SUCCESS, status);
    *workspaceSize = uniqueExecutor->GetWorkspaceSize();
    uniqueExecutor.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

ACLNN_API aclnnStatus aclnnLaunch(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream)
{
    return CommonOpExecutorRun(workspace, workspaceSize, executor, stream);
}

ACLNN_API DataType aclnnPromote(const aclTensor* first, const aclTensor* second)
{
    return BinaryOpTypePromote(first, second);
}

// A bit each for int8, uint8, int64, uint64, float16 and float32.
ACLNN_API int aclnnOverflows(const aclScalar* scalar)
{
    return scalar->CheckOverflows<int8_t>() | scalar->CheckOverflows<uint8_t>() << 1 |
           scalar->CheckOverflows<int64_t>() << 2 | scalar->CheckOverflows<uint64_t>() << 3 |
           scalar->CheckOverflows<fp16_t>() << 4 | scalar->CheckOverflows<float>() << 5;
}
}
