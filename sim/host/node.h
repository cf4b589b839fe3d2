// One call of a packaged operator, taken through its own infershape, tiling and kernel.
// Failures return their aclnn status and leave the cause with RecordError.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "acl/acl.h"
#include "graph/types.h"

namespace opsim {

// Always contiguous.
struct NodeTensor {
    ge::DataType dtype = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_ND;
    std::vector<int64_t> shape;
    void* data = nullptr;              // device memory; needed from EnqueueKernel on
    const void* hostValues = nullptr;  // for an input whose values infershape or tiling reads
};

using AttrValue = std::variant<int64_t, float, bool, std::string, std::vector<int64_t>, std::vector<float>,
                               std::vector<bool>, std::vector<std::vector<int64_t>>>;

struct Node {
    std::string type;
    std::string name;
    // One list for each parameter of the OpDef: empty for an absent optional one, any length for a dynamic one.
    std::vector<std::vector<NodeTensor>> inputs;
    std::vector<std::vector<NodeTensor>> outputs;
    std::vector<AttrValue> attrs;  // in the OpDef's order; those missing at the end take their defaults
};

struct Kernel;

struct Tiling {
    uint32_t blockCount = 0;
    uint64_t key = 0;
    std::vector<uint8_t> data;
    uint64_t workspaceBytes = 0;
    std::shared_ptr<const Kernel> kernel;
};

using NodeStatus = int32_t;

bool HasOperator(const std::string& type);
bool HasInferShape(const std::string& type);

// Each fills in that part of node.outputs.
NodeStatus InferShape(Node& node);
NodeStatus InferDataType(Node& node);

// Picks the dtype row, runs tiling and finds the kernel for its key.
NodeStatus Tile(const Node& node, Tiling& tiling);

NodeStatus EnqueueKernel(const Node& node, const Tiling& tiling, void* workspace, aclrtStream stream);

}  // namespace opsim
