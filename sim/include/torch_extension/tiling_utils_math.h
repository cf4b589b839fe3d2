// Shape accessors for tiling code that is also compiled against PyTorch's tensors.
#pragma once

#include "exe_graph/runtime/shape.h"

class TilingUtils {
public:
    static int64_t GetDimNum(const gert::Shape& shape) { return shape.GetDimNum(); }
    static int64_t GetDim(const gert::Shape& shape, int64_t axis) { return shape.GetDim(axis); }
};
