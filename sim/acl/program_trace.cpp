#include "acl/program_trace.h"

#include <cstdio>
#include <cstdlib>

// Of trace/trace.cpp.
extern "C" void opsim_trace_reset(int file, int manner);
extern "C" const char* opsim_trace_launch(size_t index);

namespace opsim {
namespace {

constexpr int kChecked = 0;
int launchesFile = -1;

}  // namespace

void BeginProgramTrace()
{
    const char* files = std::getenv("OPSMATH_SIM_TRACE_FILES");
    if (int steps = -1; files != nullptr && std::sscanf(files, "%d,%d", &steps, &launchesFile) == 2) {
        opsim_trace_reset(steps, kChecked);
    }
}

void EndProgramTrace()
{
    for (size_t index = 0; launchesFile >= 0 && opsim_trace_launch(index) != nullptr; ++index) {
        dprintf(launchesFile, "%s\n", opsim_trace_launch(index));
    }
}

}  // namespace opsim
