// Not simulated: names whose use is an error that says so.
#pragma once

#include "basic_api/qualifiers.h"

// The ellipsis is the worst of matches, so a kernel's own function of the same name is still chosen.
#define OPSIM_LACKING_FUNCTION(name, reason)                                    \
    template <typename T = void, auto... values>                                \
    void name(...)                                                              \
    {                                                                           \
        static_assert(opsim::kNever<T>, reason ": " #name " is not supported"); \
    }                                                                           \
    template <typename T, typename U, auto... values>                           \
    void name(...)                                                              \
    {                                                                           \
        static_assert(opsim::kNever<T>, reason ": " #name " is not supported"); \
    }
#define OPSIM_NO_CUBE "the simulator has no cube unit for the " OPSIM_CHIP_FAMILY
#define OPSIM_CUBE_FUNCTION(name) OPSIM_LACKING_FUNCTION(name, OPSIM_NO_CUBE)

#define OPSIM_LACKING_CLASS(name, reason)                                              \
    template <typename... Types>                                                       \
    struct name {                                                                      \
        static_assert(opsim::kNever<Types...>, reason ": " #name " is not supported"); \
    };

namespace AscendC {

#if !OPSIM_HAS_CUBE
OPSIM_CUBE_FUNCTION(Mmad)
OPSIM_CUBE_FUNCTION(MmadWithSparse)
OPSIM_CUBE_FUNCTION(LoadData)
OPSIM_CUBE_FUNCTION(LoadDataWithTranspose)
OPSIM_CUBE_FUNCTION(LoadDataWithSparse)
OPSIM_CUBE_FUNCTION(InitConstValue)
OPSIM_CUBE_FUNCTION(SetFmatrix)
OPSIM_CUBE_FUNCTION(SetLoadDataBoundary)
OPSIM_CUBE_FUNCTION(SetLoadDataRepeat)
OPSIM_CUBE_FUNCTION(SetLoadDataPaddingValue)
OPSIM_CUBE_FUNCTION(LoadImageToLocal)
OPSIM_CUBE_FUNCTION(SetAippFunctions)
OPSIM_CUBE_FUNCTION(Fixpipe)
OPSIM_CUBE_FUNCTION(Gemm)
OPSIM_CUBE_FUNCTION(SetHF32Mode)
OPSIM_CUBE_FUNCTION(SetHF32TransMode)
OPSIM_CUBE_FUNCTION(SetMMRowMajor)
OPSIM_CUBE_FUNCTION(SetMMColumnMajor)
OPSIM_CUBE_FUNCTION(SetMMLayoutTransform)
OPSIM_CUBE_FUNCTION(SetFixPipeConfig)
OPSIM_CUBE_FUNCTION(SetFixpipeNz2ndFlag)
OPSIM_CUBE_FUNCTION(SetFixpipePreQuantFlag)
OPSIM_LACKING_CLASS(Matmul, OPSIM_NO_CUBE)
OPSIM_LACKING_CLASS(MatmulImpl, OPSIM_NO_CUBE)
OPSIM_LACKING_CLASS(MatmulClient, OPSIM_NO_CUBE)
#define REGIST_MATMUL_OBJ(...) static_assert(false, OPSIM_NO_CUBE ": REGIST_MATMUL_OBJ is not supported")
#endif
OPSIM_LACKING_FUNCTION(CheckLocalMemoryIA, "the simulator checks every buffer's bounds by itself")
OPSIM_LACKING_FUNCTION(GetStoreAtomicConfig, "the simulator has no atomic scalar stores")

enum class AtomicDtype { ATOMIC_NONE, ATOMIC_F32, ATOMIC_F16, ATOMIC_S16, ATOMIC_S32, ATOMIC_S8, ATOMIC_BF16 };
enum class AtomicOp { ATOMIC_SUM };

template <AtomicDtype type, AtomicOp op>
void SetStoreAtomicConfig()
{
    static_assert(type == AtomicDtype::ATOMIC_NONE,
                  "the simulator has no atomic scalar stores: SetStoreAtomicConfig is not supported");
}

}  // namespace AscendC

namespace matmul = AscendC;
