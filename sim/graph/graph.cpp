// The ends of a graph, and the nodes between them.
#include <cerrno>
#include <cstring>
#include <set>

#include "graph/model.h"
#include "opsim/recent_error.h"

namespace opsim {
namespace {

std::string Listing(const GraphEnds& graph)
{
    std::string text = "graph " + JsonString(graph.name) + "\n";
    for (const auto& node : NodesOf(graph)) {
        text += "node " + JsonString(node->name) + " " + JsonString(node->type) + "\n";
        for (const PortGroup& group : node->inputs) {
            for (size_t at = 0; at < group.ports.size(); ++at) {
                if (const Port& port = group.ports[at]; port.source) {
                    text += "  " + group.PortName(at) + " <- " + JsonString(port.source->name) + " " +
                            JsonString(port.sourceOutput) + "\n";
                }
            }
        }
        for (const auto& source : node->controlSources) {
            text += "  after " + JsonString(source->name) + "\n";
        }
    }
    for (const GraphEnds::Output& output : graph.outputs) {
        text += "output " + JsonString(output.op.GetName()) + " " + JsonString(output.name) + "\n";
    }
    return text;
}

// Leaves out those that are empty, which is a mistake.
std::vector<ge::Operator> Checked(GraphEnds& graph, const std::vector<ge::Operator>& ops, const char* role)
{
    std::vector<ge::Operator> present;
    for (const ge::Operator& op : ops) {
        if (op.IsEmpty()) {
            graph.mistake = Format("one of its %s is an empty Operator", role);
        } else {
            present.push_back(op);
        }
    }
    return present;
}

void AddOutputs(GraphEnds& graph, const ge::Operator& op, const std::vector<std::string>& chosen)
{
    if (!Checked(graph, {op}, "outputs").empty()) {
        const std::vector<std::string> names = chosen.empty() ? PortNames(op.SimulatedNode()->outputs) : chosen;
        for (const std::string& name : names) {
            graph.outputs.push_back({op, name});
        }
        // A node without outputs still has to run.
        graph.required.push_back(op);
    }
}

void ClearOutputs(GraphEnds& graph)
{
    graph.outputs.clear();
    graph.required.clear();
}

}  // namespace

std::vector<std::shared_ptr<GraphNode>> NodesOf(const GraphEnds& graph)
{
    std::vector<std::shared_ptr<GraphNode>> nodes;
    std::set<const GraphNode*> seen;
    const auto add = [&](const std::shared_ptr<GraphNode>& node) {
        if (node && seen.insert(node.get()).second) {
            nodes.push_back(node);
        }
    };
    for (const auto* ops : {&graph.inputs, &graph.added, &graph.required, &graph.targets}) {
        for (const ge::Operator& op : *ops) {
            add(op.SimulatedNode());
        }
    }
    const bool openEnded = graph.required.empty() && graph.targets.empty();
    for (size_t index = 0; index < nodes.size(); ++index) {
        const std::shared_ptr<GraphNode> node = nodes[index];
        for (const auto& source : node->Sources()) {
            add(source);
        }
        for (size_t at = 0; openEnded && at < node->consumers.size(); ++at) {
            add(node->consumers[at].lock());
        }
    }
    return nodes;
}

}  // namespace opsim

namespace ge {

Graph::Graph(const Operator::Name& name) : ends_(std::make_shared<opsim::GraphEnds>()) { ends_->name = name; }

graphStatus Graph::AddOp(const Operator& op)
{
    if (op.IsEmpty()) {
        opsim::RecordError("graph %s: AddOp got an empty Operator", ends_->name.c_str());
        return GRAPH_FAILED;
    }
    ends_->added.push_back(op);
    return GRAPH_SUCCESS;
}

Graph& Graph::SetInputs(const std::vector<Operator>& inputs)
{
    ends_->inputs = opsim::Checked(*ends_, inputs, "inputs");
    return *this;
}

Graph& Graph::SetTargets(const std::vector<Operator>& targets)
{
    ends_->targets = opsim::Checked(*ends_, targets, "targets");
    return *this;
}

Graph& Graph::SetOutputs(const std::vector<Operator>& outputs)
{
    opsim::ClearOutputs(*ends_);
    for (const Operator& op : outputs) {
        opsim::AddOutputs(*ends_, op, {});
    }
    return *this;
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, std::vector<size_t>>>& outputs)
{
    opsim::ClearOutputs(*ends_);
    for (const auto& [op, indices] : outputs) {
        std::vector<std::string> names;
        for (size_t at = 0; !op.IsEmpty() && at < indices.size(); ++at) {
            names.push_back(opsim::NameAt(op.SimulatedNode()->outputs, indices[at]));
        }
        opsim::AddOutputs(*ends_, op, names);
    }
    return *this;
}

Graph& Graph::SetOutputs(const std::vector<std::pair<Operator, AscendString>>& outputs)
{
    opsim::ClearOutputs(*ends_);
    for (const auto& [op, name] : outputs) {
        opsim::AddOutputs(*ends_, op, std::vector<std::string>(name.GetLength() != 0, name.GetString()));
    }
    return *this;
}

bool Graph::IsValid() const { return ends_->mistake.empty() && !opsim::NodesOf(*ends_).empty(); }
std::string Graph::GetName() const { return ends_->name; }

graphStatus Graph::GetName(AscendString& name) const
{
    name = ends_->name.c_str();
    return GRAPH_SUCCESS;
}

graphStatus Graph::FindOpByName(const Operator::Name& name, Operator& op) const
{
    for (const auto& node : opsim::NodesOf(*ends_)) {
        if (node->name == name) {
            op.node_ = node;
            return GRAPH_SUCCESS;
        }
    }
    return GRAPH_FAILED;
}

graphStatus Graph::FindOpByType(const Operator::Name& type, std::vector<Operator>& ops) const
{
    for (const auto& node : opsim::NodesOf(*ends_)) {
        if (node->type == type) {
            ops.emplace_back().node_ = node;
        }
    }
    return GRAPH_SUCCESS;
}

graphStatus Graph::GetAllOpName(std::vector<AscendString>& names) const
{
    for (const auto& node : opsim::NodesOf(*ends_)) {
        names.push_back(node->name.c_str());
    }
    return GRAPH_SUCCESS;
}

graphStatus aclgrphDumpGraph(const Graph& graph, const char_t* file, size_t length)
{
    const std::string path = std::string(AscendString(file, length).GetString()) + ".txt";
    FILE* out = fopen(path.c_str(), "w");
    const bool written = out && fputs(opsim::Listing(graph.SimulatedEnds()).c_str(), out) >= 0;
    if (!out || fclose(out) != 0 || !written) {
        opsim::RecordError("aclgrphDumpGraph cannot write %s: %s", path.c_str(), strerror(errno));
        return GRAPH_FAILED;
    }
    return GRAPH_SUCCESS;
}

}  // namespace ge
