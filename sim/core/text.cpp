#include "core/text.h"

#include <cstdio>
#include <cstdlib>

namespace opsim {

std::string FormatList(const char* format, va_list arguments)
{
    char* text = nullptr;
    if (vasprintf(&text, format, arguments) < 0) {
        return format;
    }
    std::string result = text;
    std::free(text);
    return result;
}

std::string Format(const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    std::string text = FormatList(format, arguments);
    va_end(arguments);
    return text;
}

std::string JsonString(std::string_view text)
{
    std::string quoted = "\"";
    for (const char c : text) {
        if (c == '"' || c == '\\' || static_cast<unsigned char>(c) < ' ') {
            quoted += Format("\\u%04x", c);
        } else {
            quoted += c;
        }
    }
    return quoted + '"';
}

}  // namespace opsim
