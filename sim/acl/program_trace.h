// Tracing the launches of a program for --profile, which names two open files in OPSMATH_SIM_TRACE_FILES.
#pragma once

namespace opsim {

// Steps go to the first file from here on.
void BeginProgramTrace();
// Writes a line for each launch to the second.
void EndProgramTrace();

}  // namespace opsim
