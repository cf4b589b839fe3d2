// What lies behind the handles ge::Operator and ge::Graph.
#pragma once

#include <optional>

#include "graph/graph.h"
#include "host/failure.h"

namespace opsim {

// One tensor that goes into or comes out of a node.
struct Port {
    std::optional<ge::TensorDesc> desc;
    std::shared_ptr<GraphNode> source;  // of an input
    std::string sourceOutput;
};

struct PortGroup {
    std::string name;
    ops::Option presence;
    std::vector<Port> ports;  // one, unless the parameter is dynamic

    std::string PortName(size_t at) const { return presence == ops::DYNAMIC ? name + std::to_string(at) : name; }
};

using PortGroups = std::vector<PortGroup>;

struct GraphNode {
    ~GraphNode();

    // "node floor1 (Floor)"
    std::string Title() const { return "node " + name + " (" + type + ")"; }
    bool IsData() const { return type == "Data"; }
    bool IsConst() const { return type == "Const" || type == "Constant"; }
    // The value of a Const; otherwise null.
    const ge::Tensor* Value() const;
    // What a Data node has been told of its tensor, if anything.
    const std::optional<ge::TensorDesc>& DataDesc() const;
    std::vector<std::shared_ptr<GraphNode>> Sources() const;

    std::string name;
    std::string type;
    PortGroups inputs;
    PortGroups outputs;
    std::vector<std::string> declaredAttrs;
    std::map<std::string, GraphAttr> attrs;
    std::vector<std::shared_ptr<GraphNode>> controlSources;
    std::vector<std::weak_ptr<GraphNode>> consumers;
    std::string mistake;  // the first that was made while the node was put together
};

std::vector<std::string> PortNames(const PortGroups& groups);

// An index that is out of range gives a name that no port has.
std::string NameAt(const PortGroups& groups, size_t index);

// Null if there is none of that name.
Port* FindPort(PortGroups& groups, const std::string& name);

struct GraphEnds {
    struct Output {
        ge::Operator op;
        std::string name;
    };

    std::string name;
    std::vector<ge::Operator> added;
    std::vector<ge::Operator> inputs;
    std::vector<ge::Operator> targets;
    std::vector<ge::Operator> required;  // the nodes of SetOutputs
    std::vector<Output> outputs;
    std::string mistake;
};

// All that the graph names, and all that those depend on; for a graph without outputs, all that depends on them too.
std::vector<std::shared_ptr<GraphNode>> NodesOf(const GraphEnds& graph);

#define OPSIM_FAIL_AT(node, condition, ...) \
    OPSIM_FAIL_IF(condition, kInvalidParameter, "%s: %s", (node).Title().c_str(), opsim::Format(__VA_ARGS__).c_str())

}  // namespace opsim
