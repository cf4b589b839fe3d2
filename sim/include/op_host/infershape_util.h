// Shape inference for elementwise, broadcasting and reducing operators. All of it passes -1 and -2 through.
#pragma once

#include <vector>

#include "exe_graph/runtime/infer_shape_context.h"
#include "log/log.h"
#include "op_host/util/shape_util.h"

namespace opsim {

ge::graphStatus ReduceShape(const gert::Shape* input, const std::vector<int64_t>& axes, bool keepDims,
                            gert::Shape* output);

// The axes are input 1 and keep_dims is attribute 0. No axes mean all of them, or none if `noAxesMeansNone`.
ge::graphStatus InferReducedShape(gert::InferShapeContext* context, bool noAxesMeansNone);

}  // namespace opsim

namespace Ops::Base {

// Every output takes the shape of the first input.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);

// The first output takes the broadcast shape of the first two inputs, or of the first `inputCount`.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount);
bool BroadcastShape(const gert::Shape* left, const gert::Shape* right, gert::Shape* output);
bool BroadcastShape(const std::vector<const gert::Shape*>& inputs, gert::Shape* output);

// With no axes, the output has the input's shape.
inline ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context)
{
    return opsim::InferReducedShape(context, true);
}

template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output)
{
    return opsim::ReduceShape(input, {axes, axes + count}, true, output);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* input, const T* axes, int32_t count, gert::Shape* output)
{
    return opsim::ReduceShape(input, {axes, axes + count}, false, output);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* input, const gert::Tensor* axes, int32_t count, bool keepDims,
                           gert::Shape* output)
{
    const T* values = axes->GetData<T>();
    OP_CHECK_NULL_WITH_CONTEXT("ReduceDims", values);
    return opsim::ReduceShape(input, {values, values + count}, keepDims, output);
}

}  // namespace Ops::Base

namespace Ops::Math {

using Base::CheckAxisBounds;
using Base::ReduceDims;
using Base::ReduceDimsWithKeepDims;
using Base::ReduceDimsWithoutKeepDims;

// noop_with_empty_axes is attribute 1.
inline ge::graphStatus InferShape4ReduceCommon(gert::InferShapeContext* context, const char*, bool hasNoopAttr = true)
{
    const bool* noop = hasNoopAttr ? context->GetAttrs()->GetBool(1) : nullptr;
    return opsim::InferReducedShape(context, !noop || *noop);
}

inline ge::graphStatus InferDataType4ReduceCommon(gert::InferDataTypeContext* context, const char*)
{
    return context->SetOutputDataType(0, context->GetInputDataType(0));
}

}  // namespace Ops::Math
