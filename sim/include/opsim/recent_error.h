// The calling thread's error text, which aclGetRecentErrMsg hands out.
#pragma once

namespace opsim {

// Adds a line.
void RecordError(const char* format, ...) __attribute__((format(printf, 1, 2)));

// The lines recorded since the last call, or null; valid until the next call on this thread.
const char* TakeRecentError();

}  // namespace opsim
