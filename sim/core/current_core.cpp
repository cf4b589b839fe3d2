// Compiled by itself and never inlined, so that no caller keeps the address of one thread's variable while its fiber
// moves to another.
#include "core/current_core.h"

namespace opsim {
namespace {

thread_local RunningCore* currentCore = nullptr;

}  // namespace

__attribute__((noipa)) RunningCore* CoreOnThisThread() { return currentCore; }

__attribute__((noipa)) void SetCoreOnThisThread(RunningCore* core) { currentCore = core; }

}  // namespace opsim
