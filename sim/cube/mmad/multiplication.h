// The record of an Mmad. Its sources are A, B and the bias, in that order.
#pragma once

#include "core/operation.h"
#include "cube/mmad/product.h"

namespace opsim::cube {

struct Multiplication : ChipRecord {
    enum class Start : uint8_t { Zero, Dst, Bias };

    static const Multiplication& Of(const Instruction& mmad)
    {
        return static_cast<const Multiplication&>(*mmad.parameters.record);
    }

    ProductShape shape;
    Start start;
    uint8_t unitFlag;
};

void FollowProduct(const Instruction& mmad, const Core& core, FlowSink& sink);

}  // namespace opsim::cube
