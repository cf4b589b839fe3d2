#include "opsim/recent_error.h"

#include <cstdarg>
#include <string>

#include "core/text.h"

namespace opsim {
namespace {

// A program that never asks must not collect messages without end.
constexpr size_t kMaxPendingBytes = 1 << 16;

thread_local std::string pending;
thread_local std::string taken;

}  // namespace

void RecordError(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const std::string line = FormatList(format, arguments);
    va_end(arguments);
    if (pending.size() > kMaxPendingBytes) {
        pending.clear();
    }
    pending += pending.empty() ? line : "\n" + line;
}

const char* TakeRecentError()
{
    taken = std::move(pending);
    pending.clear();
    return taken.empty() ? nullptr : taken.c_str();
}

}  // namespace opsim
