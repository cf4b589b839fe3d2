// The core whose fiber runs on this thread.
#pragma once

namespace opsim {

class RunningCore;

// Null on a thread that is not running a kernel.
RunningCore* CoreOnThisThread();
void SetCoreOnThisThread(RunningCore* core);

}  // namespace opsim
