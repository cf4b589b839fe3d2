// REG_OP: a prototype becomes the class ge::op::<Type>. The OpDef decides the dtypes, so the types here are not read.
#pragma once

#include "graph/graph.h"

namespace opsim {

// A prototype reads as one chain of calls. Each link is a macro that completes the call before it with Link(), declares
// its own part, and opens the function in which the next link will stand.
struct PrototypeChain {
    void Link() const {}
};

}  // namespace opsim

// clang-format off
#define OPSIM_LINK(next, declare) \
    Link(); declare; next(); } \
public:

#define OPSIM_OPEN_LINK(next) \
private: \
    void next() { opsim::PrototypeChain()

#define REG_OP(Type) \
    namespace op { \
    class Type : public Operator { \
        using Self = Type; \
    public: \
        Type() : Type("") {} \
        explicit Type(const Name& name) : Operator(name, #Type) { DeclareAll(); } \
    OPSIM_OPEN_LINK(DeclareAll)

#define OP_END_FACTORY_REG(Type) Link(); } }; }

#define OPSIM_INPUT(x, presence) \
    OPSIM_LINK(AfterInput_##x, DeclareInput(#x, presence)) \
    static const char* name_in_##x() { return #x; } \
    template <typename... Output> \
    Self& set_input_##x(Operator& source, const Output&... output) { SetInput(#x, source, output...); return *this; } \
    Self& set_input_##x##_by_name(Operator& source, const char* output) { return set_input_##x(source, output); } \
    TensorDesc get_input_desc_##x() const { return GetInputDescByName(#x); } \
    graphStatus update_input_desc_##x(const TensorDesc& desc) { return UpdateInputDesc(#x, desc); } \
    OPSIM_OPEN_LINK(AfterInput_##x)

#define INPUT(x, ...) OPSIM_INPUT(x, ::ops::REQUIRED)
#define OPTIONAL_INPUT(x, ...) OPSIM_INPUT(x, ::ops::OPTIONAL)

#define DYNAMIC_INPUT(x, ...) \
    OPSIM_LINK(AfterInput_##x, DeclareInput(#x, ::ops::DYNAMIC)) \
    Self& create_dynamic_input_##x(uint32_t count, bool = true) { DynamicInputRegister(#x, count); return *this; } \
    Self& create_dynamic_input_byindex_##x(uint32_t count, size_t) { return create_dynamic_input_##x(count); } \
    template <typename... Output> \
    Self& set_dynamic_input_##x(uint32_t at, Operator& source, const Output&... output) \
    { SetInput(Listed(#x, at), source, output...); return *this; } \
    TensorDesc get_dynamic_input_desc_##x(uint32_t at) const { return GetDynamicInputDesc(#x, at); } \
    graphStatus update_dynamic_input_desc_##x(uint32_t at, const TensorDesc& desc) \
    { return UpdateDynamicInputDesc(#x, at, desc); } \
    OPSIM_OPEN_LINK(AfterInput_##x)

#define OUTPUT(x, ...) \
    OPSIM_LINK(AfterOutput_##x, DeclareOutput(#x, ::ops::REQUIRED)) \
    static const char* name_out_##x() { return #x; } \
    TensorDesc get_output_desc_##x() const { return GetOutputDescByName(#x); } \
    graphStatus update_output_desc_##x(const TensorDesc& desc) { return UpdateOutputDesc(#x, desc); } \
    OPSIM_OPEN_LINK(AfterOutput_##x)

#define DYNAMIC_OUTPUT(x, ...) \
    OPSIM_LINK(AfterOutput_##x, DeclareOutput(#x, ::ops::DYNAMIC)) \
    Self& create_dynamic_output_##x(uint32_t count, bool = true) { DynamicOutputRegister(#x, count); return *this; } \
    TensorDesc get_dynamic_output_desc_##x(uint32_t at) const { return GetDynamicOutputDesc(#x, at); } \
    graphStatus update_dynamic_output_desc_##x(uint32_t at, const TensorDesc& desc) \
    { return UpdateDynamicOutputDesc(#x, at, desc); } \
    OPSIM_OPEN_LINK(AfterOutput_##x)

#define OPSIM_ATTR(x, Kind, declare) \
    OPSIM_LINK(AfterAttr_##x, DeclareAttr(#x); declare) \
    static const char* name_attr_##x() { return #x; } \
    Self& set_attr_##x(const Op##Kind& value) { SetAttr(#x, value); return *this; } \
    Op##Kind get_attr_##x() const { Op##Kind value{}; GetAttr(#x, value); return value; } \
    template <typename T> \
    graphStatus get_attr_##x(T& value) const { return GetAttr(#x, value); } \
    OPSIM_OPEN_LINK(AfterAttr_##x)

#define REQUIRED_ATTR(x, Kind) OPSIM_ATTR(x, Kind, )
#define ATTR(x, Kind, ...) OPSIM_ATTR(x, Kind, (set_attr_##x(__VA_ARGS__)))

#define DATATYPE(symbol, ...) Link(); opsim::PrototypeChain()
// clang-format on

#define OPSIM_NO_OPERATOR_INFERENCE(name) \
    static_assert(false, #name " is not supported by the simulator; register inference with IMPL_OP_INFERSHAPE")
#define INFER_FUNC_REG(...) OPSIM_NO_OPERATOR_INFERENCE(INFER_FUNC_REG)
#define COMMON_INFER_FUNC_REG(...) OPSIM_NO_OPERATOR_INFERENCE(COMMON_INFER_FUNC_REG)
#define IMPLEMT_INFERFUNC(Type, function) static graphStatus function(op::Type& op)
#define IMPLEMT_COMMON_INFERFUNC(function) static graphStatus function(Operator& op)
