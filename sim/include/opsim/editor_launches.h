// Lets clangd read a source with <<<>>> as CUDA. No build compiles this. It goes both before the other forced includes,
// which the pragma must cover, and after them, since they define __global__ too.

// Any function may call any other, as in plain C++. Only operator new must stay as the compiler has declared it.
#pragma clang force_cuda_host_device begin
#include <bits/exception.h>
#pragma clang force_cuda_host_device end
#include <new>
__attribute__((device)) void* operator new(std::size_t, void*) noexcept;
#pragma clang force_cuda_host_device begin

#undef __global__
#define __global__ __attribute__((global))

// clang passes what stands in the chevrons to one of these.
extern "C" int cudaConfigureCall(unsigned blocks, ...);
extern "C" int __cudaPushCallConfiguration(unsigned blocks, ...);
