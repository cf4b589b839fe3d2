// The bounds-checked memory and string functions that CANN's host code uses.
#pragma once

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstring>

using errno_t = int;

#define EOK 0
#define EINVAL_AND_RESET (EINVAL | 128)
#define ERANGE_AND_RESET (ERANGE | 128)
#define EOVERLAP_AND_RESET 182
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL
#define SECUREC_STRING_MAX_LEN 0x7fffffffUL

namespace opsim {

inline errno_t CheckDestination(const void* destination, size_t capacity)
{
    if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN) {
        return ERANGE;
    }
    return destination ? EOK : EINVAL;
}

}  // namespace opsim

// A count past the capacity fills the capacity and fails.
inline errno_t memset_s(void* destination, size_t capacity, int byte, size_t count)
{
    if (const errno_t error = opsim::CheckDestination(destination, capacity)) {
        return error;
    }
    memset(destination, byte, count < capacity ? count : capacity);
    return count > capacity ? ERANGE_AND_RESET : EOK;
}

// A copy that fails clears the destination.
inline errno_t memmove_s(void* destination, size_t capacity, const void* source, size_t count)
{
    if (const errno_t error = opsim::CheckDestination(destination, capacity)) {
        return error;
    }
    if (!source || count > capacity) {
        memset(destination, 0, capacity);
        return source ? ERANGE_AND_RESET : EINVAL_AND_RESET;
    }
    memmove(destination, source, count);
    return EOK;
}

inline errno_t memcpy_s(void* destination, size_t capacity, const void* source, size_t count)
{
    const auto to = reinterpret_cast<size_t>(destination);
    const auto from = reinterpret_cast<size_t>(source);
    const errno_t error = memmove_s(destination, capacity, source, count);
    if (error == EOK && to != from && (to > from ? to - from : from - to) < count) {
        memset(destination, 0, capacity);
        return EOVERLAP_AND_RESET;
    }
    return error;
}

inline errno_t strncpy_s(char* destination, size_t capacity, const char* source, size_t count)
{
    if (const errno_t error = opsim::CheckDestination(destination, capacity)) {
        return error;
    }
    const size_t length = source ? strnlen(source, count) : 0;
    if (!source || length >= capacity) {
        destination[0] = '\0';
        return source ? ERANGE_AND_RESET : EINVAL_AND_RESET;
    }
    memmove(destination, source, length);
    destination[length] = '\0';
    return EOK;
}

inline errno_t strcpy_s(char* destination, size_t capacity, const char* source)
{
    return strncpy_s(destination, capacity, source, source ? strlen(source) : 0);
}

inline errno_t strncat_s(char* destination, size_t capacity, const char* source, size_t count)
{
    if (const errno_t error = opsim::CheckDestination(destination, capacity)) {
        return error;
    }
    const size_t used = strnlen(destination, capacity);
    const errno_t error =
        used == capacity ? EINVAL_AND_RESET : strncpy_s(destination + used, capacity - used, source, count);
    if (error != EOK) {
        destination[0] = '\0';
    }
    return error;
}

inline errno_t strcat_s(char* destination, size_t capacity, const char* source)
{
    return strncat_s(destination, capacity, source, source ? strlen(source) : 0);
}

// The printing functions return the length, or -1 if the text does not fit.
inline int vsnprintf_s(char* destination, size_t capacity, size_t count, const char* format, va_list arguments)
{
    if (opsim::CheckDestination(destination, capacity) != EOK || !format) {
        return -1;
    }
    const size_t room = count < capacity ? count + 1 : capacity;
    const int length = vsnprintf(destination, room, format, arguments);
    if (length >= 0 && static_cast<size_t>(length) < room) {
        return length;
    }
    if (count >= capacity) {
        destination[0] = '\0';
    }
    return -1;
}

inline int vsprintf_s(char* destination, size_t capacity, const char* format, va_list arguments)
{
    return vsnprintf_s(destination, capacity, capacity, format, arguments);
}

inline int snprintf_s(char* destination, size_t capacity, size_t count, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf_s(destination, capacity, count, format, arguments);
    va_end(arguments);
    return length;
}

template <typename... Arguments>
int sprintf_s(char* destination, size_t capacity, const char* format, Arguments... arguments)
{
    return snprintf_s(destination, capacity, capacity, format, arguments...);
}
