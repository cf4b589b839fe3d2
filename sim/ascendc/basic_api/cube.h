// Not simulated: names whose use is an error that says so.
#pragma once

#include "basic_api/qualifiers.h"

#define OPSIM_CUBE_FUNCTION(name)                                                                            \
    template <typename... Types, typename... Args>                                                           \
    void name(Args&&...)                                                                                     \
    {                                                                                                        \
        static_assert(opsim::kNever<Args...>, "the simulator has no cube unit: " #name " is not supported"); \
    }

#define OPSIM_LACKING_CLASS(name, reason)                                              \
    template <typename... Types>                                                       \
    struct name {                                                                      \
        static_assert(opsim::kNever<Types...>, reason ": " #name " is not supported"); \
    };

namespace AscendC {

OPSIM_CUBE_FUNCTION(Mmad)
OPSIM_CUBE_FUNCTION(MmadWithSparse)
OPSIM_CUBE_FUNCTION(LoadData)
OPSIM_CUBE_FUNCTION(LoadDataWithTranspose)
OPSIM_CUBE_FUNCTION(LoadDataWithSparse)
OPSIM_CUBE_FUNCTION(InitConstValue)
OPSIM_CUBE_FUNCTION(Fixpipe)
OPSIM_CUBE_FUNCTION(Gemm)
OPSIM_LACKING_CLASS(Matmul, "the simulator has no cube unit")
OPSIM_LACKING_CLASS(MatmulImpl, "the simulator has no cube unit")
OPSIM_LACKING_CLASS(TensorTrait, "the simulator's tensors take plain element types")

}  // namespace AscendC

namespace matmul = AscendC;
