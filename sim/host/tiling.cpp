// Running an operator's tiling, and finding the kernel for its key.
#include <cinttypes>

#include "host/findings.h"
#include "host/kernel.h"
#include "platform/soc_spec.h"

namespace opsim {
namespace {

constexpr size_t kTilingCapacity = 64 * 1024;
constexpr uint32_t kMaxBlocks = 65535;
constexpr size_t kMaxKeysShown = 32;

// Made once for each chip, and kept.
const void* CompileInfo(PackagedOperator& op, const Call& call, fe::PlatFormInfos& platform)
{
    const OpFunctions& functions = op.functions;
    const std::lock_guard lock(op.mutex);
    void*& kept = op.compileInfos[{&platform.SimulatedChip(), platform.GetCoreNum()}];
    if (!kept && functions.newCompileInfo) {
        void* info = functions.newCompileInfo();
        gert::TilingParseContext context(call.Info(), platform, info);
        if (functions.tilingParse) {
            call.Run(functions.tilingParse, context, "TilingParse", kTilingError);
        } else if (functions.untypedTilingParse) {
            call.Run<gert::KernelContext>(functions.untypedTilingParse, context, "TilingParse", kTilingError);
        }
        kept = info;
    }
    return kept;
}

KernelEntry EntryFor(const KernelBinary& binary, uint64_t key)
{
    std::string keys;
    for (uint32_t index = 0; index < binary.entryCount; ++index) {
        if (binary.anyKey || binary.entries[index].tilingKey == key) {
            return binary.entries[index].entry;
        }
    }
    for (uint32_t index = 0; index < binary.entryCount && index <= kMaxKeysShown; ++index) {
        keys += index == 0 ? "" : ", ";
        keys += index == kMaxKeysShown ? "..." : std::to_string(binary.entries[index].tilingKey);
    }
    throw Failure(kKernelNotFound,
                  Format("tiling chose the key %" PRIu64 ", but for these dtypes the kernel has only the keys [%s]",
                         key, keys.c_str()));
}

CubeEntry CubeEntryFor(const CubeBinary* binary, uint64_t key)
{
    for (uint32_t index = 0; binary != nullptr && index < binary->entryCount; ++index) {
        if (binary->entries[index].anyKey || binary->entries[index].tilingKey == key) {
            return binary->entries[index];
        }
    }
    return {key, false, 0, 1, nullptr};
}

// The number of the tensors that have elements, and of all.
std::pair<size_t, size_t> CountFilled(const std::vector<ParamSpec>& params, const TensorLists& lists)
{
    std::pair<size_t, size_t> counts;
    for (size_t index = 0; index < lists.size(); ++index) {
        for (const NodeTensor& tensor : lists[index]) {
            counts.first += ByteSize(tensor, params[index].name) != 0;
            ++counts.second;
        }
    }
    return counts;
}

void TakeResults(gert::TilingContext& context, Tiling& tiling)
{
    tiling.blockCount = context.GetBlockDim();
    OPSIM_FAIL_IF(tiling.blockCount == 0 || tiling.blockCount > kMaxBlocks, kTilingError,
                  "tiling set the block count to %u; SetBlockDim takes 1 to %u", tiling.blockCount, kMaxBlocks);
    tiling.key = context.GetTilingKey();
    const gert::TilingData& data = *context.GetRawTilingData();
    OPSIM_FAIL_IF(data.GetDataSize() > data.GetCapacity(), kTilingError,
                  "tiling set its data size to %zu bytes, but the buffer holds %zu", data.GetDataSize(),
                  data.GetCapacity());
    const auto* bytes = static_cast<const uint8_t*>(data.GetData());
    tiling.data.assign(bytes, bytes + data.GetDataSize());
    const size_t* sizes = context.GetWorkspaceSizes(context.GetWorkspaceNum());
    CheckWorkspaceSizes(sizes, context.GetWorkspaceNum());
    for (size_t index = 0; index < context.GetWorkspaceNum(); ++index) {
        int64_t total = 0;
        OPSIM_FAIL_IF(ge::AddOverflow(tiling.workspaceBytes, sizes[index], total), kTilingError,
                      "tiling asked for a workspace of %zu bytes, which looks like a negative number", sizes[index]);
        tiling.workspaceBytes = total;
    }
}

// Only a chip with SIMT divides its UB.
uint32_t DynamicUbBytes(const gert::TilingContext& context)
{
    const Chip& chip = RequireChip();
    const uint32_t bytes = NpuArch{chip.architecture} == NpuArch::DAV_3510 ? context.GetDynUBufSize() : 0;
    OPSIM_FAIL_IF(bytes > chip.BytesOfMemory("UB"), kTilingError,
                  "tiling gave SetLocalMemorySize or SetDynUBufSize %u bytes, and the UB has %" PRIu64, bytes,
                  chip.BytesOfMemory("UB"));
    return bytes;
}

void RunTiling(const Node& node, Tiling& tiling)
{
    PackagedOperator& op = FindOperator(node.type);
    const Signature& signature = op.signature;
    CheckCounts(signature.inputs, node.inputs, "input");
    CheckCounts(signature.outputs, node.outputs, "output");
    const size_t row = ChooseRow(op, node);
    CountFilled(signature.inputs, node.inputs);
    const auto [filledOutputs, outputs] = CountFilled(signature.outputs, node.outputs);
    if (outputs > 0 && filledOutputs == 0 && !op.def->aiCore.launchesWhenEmpty) {
        return;
    }
    for (size_t index = 0; index < signature.outputs.size(); ++index) {
        const bool computed = signature.outputs[index].shapedByKernel ||
                              (index < 64 && (op.functions.outputsShapedByKernel >> index & 1));
        OPSIM_FAIL_IF(computed && node.outputShapes.shape.empty(), kInternalError,
                      "%s has OutputShapeDependOnCompute, which the simulator supports only in a graph, or a "
                      "hand-written launch with OP_OUTSHAPE",
                      signature.outputs[index].name.c_str());
    }
    OPSIM_FAIL_IF(!op.functions.tiling, kTilingError, "no tiling function is registered for it in %s",
                  op.package.c_str());

    const Call call(op, node, &row);
    fe::PlatFormInfos platform(AsTilingSees(RequireChip()));
    if (op.rowsThatCountCubes.count(row) != 0) {
        platform.SetCoreNumByCoreType("AiCore");
    }
    const size_t capacity = std::max(kTilingCapacity, op.functions.tilingCapacity);
    const std::unique_ptr<void, void (*)(void*)> buffer(calloc(capacity, 1), free);
    OPSIM_FAIL_IF(!buffer, kTilingError, "there is no memory for %zu bytes of tiling data", capacity);
    gert::TilingData data(capacity, buffer.get());
    gert::TilingContext context(call.Info(), platform, CompileInfo(op, call, platform), data);
    call.Run(op.functions.tiling, context, "tiling", kTilingError);
    TakeResults(context, tiling);

    const auto [binary, cube] = op.BinaryOf(row, tiling.key);
    tiling.kernel =
        std::make_shared<Kernel>(Kernel{&op, row, EntryFor(*binary, tiling.key), binary->autoSync, context.NeedAtomic(),
                                        DynamicUbBytes(context), CubeEntryFor(cube, tiling.key)});
}

}  // namespace

uint64_t ByteSize(const NodeTensor& tensor, const std::string& name)
{
    int64_t elements = 1;
    bool overflowed = false;
    for (int64_t dim : tensor.shape) {
        OPSIM_FAIL_IF(dim < 0, kInvalidParameter, "%s has the dimension %" PRId64 " when it is time to run",
                      name.c_str(), dim);
        overflowed = dim != 0 && (ge::MulOverflow(elements, dim, elements) || overflowed);
        elements = dim == 0 ? 0 : elements;
    }
    const int64_t bytes = ge::GetSizeInBytes(elements, tensor.dtype);
    OPSIM_FAIL_IF(overflowed || bytes < 0, kInvalidParameter, "%s has no dtype, or more than 2^63 bytes", name.c_str());
    return bytes;
}

NodeStatus Tile(const Node& node, Tiling& tiling)
{
    tiling = {};
    return Reporting(node, [&] { RunTiling(node, tiling); });
}

}  // namespace opsim
