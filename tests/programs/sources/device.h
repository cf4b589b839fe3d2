// What the programs of these tests share.
#pragma once

#include <cstdio>
#include <vector>

#include "acl/acl.h"

struct Device {
    Device()
    {
        aclrtSetDevice(0);
        aclrtCreateStream(&stream);
    }

    template <typename T>
    T* Allocate(size_t count)
    {
        void* memory = nullptr;
        aclrtMalloc(&memory, count * sizeof(T), ACL_MEM_MALLOC_HUGE_FIRST);
        return static_cast<T*>(memory);
    }

    template <typename T>
    T* Upload(const std::vector<T>& values)
    {
        T* memory = Allocate<T>(values.size());
        const size_t bytes = values.size() * sizeof(T);
        aclrtMemcpy(memory, bytes, values.data(), bytes, ACL_MEMCPY_HOST_TO_DEVICE);
        return memory;
    }

    template <typename T>
    void Print(const char* name, const T* memory, size_t count)
    {
        std::vector<T> values(count);
        aclrtSynchronizeStream(stream);
        aclrtMemcpy(values.data(), count * sizeof(T), memory, count * sizeof(T), ACL_MEMCPY_DEVICE_TO_HOST);
        std::printf("%s:", name);
        for (const T value : values) {
            std::printf(" %g", static_cast<double>(value));
        }
        std::printf("\n");
    }

    aclrtStream stream = nullptr;
};
