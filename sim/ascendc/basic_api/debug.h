// Debugging: printing and assertions.
#pragma once

#include "basic_api/tensor.h"

// The C library's printf on the host. On a core, the text is kept until the launch ends.
extern "C" int opsim_printf(const char* format, ...);

namespace opsim {

// An argument of printf, in each of the forms that a conversion may ask for.
struct Printable {
    template <typename T>
    Printable(const T& value)
    {
        if constexpr (std::is_convertible_v<const T&, const volatile void*>) {
            integer = reinterpret_cast<int64_t>(static_cast<const volatile void*>(value));
            isText = std::is_convertible_v<const T&, const char*>;
        } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
            integer = static_cast<int64_t>(value);
            real = static_cast<double>(integer);
        } else {
            real = static_cast<double>(value);
            integer = real > -0x1p63 && real < 0x1p63 ? static_cast<int64_t>(real) : 0;
        }
    }

    int64_t integer = 0;
    double real = 0;
    bool isText = false;
};

struct Message {
    const char* format;
    const Printable* arguments;
    size_t count;
};

// Host code that shares a file with kernels also gets their printf and their assert.
bool IsOnHost();
void Print(const Message& message);
void Dump(const Operand& tensor, uint32_t label, uint32_t count, const AscendC::ShapeInfo& shape, CallSite at);
bool PointsIntoUb(const void* pointer);
// A pointer has no address space here, so its value must tell.
Address AddressToDump(const void* pointer);
void FailAssertion(const char* condition, const Message& message, CallSite at);
void PrintSystemCounter(uint32_t label, CallSite at);
void FailOnTrap(CallSite at);
OPSIM_API void FailDebugAssertion(const char* condition);

template <typename... Args>
OPSIM_API void FailAssertionWith(const char* condition, const char* format = "", const Args&... args)
{
    const Printable arguments[] = {args..., 0};
    FailAssertion(condition, {format, arguments, sizeof...(args)}, OPSIM_CALLER);
}

}  // namespace opsim

namespace AscendC {

template <typename... Args>
void printf(const char* format, const Args&... args)
{
    if constexpr ((std::is_scalar_v<std::decay_t<Args>> && ...)) {
        if (opsim::IsOnHost()) {
            opsim_printf(format, args...);
            return;
        }
    }
    const opsim::Printable arguments[] = {args..., 0};
    opsim::Print({format, arguments, sizeof...(args)});
}

template <typename... Args>
void PRINTF(const char* format, const Args&... args)
{
    AscendC::printf<Args...>(format, args...);
}

template <typename T>
OPSIM_API void DumpTensor(const LocalTensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                          const ShapeInfo& shapeInfo = {})
{
    opsim::Dump(opsim::OperandOf(tensor), desc, dumpSize, shapeInfo, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void DumpTensor(const GlobalTensor<T>& tensor, uint32_t desc, uint32_t dumpSize,
                          const ShapeInfo& shapeInfo = {})
{
    opsim::Dump(opsim::OperandOf(tensor), desc, dumpSize, shapeInfo, OPSIM_CALLER);
}

template <typename T, template <typename> class Tensor>
OPSIM_API void DumpAccChkPoint(const Tensor<T>& tensor, uint32_t index, uint32_t countOff, uint32_t dumpSize)
{
    OPSIM_ON_BEHALF_OF_CALLER;
    DumpTensor(tensor[countOff], index, dumpSize, {});
}

OPSIM_API inline void PrintTimeStamp(uint32_t descId) { opsim::PrintSystemCounter(descId, OPSIM_CALLER); }

OPSIM_API inline void Trap() { opsim::FailOnTrap(OPSIM_CALLER); }

}  // namespace AscendC

// The C library's would misread these types.
template <typename... Args, std::enable_if_t<(opsim::kIsOneOf<std::decay_t<Args>, half, bfloat16_t> || ...), int> = 0>
void printf(const char* format, Args&&... args)
{
    AscendC::printf(format, args...);
}

OPSIM_API inline void asc_time_stamp(uint32_t descId) { opsim::PrintSystemCounter(descId, OPSIM_CALLER); }

template <typename T>
OPSIM_API void asc_dump_gm(const T* input, uint32_t desc, uint32_t dumpSize)
{
    opsim::Dump({opsim::GlobalAddressOf(input), opsim::kDTypeOf<T>}, desc, dumpSize, {}, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void asc_dump_ubuf(const T* input, uint32_t desc, uint32_t dumpSize)
{
    opsim::Dump({opsim::UbAddressOf(input), opsim::kDTypeOf<T>}, desc, dumpSize, {}, OPSIM_CALLER);
}

template <typename T>
OPSIM_API void asc_dump(const T* input, uint32_t desc, uint32_t dumpSize)
{
    opsim::Dump({opsim::AddressToDump(input), opsim::kDTypeOf<T>}, desc, dumpSize, {}, OPSIM_CALLER);
}

#if OPSIM_HAS_CUBE
template <typename T>
OPSIM_API void asc_dump_l1buf(const T* input, uint32_t desc, uint32_t dumpSize)
{
    opsim::Dump({opsim::LocalAddressOf(input, opsim::Space::L1), opsim::kDTypeOf<T>}, desc, dumpSize, {}, OPSIM_CALLER);
}

// Of the L0C, despite its name.
template <typename T>
OPSIM_API void asc_dump_cbuf(const T* input, uint32_t desc, uint32_t dumpSize)
{
    opsim::Dump({opsim::LocalAddressOf(input, opsim::Space::L0C), opsim::kDTypeOf<T>}, desc, dumpSize, {},
                OPSIM_CALLER);
}
#endif

// Marks for the toolkit's own tracer, which are off in an operator project.
#define TRACE_START(...)
#define TRACE_STOP(...)

#define ascendc_assert(condition, ...) ((condition) ? void() : ::opsim::FailAssertionWith(#condition, ##__VA_ARGS__))
#ifdef OPSIM_REPLACES_ASSERT  // see opsim/program/assert.h
#undef assert
#endif
#ifndef assert
#define assert(...) ascendc_assert(__VA_ARGS__)
#endif

// The device compiler drops these. Their conditions are checked here, but the code that they would run is not even
// compiled: no device build has ever kept it valid.
#define ASSERT(...) ((__VA_ARGS__) ? void() : ::opsim::FailDebugAssertion(#__VA_ARGS__))
#define ASCENDC_ASSERT(condition, ...) ASSERT(condition)
#define ASCENDC_DEBUG_ASSERT(condition, ...) ASSERT(condition)
#define KERNEL_LOG(...)
