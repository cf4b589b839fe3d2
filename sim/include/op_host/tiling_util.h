// The small tiling helpers in the namespace of each operator repository, for one that has no such header itself.
#pragma once

#include "tiling_base_util.h"

#define OPSIM_IN_EACH_REPOSITORY(...)      \
    namespace Ops::Math::OpTiling {        \
    __VA_ARGS__                            \
    }                                      \
    namespace Ops::NN::OpTiling {          \
    __VA_ARGS__                            \
    }                                      \
    namespace Ops::NN::Optiling {          \
    __VA_ARGS__                            \
    }                                      \
    namespace Ops::Cv::OpTiling {          \
    __VA_ARGS__                            \
    }                                      \
    namespace Ops::Transformer::OpTiling { \
    __VA_ARGS__                            \
    }

OPSIM_IN_EACH_REPOSITORY(using Base::EnsureNotScalar; using Base::IsRegbaseSocVersion;)
