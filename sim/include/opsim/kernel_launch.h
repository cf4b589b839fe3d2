// What `kernel<<<blocks, nullptr, stream>>>(...)` becomes; scripts/opsmath/run/rewrite.py writes the calls.
#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <type_traits>

#include "opsim/call_site.h"
#include "opsim/thread_calls.h"

namespace opsim {

// What stands between <<< and >>>.
struct LaunchConfig {
#ifdef OPSIM_ENABLE_SIMT
    LaunchConfig(simt::Dim3 grid, simt::Dim3 threads, uint64_t dynamicUbBytes = 0, void* stream = nullptr)
        : grid(grid), threads(threads), dynamicUbBytes(dynamicUbBytes), stream(stream)
    {
    }
#else
    // The second is a size of dynamic UB, or in older programs a null pointer.
    LaunchConfig(uint32_t blocks, const void* reserved = nullptr, void* stream = nullptr)
        : grid(blocks), reserved(reserved), stream(stream)
    {
    }
    template <typename Bytes, std::enable_if_t<std::is_integral_v<Bytes>, int> = 0>
    LaunchConfig(uint32_t blocks, Bytes bytes, void* stream = nullptr)
        : grid(blocks), dynamicUbBytes(bytes), stream(stream)
    {
    }
#endif

    simt::Dim3 grid;
    simt::Dim3 threads;  // of a SIMT kernel's blocks
    uint64_t dynamicUbBytes = 0;
    const void* reserved = nullptr;
    void* stream;
#ifdef __NPU_ARCH__
    uint32_t architecture = __NPU_ARCH__;
#else
    uint32_t architecture = 0;
#endif
};

struct LaunchSite {
    const char* kernel;
    std::initializer_list<const char*> arguments;  // as the source spells them
    LaunchConfig config;
    bool autoSync;
    uint32_t workspaceFromEnd;  // with HAVE_WORKSPACE: 1 for the last argument, 2 for the one before it
};

struct KernelArgument {
    const void* value;
    size_t bytes;
    bool isPointer;
};

using AnyFunction = void (*)();

// What cube cores run in place of a kernel, and how many cores of each kind a block starts.
struct Twin {
    AnyFunction onCube = nullptr;
    uint8_t cubes = 0;
    uint8_t vectors = 1;
};

Twin TwinOf(AnyFunction function);
bool IsOnCubeCore();

// The cores call `entry` with a copy of `call`. Returns an aclError.
int EnqueueProgramsKernel(const LaunchSite& site, const Twin& twin, void (*entry)(uint8_t* const*), const void* call,
                          size_t callBytes, std::initializer_list<KernelArgument> arguments);
// Makes it this core's system workspace, and returns the user's part.
void* EnterWorkspace(const void* workspace);
// The user's part of a workspace that begins with the system's.
uintptr_t PastSystemWorkspace(uintptr_t workspace);
// Unlike memcpy, it is no access of the kernel's.
void CopyCall(void* to, const void* from, size_t bytes);

template <typename T>
void TakeSystemWorkspace(T*& workspace)
{
    workspace = static_cast<T*>(EnterWorkspace(workspace));
}

// Stands for a kernel whose address cannot be had: one of several overloads, or a template whose arguments are deduced.
template <typename Kernel, typename... Values>
void InvokeKernel(Kernel kernel, Values... values)
{
    kernel(values...);
}

template <typename Call>
void RunOnCore(uint8_t* const* words)
{
    alignas(Call) unsigned char call[sizeof(Call)];
    CopyCall(call, words, sizeof(Call));
    (*reinterpret_cast<Call*>(call))();
}

template <typename Kernel, typename... Values>
int LaunchKernel(const LaunchSite& site, Kernel kernel, Values... values)
{
    static_assert((std::is_trivially_copyable_v<Values> && ...),
                  "a kernel takes only numbers, pointers and plain structures of those");
    [[maybe_unused]] size_t fromEnd = sizeof...(Values);
    [[maybe_unused]] const auto place = [&](auto& value) {
        using Value = std::remove_reference_t<decltype(value)>;
        if constexpr (std::is_pointer_v<Value>) {
            if (fromEnd == site.workspaceFromEnd && value != nullptr) {
                value = reinterpret_cast<Value>(PastSystemWorkspace(reinterpret_cast<uintptr_t>(value)));
            }
        }
        --fromEnd;
    };
    (place(values), ...);
#ifdef OPSIM_ENABLE_SIMT
    simt::ThreadCall threads = {site.config.threads, site.config.grid, nullptr, {}};
    if constexpr (std::is_pointer_v<Kernel>) {
        threads.function = reinterpret_cast<const void*>(kernel);
        threads.at = {static_cast<const char*>(threads.function) + 1};  // its first line
    }
    const Twin twin;
    auto call = [threads, kernel, values...] { simt::RunThreads(threads, [&] { kernel(values...); }); };
#else
    Twin twin;
    if constexpr (std::is_pointer_v<Kernel>) {
        twin = TwinOf(reinterpret_cast<AnyFunction>(kernel));
    } else {
        twin = TwinOf(reinterpret_cast<AnyFunction>(&InvokeKernel<Kernel, Values...>));
    }
    auto call = [onCube = twin.onCube, kernel, values...]() mutable {
        if (onCube == nullptr || !IsOnCubeCore()) {
            kernel(values...);
        } else if constexpr (std::is_pointer_v<Kernel>) {
            reinterpret_cast<Kernel>(onCube)(values...);
        } else {
            reinterpret_cast<void (*)(Kernel, Values...)>(onCube)(kernel, values...);
        }
    };
#endif
    return EnqueueProgramsKernel(site, twin, &RunOnCore<decltype(call)>, &call, sizeof(call),
                                 {{&values, sizeof(Values), std::is_pointer_v<Values>}...});
}

// The kernels of ascendc_library are launched with any pointer for a pointer, and with the address of a structure.
template <typename T>
struct LooseArgument {
    LooseArgument(T value) : value(value) {}
    template <typename U, std::enable_if_t<std::is_pointer_v<T> && !std::is_convertible_v<U*, T>, int> = 0>
    LooseArgument(U* pointer) : value(reinterpret_cast<T>(reinterpret_cast<uintptr_t>(pointer)))
    {
    }
    template <typename U = T, std::enable_if_t<std::is_class_v<U>, int> = 0>
    LooseArgument(const T* address) : value(*address)
    {
    }
    template <typename U, std::enable_if_t<!std::is_pointer_v<U> && std::is_convertible_v<U, T>, int> = 0>
    LooseArgument(U other) : value(other)
    {
    }
    operator T() const { return value; }

    T value;
};

template <typename... Parameters>
struct Signature {
    void (*function)(Parameters...);
};
struct UnknownSignature {};  // of overloads, and of a template whose arguments are deduced

struct SignatureProbe {
    template <typename... Parameters>
    Signature<Parameters...> operator()(void (*function)(Parameters...)) const
    {
        return {function};
    }
};

template <typename Kernel, typename Known, bool kLoose>
struct Launcher {
    template <typename... Values>
    void operator()(Values... values) const
    {
        LaunchKernel(site, kernel, values...);
    }

    const LaunchSite& site;
    Kernel kernel;
};

// Knowing the parameters lets NULL, 0 and braces be arguments, as in a call.
template <typename Kernel, typename... Parameters, bool kLoose>
struct Launcher<Kernel, Signature<Parameters...>, kLoose> {
    static_assert(!(std::is_reference_v<Parameters> || ...), "a kernel's parameters cannot be references");

    void operator()(std::conditional_t<kLoose, LooseArgument<Parameters>, Parameters>... values) const
    {
        LaunchKernel<void (*)(Parameters...), Parameters...>(site, signature.function, values...);
    }
    // The kernel may have default arguments.
    template <typename... Values, std::enable_if_t<(sizeof...(Values) < sizeof...(Parameters)), int> = 0>
    void operator()(Values... values) const
    {
        LaunchKernel(site, kernel, values...);
    }

    const LaunchSite& site;
    Kernel kernel;
    Signature<Parameters...> signature;
};

// `probed` hands the kernel's name to its argument, and `kernel` calls it.
template <bool kLoose, typename Probed, typename Kernel>
auto MakeLauncher(const LaunchSite& site, [[maybe_unused]] Probed probed, Kernel kernel)
{
    if constexpr (std::is_invocable_v<Probed, SignatureProbe>) {
        return Launcher<Kernel, std::invoke_result_t<Probed, SignatureProbe>, kLoose>{site, kernel,
                                                                                      probed(SignatureProbe{})};
    } else {
        return Launcher<Kernel, UnknownSignature, kLoose>{site, kernel};
    }
}

}  // namespace opsim

// Each object with a cube side calls this for its kernels. With `like`, the cores are those of that kernel.
extern "C" void opsim_add_twin(opsim::AnyFunction function, opsim::AnyFunction onCube, int cubes, int vectors,
                               opsim::AnyFunction like);
