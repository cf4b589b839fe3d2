// A launch in a header, and one in a macro.
#pragma once

#include "kernel_operator.h"

template <typename T>
__global__ __vector__ void put(__gm__ T* y, T value)
{
    y[0] = value;
}

template <typename T>
void Put(T* y, T value, void* stream)
{
    put<<<1, nullptr, stream>>>(y, value);
}

#define LAUNCH_ONE(kernel, ...) kernel<<<1, 0, device.stream>>>(__VA_ARGS__)
