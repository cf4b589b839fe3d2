// The rules that only the core can check. docs/sanitizer.md explains each.
#pragma once

#include "core/finding.h"

namespace opsim::rules {

inline constexpr Rule kUbOverBudget = {"ub-over-budget",
                                       "count every buffer, double buffers twice, when tiling divides that memory"};
inline constexpr Rule kTooManyBuffers = {"too-many-buffers",
                                         "cut several tensors from one TBuf; for a TBufPool, raise its bufIDSize"};
inline constexpr Rule kSecondPipe = {"second-pipe",
                                     "create one TPipe and pass it by pointer, or call Destroy on the first"};
inline constexpr Rule kIdlePipe = {"idle-pipe", "remove the TPipe that is not used, or pass it on by pointer", false};
inline constexpr Rule kBufferNotInitialised = {
    "buffer-not-initialized", "call InitBuffer on every path that uses it, and again after TPipe::Reset"};
inline constexpr Rule kNoFreeBuffer = {"no-free-buffer",
                                       "call FreeTensor on every path, or give InitBuffer more buffers"};
inline constexpr Rule kDequeEmpty = {"deque-empty", "pair each DeQue with an earlier EnQue on the same queue"};
inline constexpr Rule kQueueOverflow = {"queue-overflow",
                                        "call DeQue first, or raise the queue's depth, its second template argument"};
inline constexpr Rule kDoubleFree = {"double-free", "call FreeTensor once for each AllocTensor"};
inline constexpr char kOwnQueueRemedy[] = "give a tensor only to the queue whose AllocTensor made it";
inline constexpr Rule kWrongQueue = {"wrong-queue", kOwnQueueRemedy};
inline constexpr Rule kBorrowedQueue = {"borrowed-queue", kOwnQueueRemedy, false};
inline constexpr Rule kQueueOrder = {"queue-order", "keep the order AllocTensor, EnQue, DeQue, FreeTensor"};
inline constexpr Rule kTensorLeak = {"tensor-leak", "call FreeTensor before the kernel ends", false};
inline constexpr Rule kTooManyQueueEvents =
    GoingOn("too-many-queue-events", "use fewer queue buffers at one position, or call FreeAllEvent on idle queues");
inline constexpr Rule kEventId = {
    "event-id-out-of-range", "take ids from FetchEventID, and give those of AllocEventID back with ReleaseEventID"};
inline constexpr Rule kNoSuchEvent = {"no-such-event",
                                      "use a HardEvent that the chip has or, within one pipe, PipeBarrier"};
inline constexpr Rule kWrongMemory = {
    "wrong-memory", "copy the data to the memory that the call works on: the UB, or L0A, L0B and L0C for Mmad"};
// The device passes over such a call as well. What it leaves undone is a finding of its own.
inline constexpr Rule kWrongCore = {"wrong-core", "give the kernel a KERNEL_TYPE that starts both kinds of core",
                                    false};
inline constexpr Rule kWaitWithoutSet = {"wait-without-set",
                                         "call SetFlag first, with the same HardEvent and id, on every path"};
inline constexpr Rule kFlagSetTwice = {"flag-set-twice",
                                       "call WaitFlag between the two, or take a second id from AllocEventID"};
inline constexpr Rule kFlagLeftSet = {"flag-left-set",
                                      "call WaitFlag for it, or DeQue for a tensor, before the kernel ends"};
inline constexpr Rule kDeadlock = {
    "deadlock",
    "let every core make the same synchronising calls, idle ones too, and launch no more blocks than cores"};
inline constexpr Rule kGroupArgument = {"group-barrier-argument",
                                        "number the cores of each group from 0, and align the workspace to 512 bytes"};
inline constexpr Rule kSyncWorkspaceSize = {"sync-workspace-too-small",
                                            "give the workspace 32 bytes for each core, and for each event of IBSet"};
inline constexpr Rule kSyncWorkspaceDirty =
    GoingOn("sync-workspace-not-zero", "zero the workspace first, or use SyncAll without arguments");
inline constexpr Rule kAtomicType = {"atomic-type", "cast to one of those types first"};
inline constexpr Rule kListIndex = {"list-index-out-of-range", "keep the index below ListTensorDesc::GetSize"};
inline constexpr Rule kAssertion = {"assertion-failed", "mend the cause, or refuse such input in tiling"};
inline constexpr Rule kDebugAssertion = {"debug-assertion-failed",
                                         "mend the cause or the condition; a device build does not check it", false};
inline constexpr Rule kSignedOverflow = {
    "signed-overflow", "widen an operand to int64_t first or, where the result is meant to wrap, make it unsigned"};
inline constexpr Rule kCrash = {
    "kernel-crash", "check raw pointers, array indices and divisors; under gdb the program stops on the very line"};
inline constexpr Rule kTimeLimit = {
    "time-limit", "check the loop's bound and the width of its counter, or raise OPSMATH_SIM_TIME_LIMIT (seconds)"};

}  // namespace opsim::rules
