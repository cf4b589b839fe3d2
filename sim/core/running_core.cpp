// The life of a core within a launch: starting, suspending, reporting and stopping.
#include "core/running_core.h"

#include <alloca.h>
#include <fenv.h>
#include <signal.h>

#include <cstring>

#include "core/debugger.h"
#include "core/execution.h"
#include "core/machine.h"
#include "core/rules.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr size_t kMaxOutputBytes = 1 << 20;

}  // namespace

RunningCore::RunningCore() : Core(queues.buffers) {}

RunningCore& RunningCore::AbortOutsideLaunch()
{
    std::fputs(
        "opsmath: an Ascend C call was made outside a kernel launch, as by a global TPipe or by calling a kernel "
        "without <<<>>>\n",
        stderr);
    std::abort();
}

Core& Core::Current() { return RunningCore::Current(); }

void Core::Report(Finding finding) { static_cast<RunningCore*>(this)->Report(std::move(finding)); }

std::string Core::NameOfBuffer(uint16_t index) const
{
    const Buffer& buffer = buffers_[index];
    const SourceLine created = buffer.createdAt;
    const char* slash = std::strrchr(created.file, '/');
    const char* file = slash == nullptr ? created.file : slash + 1;
    if (buffer.position[0] == '_') {  // an array in the UB, whose declaration stands for the position
        return Format("%s of %s:%u", buffer.position, file, created.line);
    }
    return buffer.inQueue ? Format("%s buffer %u of %s:%u", buffer.position, buffer.ordinal, file, created.line)
                          : Format("%s TBuf of %s:%u", buffer.position, file, created.line);
}

OnBehalfOf::OnBehalfOf(CallSite caller)
{
    CallSite& principal = RunningCore::Current().kernel.principal;
    isOutermost_ = principal.returnAddress == nullptr;
    principal = isOutermost_ ? caller : principal;
}

OnBehalfOf::~OnBehalfOf()
{
    if (isOutermost_) {
        RunningCore::Current().kernel.principal = {};
    }
}

void RunningCore::Start(Execution& execution, uint32_t number)
{
    execution_ = &execution;
    chip_ = &execution.chip();
    launch_ = &execution.launch();
    number_ = number;
    kind_ = launch_->shape.IsCube(number) ? &chip_->cube : &chip_->core;
    rehearses_ = execution.rehearses();
    countedClock = mustStop_ = false;
    clockReads = findings_ = 0;
    memories_.FitTo(kind(), launch_->shape.cubes != 0);
    registers = {};
    queues.Reset();
    events.Reset(kind());
    raw.Reset();
    inVectorFunction = false;
    if (vectorFunctions != nullptr) {
        vectorFunctions->Reset();
    }
    kernel = {};
    kernel.systemWorkspace = launch_->systemWorkspace;
    task.Start(&Main, launch_->CoreCount() > 1);
}

void RunningCore::Main()
{
    RunningCore& core = Current();
    core.task.Entered();
    fesetenv(FE_DFL_ENV);  // the host program may flush subnormals
    for (const auto& launchObserver : core.execution_->observers()) {
        if (auto observer = launchObserver->Watch(core)) {
            core.audience_.Add(std::move(observer));
        }
    }
    core.StopIfDue();
    // On the stack, where reading them is no raw access.
    const std::vector<uint8_t*>& given = core.launch_->arguments;
    auto** arguments = static_cast<uint8_t**>(alloca(given.size() * sizeof(uint8_t*)));
    std::copy(given.begin(), given.end(), arguments);
    (core.IsCube() ? core.launch_->cubeEntry : core.launch_->entry)(arguments);
    core.Settle();
    ReportLeakedTensors(core);
    ReportRaisedFlags(core);
    for (const auto& observer : core.audience_) {
        observer->OnKernelEnd();
    }
    core.task.Complete();
}

CoreTask::State RunningCore::Resume()
{
    SetCoreOnThisThread(this);
    const CoreTask::State next = task.Resume();
    SetCoreOnThisThread(nullptr);
    if (task.interruptedBy() != 0) {
        ReportInterruption();
    }
    if (task.interruptedBy() != 0 || next == CoreTask::State::Ended) {
        ShowRuns();  // of a core that a crash or a fault stopped
        raw.TakeBackStrays();
    }
    return next;
}

void RunningCore::Retire()
{
    audience_.Dismiss();
    runs_.Shrink();
    attached_.clear();
}

void RunningCore::Halt()
{
    execution_->Fail();
    task.Abandon();
}

void RunningCore::ReportInterruption()
{
    const char* place = kernel.lastCall.returnAddress == nullptr ? "before its first instruction"
                                                                 : "after this line, the last that the core saw";
    if (task.interruptedBy() == SIGURG) {
        Report(
            {&rules::kTimeLimit, kernel.lastCall,
             Format("the kernel was still running after %s, %s", execution_->DescribeTimeLimit(task).c_str(), place)});
    } else {
        Report({&rules::kCrash, kernel.lastCall,
                Format("the kernel crashed (%s) %s", NameOfCrash(task.interruptedBy()), place)});
    }
    execution_->Fail();
}

void RunningCore::Report(Finding finding)
{
    if (finding.rule->failsLaunch) {
        faulted_ = true;
        mustStop_ |= finding.rule->stopsCore && !execution_->continuesOnError();
    }
    if (IsDebugged()) {
        StopAtFinding(launch_->NameOfCore(number_), finding);
    }
    execution_->Add(number_, findings_++, std::move(finding));
}

void RunningCore::Fault(const Rule& rule, CallSite at, const char* format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Report({&rule, Blamed(at), FormatList(format, arguments)});
    va_end(arguments);
    StopIfDue();
}

void RunningCore::BufferFault(const Rule& rule, CallSite at, uint16_t buffer, const char* what)
{
    Report({&rule, at, what, NameOfBuffer(buffer), {}, buffers_[buffer].changedAt});
    StopIfDue();
}

void RunningCore::AnnounceBuffer(uint16_t index)
{
    kernel.lastCall = buffers_[index].createdAt;
    for (const auto& observer : audience_) {
        observer->OnBufferCreated(index);
    }
    StopIfDue();
}

void RunningCore::GiveWay()
{
    task.GiveWay();
    StopIfDue();
}

void RunningCore::Print(const std::string& text)
{
    std::string& output = kernel.output;
    if (output.size() <= kMaxOutputBytes) {
        const size_t earlier = output.size();
        output += text;
        if (output.size() > kMaxOutputBytes) {
            output += Format("\nopsmath: %s printed more than 1 MiB; the rest is left out\n",
                             launch_->NameOfCore(number_).c_str());
        }
        execution_->Echo(std::string_view(output).substr(earlier));
    }
}

}  // namespace opsim
