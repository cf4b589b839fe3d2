// Logging and early returns in op_api code.
#pragma once

#include <cstdint>

#include "opdev/op_errno.h"

namespace opsim::opdev {

// Leaves the text, after the name of the aclnn function under way, for aclGetRecentErrMsg. Returns `status`.
int32_t Fail(int32_t status, const char* format, ...) __attribute__((format(printf, 2, 3)));

enum class LogLevel { Debug, Info, Warning, Error };

// Whether ASCEND_SLOG_PRINT_TO_STDOUT and ASCEND_GLOBAL_LOG_LEVEL ask for that level.
bool Logs(LogLevel level);
void Log(LogLevel level, const char* format, ...) __attribute__((format(printf, 2, 3)));

}  // namespace opsim::opdev

#define OPSIM_API_LOG(level, ...)                                          \
    do {                                                                   \
        if (opsim::opdev::Logs(opsim::opdev::LogLevel::level)) {           \
            opsim::opdev::Log(opsim::opdev::LogLevel::level, __VA_ARGS__); \
        }                                                                  \
    } while (false)

// Tiling code has macros of these names with other parameters.
#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#undef OP_LOGE
#undef OP_EVENT
#undef OP_CHECK
#undef OP_LOGE_WITHOUT_REPORT

#define OP_LOGD(...) OPSIM_API_LOG(Debug, __VA_ARGS__)
#define OP_LOGI(...) OPSIM_API_LOG(Info, __VA_ARGS__)
#define OP_EVENT(...) OPSIM_API_LOG(Info, __VA_ARGS__)
#define OP_LOGW(...) OPSIM_API_LOG(Warning, __VA_ARGS__)
#define OP_LOGE_WITHOUT_REPORT(status, ...) OPSIM_API_LOG(Error, __VA_ARGS__)
#define OP_LOGE(status, ...) static_cast<void>(opsim::opdev::Fail(status, __VA_ARGS__))

#ifndef unlikely
#define unlikely(condition) __builtin_expect((condition), 0)
#define likely(condition) __builtin_expect((condition), 1)
#endif

#define OP_CHECK(condition, log, leave) \
    do {                                \
        if (!(condition)) {             \
            log;                        \
            leave;                      \
        }                               \
    } while (false)

#define OP_CHECK_NO_RETURN(condition, log) OP_CHECK(condition, log, )
#define CHECK_COND(condition, status, ...) OP_CHECK(condition, OP_LOGE(status, __VA_ARGS__), return status)
#define CHECK_RET(condition, result) \
    OP_CHECK(condition, OP_LOGE_WITHOUT_REPORT(ACLNN_ERR_INNER, "%s does not hold", #condition), return result)
#define OP_CHECK_NOTNULL(pointer) CHECK_COND((pointer) != nullptr, ACLNN_ERR_INNER_NULLPTR, "%s is null", #pointer)
#define CHECK_RET_CODE(call, ...)                                           \
    do {                                                                    \
        const int32_t opsimStatus = (call);                                 \
        CHECK_COND(opsimStatus == ACLNN_SUCCESS, opsimStatus, __VA_ARGS__); \
    } while (false)
