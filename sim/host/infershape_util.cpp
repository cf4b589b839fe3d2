// Shape inference that operators share.
#include "op_host/infershape_util.h"

#include "op_host/util/const_util.h"

namespace opsim {

ge::graphStatus ReduceShape(const gert::Shape* input, const std::vector<int64_t>& axes, bool keepDims,
                            gert::Shape* output)
{
    const gert::Shape shape = *input;
    const auto rank = static_cast<int64_t>(shape.GetDimNum());
    *output = shape;
    if (Ops::Base::IsUnknownRank(shape)) {
        return ge::GRAPH_SUCCESS;
    }
    uint32_t reduced = 0;
    for (int64_t axis : axes) {
        OP_CHECK_IF(!Ops::Base::CheckAxisBounds(rank, axis),
                    OP_LOGE("reduce", "the shape %s has no axis %" PRId64, Ops::Base::ToString(shape).c_str(), axis),
                    return ge::GRAPH_FAILED);
        reduced |= 1U << (axis < 0 ? axis + std::max<int64_t>(rank, 1) : axis);
    }
    output->SetScalar();
    for (int64_t axis = 0; axis < rank; ++axis) {
        const bool isReduced = reduced >> axis & 1;
        if (!isReduced || keepDims) {
            output->AppendDim(isReduced ? 1 : shape[axis]);
        }
    }
    return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferReducedShape(gert::InferShapeContext* context, bool noAxesMeansNone)
{
    const gert::Shape* input = context->GetInputShape(0);
    const gert::Tensor* axesTensor = context->GetInputTensor(1);
    const bool* keepDims = context->GetAttrs()->GetBool(0);
    gert::Shape* output = context->GetOutputShape(0);
    OP_CHECK_IF(!input || !axesTensor || !keepDims || !output,
                OP_LOGE(context, "a reduction needs two inputs, an output and the attribute keep_dims"),
                return ge::GRAPH_FAILED);
    gert::Shape given;
    if (axesTensor->GetShapeSize() != 0 && !axesTensor->GetAddr()) {
        const bool rankStays = *keepDims && !Ops::Base::IsUnknownRank(*input);
        rankStays ? Ops::Base::SetUnknownShape(input->GetDimNum(), *output) : Ops::Base::SetUnknownRank(*output);
        return ge::GRAPH_SUCCESS;
    }
    OP_CHECK_IF(!Ops::Base::GetConstIntToShape(context, 1, given),
                OP_LOGE(context, "the axes must be at most %zu integers of 32 or 64 bits", gert::Shape::kMaxDimNum),
                return ge::GRAPH_FAILED);
    std::vector<int64_t> axes(&given[0], &given[0] + given.GetDimNum());
    for (size_t axis = 0; given.IsScalar() && !noAxesMeansNone && axis < input->GetDimNum(); ++axis) {
        axes.push_back(axis);
    }
    return ReduceShape(input, axes, *keepDims, output);
}

}  // namespace opsim

namespace Ops::Base {

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context)
{
    const gert::Shape* input = context->GetInputShape(0);
    OP_CHECK_NULL_WITH_CONTEXT(context, input);
    for (size_t output = 0; output < context->GetComputeNodeOutputNum(); ++output) {
        *context->GetOutputShape(output) = *input;
    }
    return ge::GRAPH_SUCCESS;
}

bool BroadcastShape(const gert::Shape* left, const gert::Shape* right, gert::Shape* output)
{
    return BroadcastShape(std::vector<const gert::Shape*>{left, right}, output);
}

bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output)
{
    if (inputs.empty() || !output || std::count(inputs.begin(), inputs.end(), nullptr) != 0) {
        return false;
    }
    gert::Shape result;
    for (const gert::Shape* input : inputs) {
        if (IsUnknownRank(*input)) {
            SetUnknownRank(*output);
            return true;
        }
        while (result.GetDimNum() < std::min(input->GetDimNum(), gert::Shape::kMaxDimNum)) {
            result.AppendDim(1);
        }
    }
    for (const gert::Shape* input : inputs) {
        for (size_t axis = 0; axis < input->GetDimNum(); ++axis) {
            int64_t& merged = result[result.GetDimNum() - input->GetDimNum() + axis];
            const int64_t dim = (*input)[axis];
            if (merged == 1 || (merged == ge::UNKNOWN_DIM && dim != 1)) {
                merged = dim;
            } else if (dim != merged && dim != 1 && dim != ge::UNKNOWN_DIM) {
                return false;
            }
        }
    }
    *output = result;
    return true;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) { return InferShape4Broadcast(context, 2); }

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount)
{
    std::vector<const gert::Shape*> inputs;
    for (size_t input = 0; input < inputCount; ++input) {
        inputs.push_back(context->GetInputShape(input));
    }
    OP_CHECK_IF(!BroadcastShape(inputs, context->GetOutputShape(0)),
                OP_LOGE(context, "the shapes %s cannot be broadcast together", ToString(inputs).c_str()),
                return ge::GRAPH_FAILED);
    return ge::GRAPH_SUCCESS;
}

}  // namespace Ops::Base
