// What every context tells about the call. A plain index counts the tensors that are present; an `irIndex` counts the
// parameters of the OpDef, which may be absent or hold a list.
#pragma once

#include "exe_graph/runtime/runtime_attrs.h"
#include "ge_common/api_error_codes.h"

namespace gert {

class AnchorInstanceInfo {
public:
    AnchorInstanceInfo(uint32_t start = 0, uint32_t count = 0) : start_(start), count_(count) {}
    size_t GetInstanceStart() const { return start_; }
    size_t GetInstanceNum() const { return count_; }

private:
    uint32_t start_;
    uint32_t count_;
};

}  // namespace gert

namespace opsim {

// The inputs or the outputs of a call.
struct CallSide {
    Items<gert::Tensor> tensors;
    Items<gert::AnchorInstanceInfo> parameters;

    // The plain index of a parameter's tensor; out of range if it has none there.
    size_t IndexOf(size_t irIndex, size_t position = 0) const
    {
        const gert::AnchorInstanceInfo* parameter = parameters.At(irIndex);
        return parameter && position < parameter->GetInstanceNum() ? parameter->GetInstanceStart() + position
                                                                   : SIZE_MAX;
    }
};

}  // namespace opsim

namespace gert {

struct ComputeNodeInfo {
    const ge::char_t* GetNodeType() const { return type; }
    const ge::char_t* GetNodeName() const { return name; }
    size_t GetIrInputsNum() const { return inputs.parameters.count; }
    size_t GetIrOutputsNum() const { return outputs.parameters.count; }
    size_t GetInputsNum() const { return inputs.tensors.count; }
    size_t GetOutputsNum() const { return outputs.tensors.count; }
    const AnchorInstanceInfo* GetInputInstanceInfo(size_t irIndex) const { return inputs.parameters.At(irIndex); }
    const AnchorInstanceInfo* GetOutputInstanceInfo(size_t irIndex) const { return outputs.parameters.At(irIndex); }
    const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return inputs.tensors.At(index); }
    const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return outputs.tensors.At(index); }
    const RuntimeAttrs* GetAttrs() const { return &attrs; }

    const char* type = nullptr;
    const char* name = nullptr;
    opsim::CallSide inputs;
    opsim::CallSide outputs;
    RuntimeAttrs attrs;
};

class KernelContext {};

class ExtendedKernelContext : public KernelContext {
public:
    explicit ExtendedKernelContext(const ComputeNodeInfo& node) : node_(node) {}

    const ComputeNodeInfo* GetComputeNodeInfo() const { return &node_; }
    const ge::char_t* GetNodeType() const { return node_.type; }
    const ge::char_t* GetNodeName() const { return node_.name; }
    const ge::char_t* GetKernelType() const { return node_.type; }
    const ge::char_t* GetKernelName() const { return node_.name; }
    const RuntimeAttrs* GetAttrs() const { return &node_.attrs; }
    size_t GetComputeNodeInputNum() const { return node_.GetInputsNum(); }
    size_t GetComputeNodeOutputNum() const { return node_.GetOutputsNum(); }
    auto GetIrInputInstanceInfo(size_t irIndex) const { return node_.GetInputInstanceInfo(irIndex); }
    auto GetIrOutputInstanceInfo(size_t irIndex) const { return node_.GetOutputInstanceInfo(irIndex); }

    const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return Input(index); }
    const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return Output(index); }
    auto GetRequiredInputDesc(size_t irIndex) const { return GetInputDesc(IndexOf(irIndex)); }
    auto GetOptionalInputDesc(size_t irIndex) const { return GetInputDesc(IndexOf(irIndex)); }
    auto GetDynamicInputDesc(size_t irIndex, size_t position) const { return GetInputDesc(IndexOf(irIndex, position)); }

protected:
    Tensor* Input(size_t index) const { return node_.inputs.tensors.At(index); }
    Tensor* Output(size_t index) const { return node_.outputs.tensors.At(index); }
    size_t IndexOf(size_t irIndex, size_t position = 0) const { return node_.inputs.IndexOf(irIndex, position); }

private:
    const ComputeNodeInfo& node_;
};

}  // namespace gert

namespace opsim {

// The input accessors that infershape and tiling share. They differ in the type of a shape.
template <typename ShapeType>
class InputContext : public gert::ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const gert::Tensor* GetInputTensor(size_t index) const { return Input(index); }
    const gert::Tensor* GetRequiredInputTensor(size_t irIndex) const { return Input(IndexOf(irIndex)); }
    const gert::Tensor* GetOptionalInputTensor(size_t irIndex) const { return Input(IndexOf(irIndex)); }
    const gert::Tensor* GetDynamicInputTensor(size_t irIndex, size_t at) const { return Input(IndexOf(irIndex, at)); }

    const ShapeType* GetInputShape(size_t index) const { return ShapeOf(Input(index)); }
    const ShapeType* GetRequiredInputShape(size_t irIndex) const { return GetInputShape(IndexOf(irIndex)); }
    const ShapeType* GetOptionalInputShape(size_t irIndex) const { return GetInputShape(IndexOf(irIndex)); }
    const ShapeType* GetDynamicInputShape(size_t irIndex, size_t at) const
    {
        return GetInputShape(IndexOf(irIndex, at));
    }

protected:
    static ShapeType* ShapeOf(gert::Tensor* tensor)
    {
        if constexpr (std::is_same_v<ShapeType, gert::Shape>) {
            return tensor ? &tensor->MutableOriginShape() : nullptr;
        } else {
            return tensor ? &tensor->GetShape() : nullptr;
        }
    }
};

}  // namespace opsim
