// A graph: its inputs, its outputs and what lies between them.
#pragma once

#include "graph/operator.h"

namespace opsim {
struct GraphEnds;
}

namespace ge {

// A handle: copies are the same graph.
class Graph {
public:
    Graph() : Graph("") {}
    explicit Graph(const Operator::Name& name);

    graphStatus AddOp(const Operator& op);
    // The Data nodes take the inputs of a run by their index attributes or, unless those are 0 to n - 1, in this order.
    Graph& SetInputs(const std::vector<Operator>& inputs);
    // All outputs of each node, or the listed ones; an empty list or name means all.
    Graph& SetOutputs(const std::vector<Operator>& outputs);
    Graph& SetOutputs(const std::vector<std::pair<Operator, std::vector<size_t>>>& outputs);
    Graph& SetOutputs(const std::vector<std::pair<Operator, AscendString>>& outputs);
    // Nodes that must run although no output needs them.
    Graph& SetTargets(const std::vector<Operator>& targets);

    bool IsValid() const;
    std::string GetName() const;
    graphStatus GetName(AscendString& name) const;
    graphStatus FindOpByName(const Operator::Name& name, Operator& op) const;
    graphStatus FindOpByType(const Operator::Name& type, std::vector<Operator>& ops) const;
    graphStatus GetAllOpName(std::vector<AscendString>& names) const;

    const opsim::GraphEnds& SimulatedEnds() const { return *ends_; }

private:
    std::shared_ptr<opsim::GraphEnds> ends_;
};

// Writes the nodes and their connections to <file>.txt, in a text form of the simulator's own.
graphStatus aclgrphDumpGraph(const Graph& graph, const char_t* file, size_t length);

}  // namespace ge
