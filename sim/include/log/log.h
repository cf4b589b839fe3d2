// Logging and checks of operator host code. Errors reach aclGetRecentErrMsg. With ASCEND_SLOG_PRINT_TO_STDOUT=1 all
// that is at or above ASCEND_GLOBAL_LOG_LEVEL (0 debug, 1 info, 2 warning, 3 error) is printed too.
#pragma once

#include <unistd.h>

#include <cinttypes>
#include <string>
#include <vector>

#include "exe_graph/runtime/shape.h"
#include "graph/types.h"

namespace opsim {

enum class LogLevel { Debug, Info, Warning, Error };

bool LogsAt(LogLevel level);
void Log(LogLevel level, const char* file, int line, const std::string& subject, const char* format, ...)
    __attribute__((format(printf, 5, 6)));

inline std::string LogText(const std::string& text) { return text; }
inline std::string LogText(const char* text) { return text ? text : "nil"; }

template <typename Context>
auto LogText(const Context* context) -> decltype(LogText(context->GetNodeName()))
{
    return LogText(context ? context->GetNodeName() : nullptr);
}

template <typename Number>
auto LogText(Number number) -> decltype(std::to_string(number))
{
    return std::to_string(number);
}

}  // namespace opsim

namespace Ops::Base {

std::string ToString(ge::DataType dtype);
std::string ToString(ge::Format format);
std::string ToString(const gert::Shape& shape);
std::string ToString(const std::vector<const gert::Shape*>& shapes);

template <typename Subject>
std::string GetOpInfo(const Subject& subject)
{
    return opsim::LogText(subject);
}

inline const char* GetSafeStr(const char* text) { return text ? text : "nil"; }
inline const char* GetSafeStr(const std::string& text) { return text.c_str(); }

}  // namespace Ops::Base

#define OPSIM_LOG(level, subject, ...)                                                                       \
    do {                                                                                                     \
        if (opsim::LogsAt(opsim::LogLevel::level)) {                                                         \
            opsim::Log(opsim::LogLevel::level, __FILE__, __LINE__, opsim::LogText(subject), "" __VA_ARGS__); \
        }                                                                                                    \
    } while (0)

#define D_OP_LOGD(subject, ...) OPSIM_LOG(Debug, subject, __VA_ARGS__)
#define D_OP_LOGI(subject, ...) OPSIM_LOG(Info, subject, __VA_ARGS__)
#define D_OP_LOGW(subject, ...) OPSIM_LOG(Warning, subject, __VA_ARGS__)
#define D_OP_LOGE(subject, ...) OPSIM_LOG(Error, subject, __VA_ARGS__)

// In op_api code these names are those of opdev/op_log.h, whichever header comes first.
#ifndef OP_LOG_LIBOPAPI_ONLY
#define OP_LOGD(...) D_OP_LOGD(__VA_ARGS__)
#define OP_LOGI(...) D_OP_LOGI(__VA_ARGS__)
#define OP_LOGW(...) D_OP_LOGW(__VA_ARGS__)
#define OP_LOGE(...) D_OP_LOGE(__VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT OP_LOGE
#endif

#define REPORT_INNER_ERR_MSG(code, ...) D_OP_LOGE(code, __VA_ARGS__)
#define ASC_CPU_LOG_DEBUG(...) D_OP_LOGD("tiling", __VA_ARGS__)
#define ASC_CPU_LOG_INFO(...) D_OP_LOGI("tiling", __VA_ARGS__)
#define ASC_CPU_LOG_WARNING(...) D_OP_LOGW("tiling", __VA_ARGS__)
#define ASC_CPU_LOG_ERROR(...) D_OP_LOGE("tiling", __VA_ARGS__)

#ifndef unlikely
#define unlikely(condition) __builtin_expect(static_cast<bool>(condition), 0)
#define likely(condition) __builtin_expect(static_cast<bool>(condition), 1)
#endif

#define OP_CHECK_IF(condition, log, leave) \
    do {                                   \
        if (condition) {                   \
            log;                           \
            leave;                         \
        }                                  \
    } while (0)

#define OP_CHECK_NULL_WITH_CONTEXT(context, pointer) \
    OP_CHECK_IF((pointer) == nullptr, D_OP_LOGE(context, "%s is null", #pointer), return ge::GRAPH_FAILED)

// An error about one aspect of a parameter: what came, then what was expected or why it is wrong.
#define OPSIM_LOG_INVALID(subject, aspect, name, actual, link, detail)                                             \
    D_OP_LOGE(subject, "%s of %s is %s%s%s", aspect, opsim::LogText(name).c_str(), opsim::LogText(actual).c_str(), \
              link, opsim::LogText(detail).c_str())
#define OPSIM_LOG_EXPECTED(aspect, subject, name, actual, expected) \
    OPSIM_LOG_INVALID(subject, aspect, name, actual, ", but should be ", expected)
#define OPSIM_LOG_REASON(aspect, subject, name, actual, reason) \
    OPSIM_LOG_INVALID(subject, aspect, name, actual, ": ", reason)

#define OP_LOGE_WITH_INVALID_INPUT(subject, name) D_OP_LOGE(subject, "%s is missing", opsim::LogText(name).c_str())
#define OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON(subject, name, reason) \
    D_OP_LOGE(subject, "%s is invalid: %s", opsim::LogText(name).c_str(), opsim::LogText(reason).c_str())
#define OP_LOGE_FOR_INVALID_GRAPH_NODE(subject, reason) D_OP_LOGE(subject, "%s", opsim::LogText(reason).c_str())
#define OP_LOGE_FOR_FILE_PATH OP_LOGE_FOR_INVALID_ARGUMENT_WITH_REASON
#define OP_LOGE_FOR_FILE_OPEN(subject, path, reason) OPSIM_LOG_REASON("the opening", subject, path, "refused", reason)
#define OP_LOGE_FOR_FILE_PARSE(subject, path, reason) OPSIM_LOG_REASON("the content", subject, path, "invalid", reason)
#define OP_LOGE_FOR_INVALID_CONFIG(subject, file, item, ...) \
    OPSIM_LOG_EXPECTED(opsim::LogText(item).c_str(), subject, file, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON(subject, file, item, ...) \
    OPSIM_LOG_REASON(opsim::LogText(item).c_str(), subject, file, __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_CONFIGS_WITH_REASON OP_LOGE_FOR_INVALID_CONFIG_WITH_REASON
#define OP_LOGE_WITH_INVALID_ATTR(...) OPSIM_LOG_EXPECTED("the value", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_ATTR_SIZE(...) OPSIM_LOG_EXPECTED("the length", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPE(...) OPSIM_LOG_EXPECTED("the shape", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_SHAPESIZE(...) OPSIM_LOG_EXPECTED("the size", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_FORMAT(...) OPSIM_LOG_EXPECTED("the format", __VA_ARGS__)
#define OP_LOGE_WITH_INVALID_INPUT_DTYPE(...) OPSIM_LOG_EXPECTED("the dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE(...) OPSIM_LOG_EXPECTED("the shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPE_WITH_REASON(...) OPSIM_LOG_REASON("the shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPES_WITH_REASON(...) OPSIM_LOG_REASON("the shape", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM(...) OPSIM_LOG_EXPECTED("the rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIM_WITH_REASON(...) OPSIM_LOG_REASON("the rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPEDIMS_WITH_REASON(...) OPSIM_LOG_REASON("the rank", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE(...) OPSIM_LOG_EXPECTED("the size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZE_WITH_REASON(...) OPSIM_LOG_REASON("the size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_SHAPESIZES_WITH_REASON(...) OPSIM_LOG_REASON("the size", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT(...) OPSIM_LOG_EXPECTED("the format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMAT_WITH_REASON(...) OPSIM_LOG_REASON("the format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_FORMATS_WITH_REASON(...) OPSIM_LOG_REASON("the format", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE(...) OPSIM_LOG_EXPECTED("the dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPE_WITH_REASON(...) OPSIM_LOG_REASON("the dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_DTYPES_WITH_REASON(...) OPSIM_LOG_REASON("the dtype", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUM(...) OPSIM_LOG_EXPECTED("the tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_TENSORNUMS_WITH_REASON(...) OPSIM_LOG_REASON("the tensor count", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE(...) OPSIM_LOG_EXPECTED("the value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUE_WITH_REASON(...) OPSIM_LOG_REASON("the value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_VALUES_WITH_REASON(...) OPSIM_LOG_REASON("the value", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE(...) OPSIM_LOG_EXPECTED("the length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_LISTSIZE_WITH_REASON(...) OPSIM_LOG_REASON("the length", __VA_ARGS__)
#define OP_LOGE_FOR_INVALID_STRIDE(...) OPSIM_LOG_EXPECTED("the stride", __VA_ARGS__)
