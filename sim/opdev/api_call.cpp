// The aclnn function under way: its name in messages, its tensors, and the checks of its arguments.
#include <cstdio>

#include "core/text.h"
#include "op_api/aclnn_check.h"
#include "op_api/op_api_def.h"
#include "opsim/recent_error.h"

namespace opsim::opdev {
namespace {

thread_local const ApiCall* currentCall = nullptr;

std::string Message(const char* format, va_list arguments)
{
    return (currentCall ? currentCall->name + std::string(": ") : "") + FormatList(format, arguments);
}

std::string NameAt(const std::string& names, size_t index)
{
    size_t begin = 0;
    for (; index > 0; --index) {
        begin = names.find_first_not_of(' ', names.find(',', begin) + 1);
    }
    return names.substr(begin, names.find(',', begin) - begin);
}

}  // namespace

int32_t Fail(int32_t status, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const std::string message = Message(format, arguments);
    va_end(arguments);
    RecordError("%s", message.c_str());
    if (Logs(LogLevel::Error)) {
        std::printf("[ERROR] %s\n", message.c_str());
    }
    return status;
}

bool Logs(LogLevel level)
{
    const char* prints = std::getenv("ASCEND_SLOG_PRINT_TO_STDOUT");
    const char* least = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
    return prints && std::atoi(prints) == 1 && level >= (least ? LogLevel{std::atoi(least)} : LogLevel::Error);
}

void Log(LogLevel level, const char* format, ...)
{
    constexpr const char* kLevelNames[] = {"DEBUG", "INFO", "WARNING", "ERROR"};
    va_list arguments;
    va_start(arguments, format);
    std::printf("[%s] %s\n", kLevelNames[static_cast<int>(level)], Message(format, arguments).c_str());
    va_end(arguments);
}

ApiCall::ApiCall(const char* name, TensorParameters inputs, TensorParameters outputs)
    : name(name), inputs(std::move(inputs)), outputs(std::move(outputs))
{
    currentCall = currentCall ? currentCall : this;
}

ApiCall::~ApiCall() { currentCall = currentCall == this ? nullptr : currentCall; }

const ApiCall* ApiCall::Current() { return currentCall; }

void Note(TensorParameters& parameters, const aclTensor* tensor)
{
    const aclTensorList alone(&tensor, 1);
    Note(parameters, &alone);
}

void Note(TensorParameters& parameters, const aclTensorList* tensors)
{
    parameters.emplace_back();
    for (uint64_t index = 0; tensors && index < tensors->Size(); ++index) {
        parameters.back().push_back((*tensors)[index] ? (*tensors)[index]->SharedStorage() : nullptr);
    }
}

bool HasResultPointers(const uint64_t* workspaceSize, aclOpExecutor* const* executor)
{
    return AllGiven({workspaceSize, executor}, "workspaceSize, executor");
}

bool AllGiven(std::initializer_list<const void*> pointers, const char* names)
{
    const auto missing = std::find(pointers.begin(), pointers.end(), nullptr);
    return missing == pointers.end() || !IsNullptr(*missing, NameAt(names, missing - pointers.begin()).c_str());
}

bool AllOfOneShape(std::initializer_list<const aclTensor*> tensors, const char* names)
{
    const aclTensor* first = *tensors.begin();
    for (const aclTensor* const& other : tensors) {
        OPSIM_REQUIRE(other->GetViewShape() == first->GetViewShape(), return false,
                      "%s has shape %s and %s has %s; they must be the same", NameAt(names, 0).c_str(),
                      OPSIM_SHAPE_TEXT(first), NameAt(names, &other - tensors.begin()).c_str(),
                      OPSIM_SHAPE_TEXT(other));
    }
    const size_t rank = first->GetViewShape().GetDimNum();
    OPSIM_REQUIRE(rank <= op::MAX_SUPPORT_DIMS_NUMS, return false, "%s has rank %zu; allowed: at most %zu",
                  NameAt(names, 0).c_str(), rank, op::MAX_SUPPORT_DIMS_NUMS);
    return true;
}

}  // namespace opsim::opdev
