// Text for reports.
#pragma once

#include <cstdarg>
#include <string>
#include <string_view>

namespace opsim {

std::string Format(const char* format, ...) __attribute__((format(printf, 1, 2)));
std::string FormatList(const char* format, va_list arguments);

// With its quotes.
std::string JsonString(std::string_view text);

}  // namespace opsim
