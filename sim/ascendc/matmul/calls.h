// Matmul: the compiled calls behind its methods.
#pragma once

#include "matmul/types.h"

namespace opsim::mm {

// What a kernel's object holds. Its state is the core's.
struct Handle {
    const Signature* signature;
    uint64_t ticket = 0;  // which core of which launch last used it, and its number there
};

// A tensor that a method was given.
struct Given {
    Address address;
    uint64_t bytes = 0;  // 0 if a GlobalTensor does not say
};

template <typename Tensor>
OPSIM_INLINE Given GivenOf(const Tensor& tensor)
{
    return {tensor.address, BytesOf<typename Tensor::PrimType>(tensor.GetSize())};
}

enum class Input : uint8_t { A, B, Bias, Scales, Index, Workspace };

// Where results go, and how.
struct Output {
    Given tensor;
    uint8_t atomic = 0;
    bool isSequential = false;
    bool isSync = true;
    bool isAwaitedLater = false;
    Given copy = {};  // in the UB, besides `tensor` in global memory
};

struct Batches {
    uint32_t ofA, ofB;  // 0 for those of SetBatchNum
    uint32_t strideA, strideB;
    bool accumulates;
    uint32_t rounds = 1;
};

void Init(Handle& handle, const void* tiling, CallSite at);
void SetOrgShape(Handle& handle, int32_t m, int32_t n, int32_t ka, int32_t kb, int32_t kc, CallSite at);
void SetSingleShape(Handle& handle, int32_t m, int32_t n, int32_t k, CallSite at);
void SetInput(Handle& handle, Input input, const Given& tensor, bool isTransposed, CallSite at);
void SetScalar(Handle& handle, Input input, uint64_t bits, CallSite at);
void DisableBias(Handle& handle, CallSite at);
void SetUserInfo(Handle& handle, uint64_t info, CallSite at);
void SetUserData(Handle& handle, uint64_t data, CallSite at);
void SetBatchCounts(Handle& handle, int32_t ofA, int32_t ofB, CallSite at);
void SetHf32(Handle& handle, bool on, int32_t rounding, CallSite at);
void End(Handle& handle, CallSite at);

// `sums` is a kernel's own tensor at CO1, or nothing.
bool Iterate(Handle& handle, bool accumulates, bool isSync, const Given& sums, CallSite at);
// Without a tensor, returns where the block lies in the workspace.
Given GetBlock(Handle& handle, const Output& output, CallSite at);
void WaitForBlock(Handle& handle, CallSite at);
AscendC::MatrixOffset OffsetOfBlock(Handle& handle, CallSite at);
void IterateAll(Handle& handle, const Output& output, bool isFake, CallSite at);
void WaitForAll(Handle& handle, const char* call, CallSite at);

void IterateBatch(Handle& handle, const Batches& batches, const Output& output, CallSite at);
// Into the workspace.
void IterateRounds(Handle& handle, const Batches& batches, const Output& output, CallSite at);
Given GetRound(Handle& handle, const Given& tensor, bool isSync, CallSite at);

constexpr uint32_t kMostObjects = 4;

// The arguments of REGIST_MATMUL_OBJ.
struct Roster {
    Handle* handles[kMostObjects];
    const void* tilings[kMostObjects];
    uint32_t count;
};

void InitAll(const Roster& roster, CallSite at);
// On the cube core. Returns true when the vector cores have left, or false at once if it is to run the kernel too.
bool Serve(const Roster& roster, CallSite at);
void Connect(const Roster& roster, const void* workspace, CallSite at);
void Disconnect(CallSite at);

}  // namespace opsim::mm
