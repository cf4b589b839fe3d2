// The arguments of a kernel launch: OP_INPUT, OP_OUTPUT, OP_ATTR and their companions.
#pragma once

#include <tuple>

#include "opdev/common_types.h"

namespace op {

enum CoreType { AI_CORE = 0, AI_CPU, DVPP, NO_CALC };

enum OpIOType { OpInputType, OpOutputType, OpWorkspaceType };

enum class OpImplMode : uint32_t {
    IMPL_MODE_DEFAULT = 0x1,
    IMPL_MODE_HIGH_PERFORMANCE = 0x2,
    IMPL_MODE_HIGH_PRECISION = 0x4,
    IMPL_MODE_SUPER_PERFORMANCE = 0x8,
    IMPL_MODE_SUPPORT_OUT_OF_BOUND_INDEX = 0x10,
    IMPL_MODE_ENABLE_FLOAT32_EXECUTION = 0x20,
    IMPL_MODE_ENABLE_HI_FLOAT32_EXECUTION = 0x40,
    IMPL_MODE_KEEP_FP16 = 0x80,
    IMPL_MODE_RESERVED = 0xFFFFFFFF,
};

enum class OpExecMode : uint32_t {
    OP_EXEC_MODE_DEFAULT = 0,
    OP_EXEC_MODE_HF32 = 1,
    OP_EXEC_MODE_RESERVED = 0xFFFFFFFF
};

}  // namespace op

namespace opsim::opdev {

// Borrows what it is made from, for the length of one statement.
struct Argument {
    enum class Kind { Absent, Tensor, Tensors, Bool, Int, Float, Text, Scalar, Bools, Ints, Floats };

    Argument(std::nullptr_t) {}
    Argument(const aclTensor* value) : kind(Kind::Tensor), object(value) {}
    Argument(const aclTensorList* value) : kind(Kind::Tensors), object(value) {}
    Argument(const aclScalar* value) : kind(Kind::Scalar), object(value) {}
    Argument(const aclBoolArray* value) : kind(Kind::Bools), object(value) {}
    Argument(const aclIntArray* value) : kind(Kind::Ints), object(value) {}
    Argument(const aclFloatArray* value) : kind(Kind::Floats), object(value) {}
    Argument(const char* value) : kind(Kind::Text), object(value) {}
    Argument(const std::string& value) : Argument(value.c_str()) {}
    Argument(const std::string* value) : Argument(value ? value->c_str() : nullptr) {}
    Argument(double value) : kind(Kind::Float), real(value) {}
    template <typename T, std::enable_if_t<std::is_integral_v<T> || std::is_enum_v<T>, int> = 0>
    Argument(T value) : kind(std::is_same_v<T, bool> ? Kind::Bool : Kind::Int), integer(static_cast<int64_t>(value))
    {
    }

    bool IsNull() const { return object == nullptr && kind != Kind::Bool && kind != Kind::Int && kind != Kind::Float; }

    Kind kind = Kind::Absent;
    const void* object = nullptr;
    int64_t integer = 0;
    double real = 0;
};

struct ArgumentGroup {
    // A hint chooses among builds of a kernel that Ascend C operators do not have.
    enum class Role { Inputs, Outputs, Attributes, Workspace, OutputShapes, Hint };

    ArgumentGroup(Role role, std::initializer_list<Argument> arguments) : role(role), arguments(arguments) {}
    // As in CANN, a launch passes over anything else among its arguments.
    template <typename Other>
    ArgumentGroup(const Other&)
    {
    }

    Role role = Role::Hint;
    std::vector<Argument> arguments;
};

using ArgumentGroups = std::initializer_list<ArgumentGroup>;

// The tensor that receives the shapes, and the index of an output that takes its shape from there.
inline ArgumentGroup OutputShape(const std::tuple<aclTensor*, uint64_t>& pair)
{
    return {ArgumentGroup::Role::OutputShapes, {std::get<0>(pair), std::get<1>(pair)}};
}

}  // namespace opsim::opdev

#define OPSIM_ARGUMENTS(role, ...)                                        \
    (opsim::opdev::ArgumentGroup{opsim::opdev::ArgumentGroup::Role::role, \
                                 std::initializer_list<opsim::opdev::Argument>{__VA_ARGS__}})
#define OP_INPUT(...) OPSIM_ARGUMENTS(Inputs, __VA_ARGS__)
#define OP_OUTPUT(...) OPSIM_ARGUMENTS(Outputs, __VA_ARGS__)
#define OP_ATTR(...) OPSIM_ARGUMENTS(Attributes, __VA_ARGS__)
#define OP_WORKSPACE(...) OPSIM_ARGUMENTS(Workspace, __VA_ARGS__)
#define OP_OUTSHAPE(...) opsim::opdev::OutputShape(std::tuple<aclTensor*, uint64_t>(__VA_ARGS__))
#define OP_OPTION(...) OPSIM_ARGUMENTS(Hint, __VA_ARGS__)
#define OP_MODE(...) OPSIM_ARGUMENTS(Hint, __VA_ARGS__)
#define OP_EMPTY_ARG OPSIM_ARGUMENTS(Hint, )
