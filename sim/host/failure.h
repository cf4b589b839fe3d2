// How a failure travels inside the host library: thrown where it is found, recorded at the public function.
#pragma once

#include <stdexcept>
#include <string>
#include <vector>

#include "core/text.h"

namespace opsim {

// The statuses of aclnn.
constexpr int32_t kNullPointer = 161001;
constexpr int32_t kInvalidParameter = 161002;
constexpr int32_t kRuntimeError = 361001;
constexpr int32_t kInternalError = 561000;
constexpr int32_t kInferShapeError = 561001;
constexpr int32_t kTilingError = 561002;
constexpr int32_t kKernelNotFound = 561003;
constexpr int32_t kPackageNotFound = 561112;

struct Failure : std::runtime_error {
    Failure(int32_t code, const std::string& cause) : std::runtime_error(cause), status(code) {}
    int32_t status;
};

// Leaves the text for aclGetRecentErrMsg, and prints it where the log is printed.
void LogError(const std::string& text);

#define OPSIM_FAIL_IF(condition, status, ...)                         \
    do {                                                              \
        if (condition) {                                              \
            throw opsim::Failure(status, opsim::Format(__VA_ARGS__)); \
        }                                                             \
    } while (false)

template <typename Range, typename ToText>
std::string Joined(const Range& items, ToText toText, const char* separator = ", ")
{
    std::string text;
    const char* before = "";
    for (const auto& item : items) {
        text += before;
        text += toText(item);
        before = separator;
    }
    return text;
}

}  // namespace opsim
