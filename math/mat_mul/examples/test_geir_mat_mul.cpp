// Runs a graph that multiplies a matrix of any shape by its own transpose, and checks the result.
#include <cstdio>
#include <cstdlib>
#include <map>
#include <vector>

#include "array_ops.h"
#include "mat_mul_proto.h"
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

ge::Graph GramGraph()
{
    auto x = ge::op::Data("x").set_attr_index(0);
    const ge::TensorDesc anyMatrix(ge::Shape({ge::UNKNOWN_DIM, ge::UNKNOWN_DIM}), ge::FORMAT_ND, ge::DT_FLOAT);
    x.update_input_desc_x(anyMatrix);
    x.update_output_desc_y(anyMatrix);
    auto gram = ge::op::MatMul("gram").set_input_x1(x).set_input_x2(x).set_attr_transpose_x2(true);

    ge::Graph graph("mat_mul_example");
    graph.SetInputs({x}).SetOutputs(std::vector<ge::Operator>{gram});
    return graph;
}

// Each element of row r is r, so the product of the rows r and s is r * s * columns.
bool RunsCorrectly(ge::Session& session, int64_t rows, int64_t columns)
{
    std::vector<float> values;
    for (int64_t row = 0; row < rows; ++row) {
        values.insert(values.end(), columns, static_cast<float>(row));
    }
    const ge::TensorDesc desc(ge::Shape({rows, columns}), ge::FORMAT_ND, ge::DT_FLOAT);
    const auto* bytes = reinterpret_cast<const uint8_t*>(values.data());
    std::vector<ge::Tensor> outputs;
    Check(session.RunGraph(kGraphId, {ge::Tensor(desc, bytes, values.size() * sizeof(float))}, outputs), "RunGraph");

    bool correct =
        outputs.size() == 1 && outputs[0].GetTensorDesc().GetShape().GetDims() == std::vector<int64_t>{rows, rows};
    for (int64_t index = 0; correct && index < rows * rows; ++index) {
        const int64_t expected = (index / rows) * (index % rows) * columns;
        correct = reinterpret_cast<const float*>(outputs[0].GetData())[index] == static_cast<float>(expected);
    }
    std::printf("MatMul on [%ld, %ld]: %s\n", rows, columns, correct ? "right" : "WRONG");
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
        Check(session.AddGraph(kGraphId, GramGraph()), "AddGraph");
        correct = RunsCorrectly(session, 4, 3) && RunsCorrectly(session, 50, 300);
    }
    Check(ge::GEFinalize(), "GEFinalize");
    return correct ? 0 : 1;
}
