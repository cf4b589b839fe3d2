// Questions about an operator, and the inference of its outputs' shapes and dtypes.
#include "host/call.h"

namespace opsim {
namespace {

template <typename Question>
bool Quietly(const std::string& type, Question question)
try {
    return question(FindOperator(type));
} catch (const Failure&) {
    return false;
}

// The caller need not have made the required outputs.
const PackagedOperator& PrepareInference(Node& node)
{
    const PackagedOperator& op = FindInference(node.type);
    const std::vector<ParamSpec>& outputs = op.signature.outputs;
    node.outputs.resize(std::max(node.outputs.size(), outputs.size()));
    for (size_t index = 0; index < outputs.size(); ++index) {
        if (outputs[index].presence == ops::REQUIRED && node.outputs[index].empty()) {
            node.outputs[index].emplace_back();
        }
    }
    CheckCounts(op.signature.inputs, node.inputs, "input");
    CheckCounts(outputs, node.outputs, "output");
    return op;
}

template <typename Update>
void ForEachOutput(Node& node, Update update)
{
    size_t flat = 0;
    for (size_t index = 0; index < node.outputs.size(); ++index) {
        for (size_t position = 0; position < node.outputs[index].size(); ++position) {
            update(node.outputs[index][position], index, position, flat++);
        }
    }
}

void FollowShapes(const Signature& signature, Node& node)
{
    OPSIM_FAIL_IF(!ShapesFollowInputs(signature), kInferShapeError,
                  "it registers no infershape function, and its outputs do not Follow inputs");
    ForEachOutput(node, [&](NodeTensor& output, size_t index, size_t position, size_t) {
        const ParamSpec& param = signature.outputs[index];
        const std::vector<NodeTensor>& followed = TensorsOf(node.inputs, FollowedShape(signature, param));
        OPSIM_FAIL_IF(position >= followed.size(), kInferShapeError, "%s follows %s, which has no such tensor",
                      TensorName(param, position).c_str(), param.follows.c_str());
        output.shape = followed[position].shape;
    });
}

// The rows that fit the inputs decide. Where they disagree, the dtype that the output already has does.
void DataTypesFromRows(const PackagedOperator& op, Node& node)
{
    Node open = node;
    ForEachOutput(open, [](NodeTensor& output, size_t, size_t, size_t) { output.dtype = ge::DT_UNDEFINED; });
    ChooseRow(op, open);
    std::vector<size_t> rows = MatchingRows(op, node);
    rows = rows.empty() ? MatchingRows(op, open) : rows;
    ForEachOutput(node, [&](NodeTensor& output, size_t index, size_t, size_t) {
        const ParamSpec& param = op.signature.outputs[index];
        output.dtype = param.dtypes.values[rows.front()];
        for (size_t row : rows) {
            OPSIM_FAIL_IF(
                param.dtypes.values[row] != output.dtype, kInferShapeError,
                "the inputs do not decide the dtype of %s; register InferDataType, or set the output's description",
                param.name.c_str());
        }
    });
}

}  // namespace

bool HasOperator(const std::string& type)
{
    return Quietly(type, [](const PackagedOperator&) { return true; });
}

bool HasInferShape(const std::string& type)
{
    return Quietly(
        type, [](const PackagedOperator& op) { return op.functions.inferShape || ShapesFollowInputs(op.signature); });
}

bool HasInferDataType(const std::string& type)
{
    return Quietly(type, [](const PackagedOperator& op) { return op.functions.inferDataType != nullptr; });
}

bool ReadsValues(const std::string& type, size_t input)
{
    return Quietly(type, [&](const PackagedOperator& op) { return op.ReadsValues(input, true); });
}

bool HasKernelFor(const Node& node)
{
    return Quietly(node.type, [&](const PackagedOperator& op) {
        CheckCounts(op.signature.inputs, node.inputs, "input");
        CheckCounts(op.signature.outputs, node.outputs, "output");
        return !MatchingRows(op, node).empty();
    });
}

NodeStatus InferShape(Node& node)
{
    return Reporting(node, [&] {
        const PackagedOperator& op = PrepareInference(node);
        if (!op.functions.inferShape) {
            return FollowShapes(op.signature, node);
        }
        const Call call(op, node);
        gert::InferShapeContext context(call.Info());
        call.Run(op.functions.inferShape, context, "infershape", kInferShapeError);
        ForEachOutput(node, [&](NodeTensor& output, size_t index, size_t, size_t flat) {
            const gert::Shape& shape = *context.GetOutputShape(flat);
            OPSIM_FAIL_IF(shape.GetDimNum() > gert::Shape::kMaxDimNum, kInferShapeError,
                          "infershape gave %s %zu dimensions", op.signature.outputs[index].name.c_str(),
                          shape.GetDimNum());
            output.shape.assign(&shape[0], &shape[0] + shape.GetDimNum());
        });
    });
}

NodeStatus InferDataType(Node& node)
{
    return Reporting(node, [&] {
        const PackagedOperator& op = PrepareInference(node);
        if (!op.functions.inferDataType) {
            return DataTypesFromRows(op, node);
        }
        const Call call(op, node);
        gert::InferDataTypeContext context(call.Info());
        call.Run(op.functions.inferDataType, context, "dtype inference", kInferShapeError);
        ForEachOutput(node, [&](NodeTensor& output, size_t, size_t, size_t flat) {
            output.dtype = context.GetOutputDataType(flat);
        });
    });
}

}  // namespace opsim
