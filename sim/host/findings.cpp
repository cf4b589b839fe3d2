#include "host/findings.h"

#include <execinfo.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <mutex>
#include <set>
#include <utility>

#include "core/debugger.h"
#include "core/source_line.h"
#include "host/failure.h"

namespace opsim {
namespace {

// A program that never asks must not collect them without end.
constexpr size_t kMaxHostFindings = 8;
constexpr size_t kMaxLoggedErrors = 64;
constexpr size_t kMaxFindingText = 300;

struct PendingFindings {
    std::mutex mutex;
    std::vector<std::string> lines;
    std::set<std::pair<const HostRule*, std::string>> places;
    std::set<const void*> sites;
};
PendingFindings& pendingFindings = *new PendingFindings;

bool stopsAtLoggedErrors = false;

thread_local LoggedErrors* innermostErrors = nullptr;

constexpr HostRule kIgnoredError{"ignored-error",
                                 "return ge::GRAPH_FAILED through every caller, or log what is no error with OP_LOGW"};

// The build maps the paths of an operator's repository to relative ones, and ours to these.
bool IsOperators(const SourceLine& place)
{
    const std::string_view file = place.file;
    const auto startsWith = [&](std::string_view start) { return file.substr(0, start.size()) == start; };
    const std::string_view foreign[] = {"/", "../", "sim/", "simulator/", "precompiled/"};
    return place.line != 0 && std::none_of(std::begin(foreign), std::end(foreign), startsWith);
}

std::string FindingJson(const HostRule& rule, const std::string& what, const std::string& place)
{
    return Format(R"({"rule":"%s",%s,"what":%s,"remedy":%s})", rule.name, place.c_str(),
                  JsonString(what.substr(0, kMaxFindingText)).c_str(), JsonString(rule.remedy).c_str());
}

void StopAtHostFinding(const HostRule& rule, const std::string& what)
{
    StopInDebugger(Format("[%s] %s\n    remedy: %s", rule.name, what.c_str(), rule.remedy).c_str());
}

std::string TakeFindings()
{
    const std::lock_guard lock(pendingFindings.mutex);
    pendingFindings.places.clear();
    pendingFindings.sites.clear();
    return Joined(std::exchange(pendingFindings.lines, {}), [](const std::string& line) { return line + "\n"; }, "");
}

}  // namespace

CallStack::CallStack() : depth_(backtrace(returnAddresses_.data(), static_cast<int>(returnAddresses_.size()))) {}

std::string CallStack::OperatorsPlace() const
{
    for (int index = 0; index < depth_; ++index) {
        if (const SourceLine place = CallSite{returnAddresses_[index]}; IsOperators(place)) {
            return Format(R"("file":%s,"line":%u)", JsonString(place.file).c_str(), place.line);
        }
    }
    return R"("file":"","line":0)";
}

void NoteHostFinding(const HostRule& rule, const std::string& what, const CallStack& calls)
{
    const std::string place = calls.OperatorsPlace();
    const std::lock_guard lock(pendingFindings.mutex);
    if (pendingFindings.lines.size() < kMaxHostFindings && pendingFindings.places.emplace(&rule, place).second) {
        pendingFindings.lines.push_back(FindingJson(rule, what, place));
        StopAtHostFinding(rule, what);
    }
}

bool IsNewSite(const void* site)
{
    const std::lock_guard lock(pendingFindings.mutex);
    return pendingFindings.sites.insert(site).second;
}

void EndWithHostFinding(const HostRule& rule, const std::string& what)
{
    const std::string last = FindingJson(rule, what, CallStack().OperatorsPlace());
    StopAtHostFinding(rule, what);
    std::fflush(stdout);
    std::fprintf(stderr, "\nopsmath: host code cannot go on after\n%s%s\n", TakeFindings().c_str(), last.c_str());
    _exit(1);
}

LoggedErrors::LoggedErrors() : outer_(std::exchange(innermostErrors, this)) {}

LoggedErrors::~LoggedErrors() { innermostErrors = outer_; }

void LoggedErrors::Add(const std::string& text)
{
    if (stopsAtLoggedErrors) {
        StopInDebugger(("an error is logged: " + text).c_str());
    }
    if (innermostErrors != nullptr && innermostErrors->entries_.size() < kMaxLoggedErrors) {
        innermostErrors->entries_.push_back({text, {}});
    }
}

void LoggedErrors::PassOn()
{
    if (outer_ != nullptr) {
        outer_->entries_.insert(outer_->entries_.end(), entries_.begin(), entries_.end());
    }
}

void LoggedErrors::NoteAsIgnored(const char* step) const
{
    for (const Entry& entry : entries_) {
        NoteHostFinding(kIgnoredError,
                        Format("%s returned success after it had logged the error: %s", step, entry.text.c_str()),
                        entry.calls);
    }
}

}  // namespace opsim

// For a debugger.
extern "C" void opsim_stop_at_logged_errors(bool stop) { opsim::stopsAtLoggedErrors = stop; }

// A line of JSON for each finding since the last call. Valid until the next one on this thread.
extern "C" const char* opsim_take_host_findings()
{
    thread_local std::string taken;
    taken = opsim::TakeFindings();
    return taken.c_str();
}
