#include "acl/program_trace.h"

#include <cstdio>
#include <cstdlib>
#include <mutex>

// Of trace/trace.cpp.
extern "C" void opsim_trace_reset(int file, int manner);
extern "C" const char* opsim_trace_launch(size_t index);

namespace opsim {
namespace {

constexpr int kChecked = 0;
constexpr const char* kVariable = "OPSMATH_SIM_TRACE_FILES";

int launchesFile = -1;
size_t launchesWritten = 0;
std::mutex writing;

}  // namespace

bool BeginProgramTrace()
{
    const char* files = std::getenv(kVariable);
    int steps = -1;
    if (files == nullptr || std::sscanf(files, "%d,%d", &steps, &launchesFile) != 2) {
        return false;
    }
    unsetenv(kVariable);  // a child would write over this process's steps
    opsim_trace_reset(steps, kChecked);
    return true;
}

void WriteProgramTrace()
{
    const std::lock_guard lock(writing);
    for (; launchesFile >= 0 && opsim_trace_launch(launchesWritten) != nullptr; ++launchesWritten) {
        dprintf(launchesFile, "%s\n", opsim_trace_launch(launchesWritten));
    }
}

}  // namespace opsim
