// Messages between the cores of one block, as a Matmul's clients and their server exchange them.
// A message orders its sender and its receiver as a flag between cores does. Unread ones are no finding.
#pragma once

#include <memory>

#include "core/chip.h"

namespace opsim {

class RunningCore;

struct Letter {
    uint32_t sender;  // the core's number
    std::shared_ptr<void> body;
};

// Never waits. The message leaves when the earlier work of `after` is complete; with Pipe::Scalar, at once.
// `call` names the step in traces and findings.
void SendLetter(RunningCore& core, uint32_t receiver, Pipe after, std::shared_ptr<void> body, const char* call,
                CallSite at);

// Stalls the scalar pipe until the oldest unread message of that core is there.
Letter ReceiveLetter(RunningCore& core, uint32_t sender, const char* call, CallSite at);

// The same from whichever of two cores has one. If both have, it is `preferred`, so swap them to be fair.
// The choice is the same on every run.
Letter ReceiveLetter(RunningCore& core, uint32_t preferred, uint32_t other, const char* call, CallSite at);

// The library `user` takes the first `count` flags between cores. A kernel that uses them too on this core is warned.
void ReserveCrossCoreFlags(RunningCore& core, uint32_t count, const char* user, CallSite at);

}  // namespace opsim
