// Turning a tiled node into a launch on a stream.
#include <cinttypes>
#include <functional>

#include "acl/device.h"
#include "host/kernel.h"
#include "opsim/float16.h"

namespace opsim {
namespace {

// Owns all that the kernel reads besides device memory, so the caller's node may go before the stream gets to it.
class PendingLaunch {
public:
    PendingLaunch(const Node& node, const Tiling& tiling, void* workspace) : kernel_(*tiling.kernel)
    {
        launch_.operatorType = node.type;
        launch_.origin = kernel_.op->package;
        launch_.entry = kernel_.entry;
        launch_.cubeEntry = kernel_.cube.entry;
        launch_.shape = {kernel_.cube.cubes, kernel_.cube.vectors};
        launch_.blockCount = tiling.blockCount;
        launch_.tilingKey = tiling.key;
        launch_.dynamicUbBytes = kernel_.dynamicUbBytes;
        launch_.autoSync = kernel_.autoSync;
        AddParameters(kernel_.op->signature.inputs, node.inputs, Region::Role::Input);
        AddParameters(kernel_.op->signature.outputs, node.outputs, Region::Role::Output);
        const std::vector<ParamSpec>& outputs = kernel_.op->signature.outputs;
        if (std::any_of(outputs.begin(), outputs.end(), std::mem_fn(&ParamSpec::shapedByKernel))) {
            auto* shapes = static_cast<uint8_t*>(node.outputShapes.data);
            const uint64_t bytes = ByteSize(node.outputShapes, "the output shapes");
            RequireDeviceMemory("the output shapes", shapes, bytes);
            // As workspace, since unused words stay unwritten.
            launch_.regions.push_back({"output shapes", shapes, bytes, Region::Role::Workspace});
            launch_.arguments.push_back(shapes);
        }
        AddWorkspace(static_cast<uint8_t*>(workspace), tiling.workspaceBytes);
        launch_.arguments.push_back(
            AddCopy("tiling data", tiling.data.data(), tiling.data.size(), Region::Role::Parameters));
    }

    LaunchResult Execute() const
    {
        for (const auto& [region, value] : fills_) {
            Fill(launch_.regions[region], value);
        }
        return Run(launch_);
    }

    Uses Memory() const
    {
        Uses uses{launch_.operatorType, {}};
        for (const Region& region : launch_.regions) {
            uses.addresses.push_back(region.bytes > 0 ? region.base : nullptr);
        }
        return uses;
    }

private:
    static void RequireDeviceMemory(const std::string& name, const void* pointer, uint64_t bytes)
    {
        if (bytes == 0) {
            return;
        }
        OPSIM_FAIL_IF(!pointer, kNullPointer, "%s needs %" PRIu64 " bytes, but its address is null", name.c_str(),
                      bytes);
        const int64_t available = DeviceBytesFrom(pointer);
        OPSIM_FAIL_IF(available < 0, kInvalidParameter,
                      "%s is not in device memory: its address does not come from aclrtMalloc, or has been freed",
                      name.c_str());
        OPSIM_FAIL_IF(static_cast<uint64_t>(available) < bytes, kInvalidParameter,
                      "%s needs %" PRIu64 " bytes, but its allocation has only %" PRId64 " from its address on",
                      name.c_str(), bytes, available);
    }

    static void Fill(const Region& region, const ops::ScalarVar& value)
    {
        constexpr size_t kBytesByType[] = {8, 8, 4, 4, 2, 2, 1, 1, 4, 2};
        const size_t width = kBytesByType[static_cast<size_t>(value.type)];
        const uint64_t bits = value.type == ops::ScalarType::FLOAT32   ? SingleFormat::From(value.real)
                              : value.type == ops::ScalarType::FLOAT16 ? HalfFormat::From(value.real)
                                                                       : static_cast<uint64_t>(value.integer);
        uint64_t done = std::min<uint64_t>(width, region.bytes);
        std::copy_n(reinterpret_cast<const uint8_t*>(&bits), done, region.base);
        for (; done < region.bytes; done *= 2) {
            memcpy(region.base + done, region.base, std::min(done, region.bytes - done));
        }
    }

    // CANN places such data among the launch's arguments, padded to whole blocks.
    uint8_t* AddCopy(const std::string& name, const void* data, size_t bytes, Region::Role role)
    {
        struct alignas(32) Block {
            uint8_t bytes[32];
        };
        const size_t blocks = (bytes + sizeof(Block) - 1) / sizeof(Block);
        const auto copy = std::make_shared<std::vector<Block>>(blocks + 1);
        copies_.push_back(copy);
        auto* base = copy->front().bytes;
        std::copy_n(static_cast<const uint8_t*>(data), bytes, base);
        launch_.regions.push_back({name, base, blocks * sizeof(Block), role});
        return base;
    }

    uint8_t* AddTensor(const ParamSpec& param, size_t position, const NodeTensor& tensor, Region::Role role)
    {
        const std::string name = TensorName(param, position);
        const uint64_t bytes = ByteSize(tensor, name);
        if (!tensor.data && tensor.hostValues) {
            return AddCopy(name, tensor.hostValues, bytes, role);
        }
        RequireDeviceMemory(name, tensor.data, bytes);
        if (role == Region::Role::Output && kernel_.fillsOutputs && !param.initValues.empty()) {
            fills_.emplace_back(launch_.regions.size(),
                                param.initValues[param.initValues.size() > 1 ? kernel_.row : 0]);
        }
        launch_.regions.push_back({name, static_cast<uint8_t*>(tensor.data), bytes, role});
        return launch_.regions.back().base;
    }

    // In the layout of basic_api/tensor_list.h.
    uint8_t* AddList(const ParamSpec& param, const std::vector<NodeTensor>& tensors, Region::Role role)
    {
        std::vector<uint64_t> words(1);
        for (uint64_t position = 0; position < tensors.size(); ++position) {
            words.push_back(tensors[position].shape.size() | position << 32);
            words.insert(words.end(), tensors[position].shape.begin(), tensors[position].shape.end());
        }
        words[0] = words.size() * sizeof(uint64_t);
        for (size_t position = 0; position < tensors.size(); ++position) {
            words.push_back(reinterpret_cast<uint64_t>(AddTensor(param, position, tensors[position], role)));
        }
        return AddCopy("list " + param.name, words.data(), words.size() * sizeof(uint64_t), Region::Role::Parameters);
    }

    void AddParameters(const std::vector<ParamSpec>& params, const TensorLists& lists, Region::Role role)
    {
        for (size_t index = 0; index < params.size(); ++index) {
            const std::vector<NodeTensor>& tensors = TensorsOf(lists, index);
            const bool isList = params[index].presence == ops::DYNAMIC;
            launch_.arguments.push_back(isList            ? AddList(params[index], tensors, role)
                                        : tensors.empty() ? nullptr
                                                          : AddTensor(params[index], 0, tensors[0], role));
        }
    }

    // The kernel's argument points past the system's part, whether or not tiling has asked for that part.
    void AddWorkspace(uint8_t* base, uint64_t bytes)
    {
        RequireDeviceMemory("the workspace", base, bytes);
        const uint64_t reserved = RequireChip().systemWorkspaceBytes;
        auto* user = reinterpret_cast<uint8_t*>(reinterpret_cast<uintptr_t>(base) + reserved);
        launch_.systemWorkspace = base;
        launch_.arguments.push_back(user);
        launch_.regions.push_back({"workspace", user, bytes - std::min(bytes, reserved), Region::Role::Workspace});
        if (bytes > 0) {
            launch_.regions.push_back({"system workspace", base, std::min(bytes, reserved), Region::Role::Workspace});
        }
    }

    Kernel kernel_;
    Launch launch_;
    std::vector<std::shared_ptr<void>> copies_;
    std::vector<std::pair<size_t, ops::ScalarVar>> fills_;
};

}  // namespace

NodeStatus EnqueueKernel(const Node& node, const Tiling& tiling, void* workspace, aclrtStream stream)
{
    return Reporting(node, [&] {
        if (tiling.kernel) {
            const auto pending = std::make_shared<PendingLaunch>(node, tiling, workspace);
            const aclError error = Enqueue(stream, [pending] { return pending->Execute(); }, pending->Memory());
            OPSIM_FAIL_IF(error != ACL_SUCCESS, kRuntimeError, "the stream refused its kernel with error %d", error);
        }
    });
}

}  // namespace opsim
