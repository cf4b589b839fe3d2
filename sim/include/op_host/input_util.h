// Checked unpacking of list attributes and of image shapes.
#pragma once

#include <array>
#include <functional>
#include <tuple>

#include "exe_graph/runtime/runtime_attrs.h"
#include "log/log.h"

namespace opsim {

template <size_t kCount>
using Unpacked = std::tuple<ge::graphStatus, std::array<int64_t, kCount>>;

// If `stretches`, a list whose length divides kCount has each of its values repeated: [h, w] gives h, h, w, w.
template <size_t kCount, typename Context>
Unpacked<kCount> UnpackList(bool stretches, Context* context, const char* name,
                            const gert::TypedContinuousVector<int64_t>* list,
                            const std::function<bool(int64_t)>& isValid, const char* reason)
{
    std::array<int64_t, kCount> values = {};
    const size_t length = list ? list->GetSize() : 0;
    if (stretches ? length == 0 || kCount % length != 0 : length != kCount) {
        D_OP_LOGE(context, "%s has %zu values, but needs %s%zu", name, length, stretches ? "a divisor of " : "",
                  kCount);
        return {ge::GRAPH_FAILED, values};
    }
    for (size_t index = 0; index < kCount; ++index) {
        values[index] = list->GetData()[index * length / kCount];
        if (!isValid(values[index])) {
            OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(context, name, values[index], reason);
            return {ge::GRAPH_FAILED, values};
        }
    }
    return {ge::GRAPH_SUCCESS, values};
}

// Without targets, the status and the values. With them, the status alone.
template <size_t kCount, typename... Targets>
auto Deliver(const Unpacked<kCount>& unpacked, Targets&... targets)
{
    if constexpr (sizeof...(Targets) == 0) {
        return unpacked;
    } else {
        static_assert(sizeof...(Targets) == kCount, "there must be one target for each value");
        size_t index = 0;
        ((targets = std::get<1>(unpacked)[index++]), ...);
        return std::get<0>(unpacked);
    }
}

}  // namespace opsim

namespace Ops::Math {

constexpr size_t NCHW_N_DIM = 0, NCHW_C_DIM = 1, NCHW_H_DIM = 2, NCHW_W_DIM = 3;
constexpr size_t NHWC_N_DIM = 0, NHWC_H_DIM = 1, NHWC_W_DIM = 2, NHWC_C_DIM = 3, NHWC_DIM_NUM = 4;
constexpr size_t UNPACK_TWO_ATTRS = 2, UNPACK_FOUR_ATTRS = 4;

template <size_t kCount, typename Context, typename... Targets>
auto UnpackFixedDimListIntAttr(Context* context, const char* name, const gert::TypedContinuousVector<int64_t>* list,
                               const std::function<bool(int64_t)>& isValid, const char* reason, Targets&... targets)
{
    return opsim::Deliver<kCount>(opsim::UnpackList<kCount>(false, context, name, list, isValid, reason), targets...);
}

template <size_t kCount, typename Context, typename... Targets>
auto UnpackAdaptDimListIntAttr(Context* context, const char* name, const gert::TypedContinuousVector<int64_t>* list,
                               const std::function<bool(int64_t)>& isValid, const char* reason, Targets&... targets)
{
    return opsim::Deliver<kCount>(opsim::UnpackList<kCount>(true, context, name, list, isValid, reason), targets...);
}

template <typename Context, typename... Targets>
auto GetImgDataDimsByNCHWOrder(Context* context, const char* name, const gert::Shape& shape, const ge::Format& format,
                               Targets&... targets)
{
    opsim::Unpacked<NHWC_DIM_NUM> dims = {ge::GRAPH_FAILED, {}};
    if (shape.GetDimNum() != NHWC_DIM_NUM) {
        OP_LOGE_FOR_INVALID_SHAPEDIM(context, name, shape.GetDimNum(), NHWC_DIM_NUM);
    } else if (format == ge::FORMAT_NCHW) {
        dims = {ge::GRAPH_SUCCESS, {shape[NCHW_N_DIM], shape[NCHW_C_DIM], shape[NCHW_H_DIM], shape[NCHW_W_DIM]}};
    } else if (format == ge::FORMAT_NHWC) {
        dims = {ge::GRAPH_SUCCESS, {shape[NHWC_N_DIM], shape[NHWC_C_DIM], shape[NHWC_H_DIM], shape[NHWC_W_DIM]}};
    } else {
        OP_LOGE_FOR_INVALID_FORMAT(context, name, Base::ToString(format), "NCHW or NHWC");
    }
    return opsim::Deliver<NHWC_DIM_NUM>(dims, targets...);
}

}  // namespace Ops::Math
