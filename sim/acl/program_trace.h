// Tracing the launches of a program for --profile, which names two open files in OPSMATH_SIM_TRACE_FILES.
#pragma once

namespace opsim {

// Steps go to the first file from here on. False if no trace is asked for.
bool BeginProgramTrace();
// Writes a line to the second for each launch that has ended since the last call.
void WriteProgramTrace();

}  // namespace opsim
