// Runs Floor in a graph, twice with different shapes, and compares its results with std::floor.
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

#include "array_ops.h"
#include "floor_proto.h"
#include "ge_api.h"
#include "graph.h"
#include "tensor.h"

namespace {

constexpr uint32_t kGraphId = 0;

void Check(ge::Status status, const char* step)
{
    if (status != ge::SUCCESS) {
        std::fprintf(stderr, "%s failed: %s\n", step, ge::GEGetErrorMsgV2().GetString());
        std::exit(1);
    }
}

ge::Graph FloorGraph()
{
    auto x = ge::op::Data("x").set_attr_index(0);
    const ge::TensorDesc anyMatrix(ge::Shape({ge::UNKNOWN_DIM, ge::UNKNOWN_DIM}), ge::FORMAT_ND, ge::DT_FLOAT);
    x.update_input_desc_x(anyMatrix);
    x.update_output_desc_y(anyMatrix);
    auto floor = ge::op::Floor("floor").set_input_x(x);

    ge::Graph graph("floor_example");
    graph.SetInputs({x}).SetOutputs(std::vector<ge::Operator>{floor});
    return graph;
}

bool RunsCorrectly(ge::Session& session, int64_t rows, int64_t columns)
{
    std::vector<float> values(rows * columns);
    for (size_t index = 0; index < values.size(); ++index) {
        values[index] = 0.37F * static_cast<float>(index) - 2.5F;
    }
    const size_t bytes = values.size() * sizeof(float);
    const ge::TensorDesc desc(ge::Shape({rows, columns}), ge::FORMAT_ND, ge::DT_FLOAT);
    const std::vector<ge::Tensor> inputs = {ge::Tensor(desc, reinterpret_cast<const uint8_t*>(values.data()), bytes)};
    std::vector<ge::Tensor> outputs;
    Check(session.RunGraph(kGraphId, inputs, outputs), "RunGraph");

    bool correct = outputs.size() == 1 && outputs[0].GetSize() >= bytes &&
                   outputs[0].GetTensorDesc().GetShape().GetDims() == desc.GetShape().GetDims();
    for (size_t index = 0; correct && index < values.size(); ++index) {
        correct = reinterpret_cast<const float*>(outputs[0].GetData())[index] == std::floor(values[index]);
    }
    std::printf("Floor on [%ld, %ld]: %s\n", rows, columns, correct ? "equals std::floor" : "WRONG");
    return correct;
}

}  // namespace

int main()
{
    using Options = std::map<ge::AscendString, ge::AscendString>;
    Check(ge::GEInitialize(Options{{"ge.exec.deviceId", "0"}, {"ge.graphRunMode", "1"}}), "GEInitialize");
    bool correct = false;
    {
        ge::Session session(Options{});
        Check(session.AddGraph(kGraphId, FloorGraph()), "AddGraph");
        correct = RunsCorrectly(session, 4, 2) && RunsCorrectly(session, 301, 1000);
    }
    Check(ge::GEFinalize(), "GEFinalize");
    return correct ? 0 : 1;
}
