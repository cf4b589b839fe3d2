// The rules of the Matmul API's calls. docs/cube-matmul.md explains each.
#pragma once

#include "core/running_core.h"
#include "core/text.h"

namespace opsim::mm {

inline constexpr Rule kNotReady = {
    "matmul-not-ready", "call REGIST_MATMUL_OBJ or Init first, and then set each input that the object's type needs"};
inline constexpr Rule kCallOrder = {
    "matmul-call-order",
    "pair each GetTensorC with an Iterate, and each wait with an asynchronous call that asks for it"};
inline constexpr Rule kEndMissing = {"matmul-end-missing", "call End on one object before another computes", false};
inline constexpr Rule kWaitMissing = {
    "matmul-wait-missing", "call WaitIterateAll or WaitIterateBatch, or do not ask for the wait when starting"};
inline constexpr Rule kUnpaired = {
    "matmul-unpaired", "call IterateAll equally often on both vector cores of a block, if need be with fakeMsg"};
inline constexpr Rule kArgument = {"matmul-argument", "make the call agree with the object's types and its tiling"};
inline constexpr Rule kUndeclaredTranspose = {"matmul-undeclared-transpose",
                                              "set ISTRANS, the fourth argument of MatmulType", false};
inline constexpr Rule kOutsideManual = {
    "matmul-outside-manual", "keep to the manual, since a board may not compute what the simulator does", false};
inline constexpr Rule kEventClash = {"matmul-event-clash",
                                     "take the id from AllocEventID, or wait for the flag before the call", false};
inline constexpr Rule kUnsupported = {"matmul-unsupported", "use another call, or change the object's MatmulConfig"};
inline constexpr Rule kWorkspace = {"matmul-workspace", "give SetWorkspace room for all of the core's C"};
inline constexpr Rule kSystemWorkspace = {kWorkspace.name,
                                          "add GetLibApiWorkSpaceSize to the workspace that the host asks for; in a "
                                          "program, mark that parameter __kfc_workspace__"};

// A Matmul cannot go on after any of these.
[[noreturn]] __attribute__((format(printf, 3, 4), cold)) inline void Refuse(const Rule& rule, CallSite at,
                                                                            const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    RunningCore& core = RunningCore::Current();
    core.Report({&rule, core.Blamed(at), FormatList(format, arguments)});
    va_end(arguments);
    core.Halt();
}

}  // namespace opsim::mm
