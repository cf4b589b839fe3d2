// A graph that has been checked and put in the order in which it runs.
#pragma once

#include "graph/model.h"
#include "host/node.h"

namespace opsim {

// A value is one tensor that flows through the graph.
using ValueId = size_t;
using ValueLists = std::vector<std::vector<ValueId>>;

struct Step {
    Node call;  // its outputs hold what their descriptions say; its inputs are filled in for each run
    bool shapesDescribed = false;
    ValueLists inputs;
    ValueLists outputs;
    std::map<ValueId, ge::Format> formats;  // in which the node takes those inputs that it describes
};

struct Feed {
    std::string title;
    std::optional<ge::TensorDesc> desc;
    ge::Tensor constant;
    ValueId value;
};

struct Plan {
    std::vector<Feed> inputs;
    std::vector<Feed> constants;
    std::vector<Step> steps;
    std::vector<ValueId> outputs;
    size_t valueCount = 0;
};

// Fails, naming the node, for a cycle, an unconnected input, an unknown operator and the like.
Plan MakePlan(const GraphEnds& graph);

// Without its connections.
Step StepFor(const GraphNode& node);

NodeTensor TensorFor(const ge::TensorDesc& desc);
ge::TensorDesc DescFor(const NodeTensor& tensor);

// Fills in the outputs of `call`. Failures are already recorded when these return false.
bool Infer(const Step& step, Node& call);
// From descriptions alone; what depends on an input without one, or on values, waits for the run.
bool InferAll(const Plan& plan, const std::vector<std::optional<ge::TensorDesc>>& inputs);
bool Execute(const Plan& plan, const std::vector<ge::Tensor>& inputs, std::vector<ge::Tensor>& outputs);

}  // namespace opsim
