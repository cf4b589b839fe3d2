// Putting a node together.
#include <algorithm>
#include <atomic>

#include "ge/array_ops.h"
#include "graph/model.h"
#include "host/node.h"
#include "host/packages.h"
#include "opsim/recent_error.h"

namespace opsim {
namespace {

constexpr uint32_t kMaxListedTensors = 65536;

// An empty operator reads as a node with nothing in it, and forgets what it is told.
GraphNode& Behind(const ge::Operator& op)
{
    thread_local std::optional<GraphNode> nothing;
    return op.IsEmpty() ? nothing.emplace() : *op.SimulatedNode();
}

void Remember(GraphNode& node, const std::string& mistake)
{
    node.mistake = node.mistake.empty() ? mistake : node.mistake;
}

PortGroup* FindGroup(PortGroups& groups, const std::string& name)
{
    const auto found =
        std::find_if(groups.begin(), groups.end(), [&](const PortGroup& group) { return group.name == name; });
    return found == groups.end() ? nullptr : &*found;
}

void Declare(PortGroups& groups, const std::string& name, ops::Option presence)
{
    groups.push_back({name, presence, std::vector<Port>(presence == ops::DYNAMIC ? 0 : 1)});
}

void Resize(GraphNode& node, PortGroups& groups, const std::string& name, uint32_t count)
{
    PortGroup* group = FindGroup(groups, name);
    if (!group || group->presence != ops::DYNAMIC) {
        Remember(node, "it has no dynamic parameter " + name);
    } else if (count > kMaxListedTensors) {
        Remember(node, Format("%s may have at most %u tensors", name.c_str(), kMaxListedTensors));
    } else {
        group->ports.resize(count);
    }
}

int32_t CountOf(PortGroups& groups, const std::string& name)
{
    const PortGroup* group = FindGroup(groups, name);
    return group ? group->ports.size() : 0;
}

ge::TensorDesc DescOf(const Port* port) { return port && port->desc ? *port->desc : ge::TensorDesc(); }

ge::graphStatus Describe(GraphNode& node, PortGroups& groups, const std::string& name, const ge::TensorDesc& desc)
{
    Port* port = FindPort(groups, name);
    if (!port) {
        RecordError("%s: it has no tensor %s to describe", node.Title().c_str(), name.c_str());
        return ge::GRAPH_FAILED;
    }
    port->desc = desc;
    return ge::GRAPH_SUCCESS;
}

}  // namespace

// Releasing the sources one by one keeps a long chain of nodes from overflowing the stack.
GraphNode::~GraphNode()
{
    std::vector<std::shared_ptr<GraphNode>> releasing = Sources();
    inputs.clear();
    controlSources.clear();
    while (!releasing.empty()) {
        const std::shared_ptr<GraphNode> node = std::move(releasing.back());
        releasing.pop_back();
        if (node.use_count() == 1) {
            const auto sources = node->Sources();
            releasing.insert(releasing.end(), sources.begin(), sources.end());
            node->inputs.clear();
            node->controlSources.clear();
        }
    }
}

const ge::Tensor* GraphNode::Value() const
{
    const auto value = attrs.find("value");
    return IsConst() && value != attrs.end() ? std::get_if<ge::Tensor>(&value->second) : nullptr;
}

const std::optional<ge::TensorDesc>& GraphNode::DataDesc() const
{
    const std::optional<ge::TensorDesc>& ofInput = inputs[0].ports[0].desc;
    return ofInput ? ofInput : outputs[0].ports[0].desc;
}

std::vector<std::shared_ptr<GraphNode>> GraphNode::Sources() const
{
    std::vector<std::shared_ptr<GraphNode>> sources = controlSources;
    for (const PortGroup& group : inputs) {
        for (const Port& port : group.ports) {
            if (port.source) {
                sources.push_back(port.source);
            }
        }
    }
    return sources;
}

std::vector<std::string> PortNames(const PortGroups& groups)
{
    std::vector<std::string> names;
    for (const PortGroup& group : groups) {
        for (size_t at = 0; at < group.ports.size(); ++at) {
            names.push_back(group.PortName(at));
        }
    }
    return names;
}

std::string NameAt(const PortGroups& groups, size_t index)
{
    size_t at = index;
    for (const PortGroup& group : groups) {
        if (at < group.ports.size()) {
            return group.PortName(at);
        }
        at -= group.ports.size();
    }
    return Format("number %zu", index);
}

Port* FindPort(PortGroups& groups, const std::string& name)
{
    for (PortGroup& group : groups) {
        const bool isListed = group.presence == ops::DYNAMIC && name.rfind(group.name, 0) == 0;
        const size_t at = isListed ? strtoul(name.c_str() + group.name.size(), nullptr, 10) : 0;
        if (at < group.ports.size() && group.PortName(at) == name) {
            return &group.ports[at];
        }
    }
    return nullptr;
}

}  // namespace opsim

namespace ge {

using opsim::Behind;

Operator::Operator(const Name& name, const Name& type) : node_(std::make_shared<opsim::GraphNode>())
{
    static std::atomic<uint64_t> unnamed{0};
    node_->name = name.empty() ? type + "_" + std::to_string(unnamed++) : std::string(name);
    node_->type = type;
}

std::string Operator::GetName() const { return Behind(*this).name; }
std::string Operator::GetOpType() const { return Behind(*this).type; }
size_t Operator::GetInputsSize() const { return opsim::PortNames(Behind(*this).inputs).size(); }
size_t Operator::GetOutputsSize() const { return opsim::PortNames(Behind(*this).outputs).size(); }
int32_t Operator::GetDynamicInputNum(const Name& input) const { return opsim::CountOf(Behind(*this).inputs, input); }
int32_t Operator::GetDynamicOutputNum(const Name& output) const
{
    return opsim::CountOf(Behind(*this).outputs, output);
}

graphStatus Operator::GetName(AscendString& name) const
{
    name = GetName().c_str();
    return node_ ? GRAPH_SUCCESS : GRAPH_FAILED;
}

graphStatus Operator::GetOpType(AscendString& type) const
{
    type = GetOpType().c_str();
    return node_ ? GRAPH_SUCCESS : GRAPH_FAILED;
}

Operator& Operator::SetInput(const Name& input, const Operator& source)
{
    if (node_ && source.node_ && source.GetOutputsSize() != 1) {
        opsim::Remember(*node_, opsim::Format("its input %s must name one of the %zu outputs of %s", input.c_str(),
                                              source.GetOutputsSize(), source.node_->Title().c_str()));
    }
    return SetInput(input, source, 0);
}

Operator& Operator::SetInput(const Name& input, const Operator& source, uint32_t output)
{
    return SetInput(input, source, opsim::NameAt(Behind(source).outputs, output));
}

Operator& Operator::SetInput(uint32_t input, const Operator& source, uint32_t output)
{
    return SetInput(opsim::NameAt(Behind(*this).inputs, input), source, output);
}

Operator& Operator::SetInput(const Name& input, const Operator& source, const char_t* output)
{
    opsim::GraphNode& node = Behind(*this);
    if (opsim::Port* port = opsim::FindPort(node.inputs, input); !port) {
        opsim::Remember(node, "it has no input " + input);
    } else if (source.node_) {
        port->source = source.node_;
        port->sourceOutput = Name(output);
        source.node_->consumers.push_back(node_);
    }
    return *this;
}

Operator& Operator::AddControlInput(const Operator& source)
{
    if (source.node_) {
        Behind(*this).controlSources.push_back(source.node_);
        source.node_->consumers.push_back(node_);
    } else {
        opsim::Remember(Behind(*this), "its control input is an empty Operator");
    }
    return *this;
}

TensorDesc Operator::GetInputDesc(uint32_t index) const
{
    return GetInputDescByName(opsim::NameAt(Behind(*this).inputs, index));
}
TensorDesc Operator::GetOutputDesc(uint32_t index) const
{
    return GetOutputDescByName(opsim::NameAt(Behind(*this).outputs, index));
}
TensorDesc Operator::GetOutputDescByName(const Name& output) const
{
    return opsim::DescOf(opsim::FindPort(Behind(*this).outputs, output));
}

TensorDesc Operator::GetInputDescByName(const Name& input) const
{
    TensorDesc desc;
    TryGetInputDesc(input, desc);
    return desc;
}

// An input without a description of its own has that of its source.
graphStatus Operator::TryGetInputDesc(const Name& input, TensorDesc& desc) const
{
    const opsim::Port* port = opsim::FindPort(Behind(*this).inputs, input);
    if (!port || (!port->desc && !port->source)) {
        return GRAPH_FAILED;
    }
    if (port->desc) {
        desc = *port->desc;
    } else if (port->source->Value()) {
        desc = port->source->Value()->GetTensorDesc();
    } else if (port->source->IsData() && !port->source->inputs.empty()) {
        desc = port->source->DataDesc().value_or(TensorDesc());
    } else {
        desc = opsim::DescOf(opsim::FindPort(port->source->outputs, port->sourceOutput));
    }
    return GRAPH_SUCCESS;
}

graphStatus Operator::UpdateInputDesc(const Name& input, const TensorDesc& desc)
{
    opsim::GraphNode& node = Behind(*this);
    return opsim::Describe(node, node.inputs, input, desc);
}

graphStatus Operator::UpdateOutputDesc(const Name& output, const TensorDesc& desc)
{
    opsim::GraphNode& node = Behind(*this);
    return opsim::Describe(node, node.outputs, output, desc);
}

graphStatus Operator::GetInputConstData(const Name& input, Tensor& data) const
{
    const opsim::Port* port = opsim::FindPort(Behind(*this).inputs, input);
    const Tensor* value = port && port->source ? port->source->Value() : nullptr;
    data = value ? *value : data;
    return value ? GRAPH_SUCCESS : GRAPH_FAILED;
}

void Operator::DynamicInputRegister(const Name& input, uint32_t count)
{
    opsim::GraphNode& node = Behind(*this);
    opsim::Resize(node, node.inputs, input, count);
}

void Operator::DynamicOutputRegister(const Name& output, uint32_t count)
{
    opsim::GraphNode& node = Behind(*this);
    opsim::Resize(node, node.outputs, output, count);
}

void Operator::DeclareInput(const char* name, ops::Option presence) { opsim::Declare(node_->inputs, name, presence); }
void Operator::DeclareOutput(const char* name, ops::Option presence) { opsim::Declare(node_->outputs, name, presence); }
void Operator::DeclareAttr(const char* name) { node_->declaredAttrs.push_back(name); }

Operator& Operator::KeepAttr(const std::string& name, const opsim::GraphAttr& value)
{
    Behind(*this).attrs[name] = value;
    return *this;
}

const opsim::GraphAttr* Operator::FindAttr(const std::string& name) const
{
    const auto& attrs = Behind(*this).attrs;
    const auto found = attrs.find(name);
    return found == attrs.end() ? nullptr : &found->second;
}

bool OperatorFactory::IsExistOp(const Operator::Name& type)
{
    return type == "Data" || type == "Const" || type == "Constant" || opsim::HasOperator(type);
}

Operator OperatorFactory::CreateOperator(const Operator::Name& name, const Operator::Name& type)
try {
    if (type == "Data" || type == "Const" || type == "Constant") {
        return type == "Data" ? Operator(op::Data(name)) : Operator(op::Const(name));
    }
    const opsim::Signature& signature = opsim::FindOperator(type).signature;
    Operator op(name, type);
    for (const opsim::ParamSpec& input : signature.inputs) {
        op.DeclareInput(input.name.c_str(), input.presence);
    }
    for (const opsim::ParamSpec& output : signature.outputs) {
        op.DeclareOutput(output.name.c_str(), output.presence);
    }
    for (const opsim::AttrSpec& attr : signature.attrs) {
        op.DeclareAttr(attr.name.c_str());
        if (!attr.required) {
            std::visit([&](const auto& value) { op.KeepAttr(attr.name, value); }, attr.value);
        }
    }
    return op;
} catch (const opsim::Failure& failure) {
    opsim::RecordError("node %s (%s): %s", name.c_str(), type.c_str(), failure.what());
    return {};
}

}  // namespace ge
