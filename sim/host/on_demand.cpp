#include "host/on_demand.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "host/failure.h"

namespace opsim {
namespace {

constexpr const char* kOnDemand = "/on_demand";

// Its outcome is read from the files that it leaves, since a program that ignores SIGCHLD gets no exit status.
void RunScript(const std::string& script, const std::string& row, const std::string& key)
{
    const char* const arguments[] = {"sh", script.c_str(), row.c_str(), key.c_str(), nullptr};
    pid_t child = 0;
    const int error = posix_spawn(&child, "/bin/sh", nullptr, nullptr, const_cast<char* const*>(arguments), environ);
    OPSIM_FAIL_IF(error != 0, kKernelNotFound, "%s cannot be started: %s", script.c_str(), strerror(error));
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
}

}  // namespace

bool IsOnDemand(const std::string& kernelFolder)
{
    std::error_code absent;
    return std::filesystem::is_symlink(kernelFolder + kOnDemand, absent);
}

std::string CompiledOnDemand(const std::string& kernelFolder, size_t row, uint64_t key)
{
    const auto exists = [](const std::string& path) { return access(path.c_str(), F_OK) == 0; };
    const std::string folder = kernelFolder + kOnDemand;
    const std::string stem = folder + "/row" + std::to_string(row) + "_key" + std::to_string(key);
    const std::string library = stem + ".so", refusal = stem + ".txt", script = folder + "/compile.sh";
    OPSIM_FAIL_IF(!exists(script), kKernelNotFound, "its sources have changed since this build; build it again");
    if (!exists(library) && !exists(refusal)) {
        RunScript(script, std::to_string(row), std::to_string(key));
    }
    if (!exists(library)) {
        std::string cause;
        std::getline(std::ifstream(refusal), cause);
        throw Failure(kKernelNotFound, cause.empty() ? script + " ended without compiling its kernel" : cause);
    }
    return library;
}

}  // namespace opsim
