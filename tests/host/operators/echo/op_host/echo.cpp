// Echo passes all that its tiling sees to its output, through a tiling struct of the older dialect. The attribute
// `fault` makes the tiling go wrong.
#include "../op_kernel/echo_tiling.h"
#include "op_common/op_host/util/platform_util.h"
#include "register/op_def_registry.h"
#include "util/const_util.h"

namespace optiling {

struct EchoCompileInfo {
    uint32_t cores;
    uint32_t ubBytes;
};

static uint16_t parses = 0;

static ge::graphStatus Parse(gert::TilingParseContext* context)
{
    ++parses;
    *context->GetCompiledInfo<EchoCompileInfo>() = {Ops::Base::GetAivCoreNum(context), Ops::Base::GetUbSize(context)};
    return ge::GRAPH_SUCCESS;
}

static std::vector<float> Seen(gert::TilingContext* context)
{
    const gert::RuntimeAttrs& attrs = *context->GetAttrs();
    std::vector<float> seen = {static_cast<float>(*attrs.GetInt(1)), *attrs.GetFloat(2),
                               *attrs.GetBool(3) ? 1.0F : 0.0F};
    const auto append = [&](const auto* values, size_t count) { seen.insert(seen.end(), values, values + count); };
    append(attrs.GetListInt(4)->GetData(), attrs.GetListInt(4)->GetSize());
    append(attrs.GetListFloat(5)->GetData(), attrs.GetListFloat(5)->GetSize());
    const auto* flags = attrs.GetAttrPointer<gert::ContinuousVector>(6);
    append(static_cast<const bool*>(flags->GetData()), flags->GetSize());
    // Counted among the tensors that are present, the last input's index depends on those before it.
    gert::Shape values;
    Ops::Base::GetConstIntToShape(context, context->GetComputeNodeInputNum() - 1, values);
    append(&values[0], values.GetDimNum());
    for (size_t at = 0; context->GetDynamicInputShape(0, at) != nullptr; ++at) {
        seen.push_back(context->GetDynamicInputShape(0, at)->GetStorageShape().GetShapeSize());
    }
    return seen;
}

static ge::graphStatus Tile(gert::TilingContext* context)
{
    const std::string fault = context->GetAttrs()->GetStr(0);
    OP_CHECK_IF(fault == "refuse", OP_LOGE(context, "refused for reason %d", 42), return ge::GRAPH_FAILED);
    if (fault == "throw") {
        throw std::out_of_range("no such tile");
    }
    if (fault == "device" && *context->GetInputTensor(0)->GetData<float>() > 0) {
        return ge::GRAPH_SUCCESS;
    }
    const std::vector<float> seen = Seen(context);
    EchoTiling tiling;
    tiling.set_hasBias(context->GetOptionalInputDesc(1) != nullptr);
    tiling.chip.set_cores(context->GetCompileInfo<EchoCompileInfo>()->cores);
    tiling.chip.set_ubBytes(context->GetCompileInfo<EchoCompileInfo>()->ubBytes);
    tiling.chip.set_parses(parses);
    tiling.set_count(seen.size());
    std::copy(seen.begin(), seen.end(), tiling.get_seen());
    gert::TilingData* raw = context->GetRawTilingData();
    tiling.SaveToBuffer(raw->GetData(), fault == "buffer" ? 8 : raw->GetCapacity());
    raw->SetDataSize(fault == "size" ? raw->GetCapacity() + 1 : tiling.GetDataSize());
    context->SetBlockDim(fault == "no blocks" ? 0 : fault == "many blocks" ? 65536 : 1);
    context->SetTilingKey(fault == "key" ? 8 : 7);
    const size_t userBytes = fault == "short workspace" ? 0 : 32;
    *context->GetWorkspaceSizes(1) = fault == "workspace" ? -1 : Ops::Base::GetWorkspaceSize(context) + userBytes;
    return ge::GRAPH_SUCCESS;
}

IMPL_OP_OPTILING(Echo).Tiling(Tile).TilingParse<EchoCompileInfo>(Parse);

}  // namespace optiling

namespace ops {

class Echo : public OpDef {
public:
    explicit Echo(const char* name) : OpDef(name)
    {
        Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT});
        Input("bias").ParamType(OPTIONAL).DataType({ge::DT_FLOAT});
        Input("values").DataType({ge::DT_INT64}).ValueDepend(REQUIRED);
        Output("y").DataType({ge::DT_FLOAT});
        Attr("fault").AttrType(OPTIONAL).String("none");
        Attr("whole").AttrType(OPTIONAL).Int(-3);
        Attr("real").AttrType(OPTIONAL).Float(0.1);
        Attr("flag").AttrType(OPTIONAL).Bool(true);
        Attr("wholes").AttrType(OPTIONAL).ListInt({4, 5});
        Attr("reals").AttrType(OPTIONAL).ListFloat({});
        Attr("flags").AttrType(OPTIONAL).ListBool({false, true});
        SetInferShape([](gert::InferShapeContext* context) {
            *context->GetOutputShape(0) = {32};
            return ge::GRAPH_SUCCESS;
        });
        AICore().AddConfig("ascend910b");
    }
};

OP_ADD(Echo);

}  // namespace ops
