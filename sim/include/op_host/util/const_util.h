// Reading integers out of value-dependent inputs.
#pragma once

#include "log/log.h"
#include "register/op_impl_registry.h"

namespace opsim {

// Calls `read` with a zero of the tensor's integer type.
template <typename Context, typename Read>
bool ReadIntegerInput(const Context* context, int64_t index, Read read)
{
    const gert::Tensor* tensor = context ? context->GetInputTensor(index) : nullptr;
    switch (tensor ? tensor->GetDataType() : ge::DT_UNDEFINED) {
        case ge::DT_INT32: return read(tensor, int32_t{});
        case ge::DT_INT64: return read(tensor, int64_t{});
        case ge::DT_UINT32: return read(tensor, uint32_t{});
        case ge::DT_UINT64: return read(tensor, uint64_t{});
        default: D_OP_LOGW(context, "input %" PRId64 " is no tensor of 32-bit or 64-bit integers", index); return false;
    }
}

}  // namespace opsim

namespace Ops::Base {

using namespace ge;  // as in CANN's header, on which operators rely

// Each returns false when the values are not known.
template <typename Element, typename Value>
bool GetValueToInteger(const gert::Tensor* tensor, Value& value)
{
    const Element* values = tensor->GetData<Element>();
    if (values) {
        value = static_cast<Value>(*values);
    }
    return values != nullptr;
}

template <typename Element>
bool GetValueToShape(const gert::Tensor* tensor, gert::Shape& shape)
{
    const Element* values = tensor->GetData<Element>();
    const auto count = static_cast<uint64_t>(tensor->GetShapeSize());
    if ((!values && count != 0) || count > gert::Shape::kMaxDimNum) {
        return false;
    }
    shape.SetScalar();
    for (uint64_t index = 0; index < count; ++index) {
        shape.AppendDim(static_cast<int64_t>(values[index]));
    }
    return true;
}

template <typename Context, typename Value>
bool GetConstInt(const Context* context, int64_t index, Value& value)
{
    return opsim::ReadIntegerInput(context, index, [&](const gert::Tensor* tensor, auto zero) {
        return GetValueToInteger<decltype(zero)>(tensor, value);
    });
}

template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape)
{
    return opsim::ReadIntegerInput(context, index, [&](const gert::Tensor* tensor, auto zero) {
        return GetValueToShape<decltype(zero)>(tensor, shape);
    });
}

}  // namespace Ops::Base
