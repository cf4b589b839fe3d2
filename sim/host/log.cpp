// The log of operator host code.
#include "log/log.h"

#include <cstdlib>
#include <cstring>

#include "graph/utils/type_utils.h"
#include "host/failure.h"
#include "host/findings.h"
#include "opsim/recent_error.h"

namespace opsim {
namespace {

bool Prints(LogLevel level)
{
    const char* printing = getenv("ASCEND_SLOG_PRINT_TO_STDOUT");
    const char* threshold = getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return printing && strcmp(printing, "1") == 0 &&
           static_cast<int>(level) >= (threshold ? atoi(threshold) : static_cast<int>(LogLevel::Error));
}

void Write(LogLevel level, const std::string& text)
{
    if (level == LogLevel::Error) {
        RecordError("%s", text.c_str());
    }
    if (Prints(level)) {
        constexpr const char* kNames[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
        printf("[%s] %s\n", kNames[static_cast<int>(level)], text.c_str());
    }
}

}  // namespace

void LogError(const std::string& text) { Write(LogLevel::Error, text); }

bool LogsAt(LogLevel level) { return level == LogLevel::Error || Prints(level); }

void Log(LogLevel level, const char* file, int line, const std::string& subject, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const std::string message = FormatList(format, arguments);
    va_end(arguments);
    if (level == LogLevel::Error) {
        LoggedErrors::Add(message);
    }
    Write(level, Format("%s: %s (%s:%d)", subject.c_str(), message.c_str(), basename(file), line));
}

}  // namespace opsim

namespace Ops::Base {

std::string ToString(ge::DataType dtype) { return ge::TypeUtils::DataTypeToSerialString(dtype); }
std::string ToString(ge::Format format) { return ge::GetFormatName(format); }

std::string ToString(const gert::Shape& shape)
{
    std::string text;
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis == 0 ? "" : ", ") + std::to_string(shape.GetDim(axis));
    }
    return "[" + text + "]";
}

std::string ToString(const std::vector<const gert::Shape*>& shapes)
{
    return "[" + opsim::Joined(shapes, [](const gert::Shape* shape) { return shape ? ToString(*shape) : "nil"; }) + "]";
}

}  // namespace Ops::Base
