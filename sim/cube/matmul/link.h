// A Matmul call's way to the engine: direct on a cube core, and by letters from a vector core.
#pragma once

#include "core/mailbox.h"
#include "cube/matmul/object.h"

namespace opsim::mm {

// From either of two cores. This is no meeting of cores, so the time limit goes on counting, and ends an endless loop.
inline Letter Receive(RunningCore& core, uint32_t preferred, uint32_t other, const char* call, CallSite at)
{
    const uint32_t ticks = core.task.ticks;
    Letter letter = ReceiveLetter(core, preferred, other, call, at);
    core.task.ticks = ticks;
    return letter;
}

// Returns how many answers the core has now asked for.
uint64_t Submit(const Object& object, Request request);
// On the cube core. Its answers go to the vector cores with these indices in the block.
void CarryOut(const Request& request, const std::vector<uint32_t>& answered);
// Lets the cube core serve the other vector core again, though no GetTensorC has come.
void ReleaseSums(const Object& object, CallSite at);
uint64_t AnswersAskedFor();
void AwaitAnswer(uint64_t answer, const char* call, CallSite at);

// With enableMixDualMaster, the cube core starts a product when its vector cores have reached the same call.
void JoinVectorCores(CallSite at);
void AnswerVectorCores(CallSite at);

// Where the cube core finds a tensor of this core's. One in the UB has a place in the system workspace.
Address OnCube(const Address& address, CallSite at);
// Copies a tensor in the UB to that place.
void Stage(const Given& tensor, CallSite at);
void FetchIntoUb(const Address& to, const Address& from, const Rectangle& bytes, CallSite at);
// The pipe waits for the copies so far.
void AwaitFetches(pipe_t pipe, CallSite at);

}  // namespace opsim::mm
