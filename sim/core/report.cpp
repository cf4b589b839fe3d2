#include "core/report.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <tuple>

#include "core/monitor.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr size_t kMaxFindingsShown = 20;
constexpr size_t kMaxFindingsJournalled = 1000;
constexpr size_t kMaxOutputJournalled = 256 << 10;
constexpr size_t kMaxJournalBytes = 1 << 20;

Monitor journalMonitor;

// Never destroyed: a stream may still run while the program exits.
std::string& Journal()
{
    static auto* journal = new std::string;
    return *journal;
}

void AppendToJournal(const std::string& line)
{
    journalMonitor.Lock();
    std::string& journal = Journal();
    if (journal.size() > kMaxJournalBytes) {
        journal.erase(0, journal.find('\n', journal.size() / 2) + 1);
    }
    journal += line;
    journalMonitor.Unlock();

    const char* path = std::getenv("OPSMATH_SIM_JOURNAL");
    if (path != nullptr && *path != '\0') {
        const int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
        if (file < 0 || write(file, line.data(), line.size()) != static_cast<ssize_t>(line.size())) {
            std::fprintf(stderr, "opsmath: cannot write OPSMATH_SIM_JOURNAL (%s): %m\n", path);
        }
        close(file);
    }
}

LaunchResult Conclude(const Launch& launch, bool failed, std::string report, const std::string& findings,
                      std::string_view printed = {})
{
    std::fputs(report.c_str(), stderr);
    std::string output(printed.substr(0, kMaxOutputJournalled));
    if (output.size() < printed.size()) {
        output += Format("\nopsmath: %zu more bytes are left out\n", printed.size() - output.size());
    }
    std::string record = Format(
        R"({"operator":%s,"origin":%s,"blocks":%u,"tiling_key":%)" PRIu64 R"(,"failed":%s,"findings":[%s],"report":%s,)"
        R"("output":%s})"
        "\n",
        JsonString(launch.operatorType).c_str(), JsonString(launch.origin).c_str(), launch.blockCount, launch.tilingKey,
        failed ? "true" : "false", findings.c_str(), JsonString(report).c_str(), JsonString(output).c_str());
    AppendToJournal(record);
    return {failed, std::move(report), std::move(record)};
}

std::string PlaceText(SourceLine at) { return at.line == 0 ? at.file : Format("%s:%u", at.file, at.line); }

}  // namespace

void FindingLog::Add(uint32_t core, uint64_t order, Finding finding)
{
    auto entry = std::find_if(entries_.begin(), entries_.end(), [&](const Entry& known) {
        return known.finding.rule == finding.rule && known.finding.at == finding.at &&
               known.finding.other == finding.other;
    });
    if (entry == entries_.end()) {
        entries_.push_back({std::move(finding), core, order, 0, {}});
        entry = entries_.end() - 1;
    } else if (std::tie(core, order) < std::tie(entry->core, entry->order)) {
        entry->finding = std::move(finding);
        entry->core = core;
        entry->order = order;
    }
    ++entry->count;
    entry->cores.resize(std::max<size_t>(entry->cores.size(), core + 1));
    entry->cores[core] = true;
}

bool FindingLog::HasFailure() const
{
    return std::any_of(entries_.begin(), entries_.end(),
                       [](const Entry& entry) { return entry.finding.rule->failsLaunch; });
}

std::string FindingLog::TextOf(const std::string& core, const Entry& entry)
{
    const Finding& finding = entry.finding;
    std::string text =
        Format("%s: %s: [%s] %s\n    %s", PlaceText(finding.at).c_str(),
               finding.rule->failsLaunch ? "error" : "warning", finding.rule->name, finding.what.c_str(), core.c_str());
    if (!finding.object.empty()) {
        text += ", " + finding.object;
    }
    if (finding.bytes) {
        text += Format(", bytes [%" PRId64 ", %" PRId64 ")", finding.bytes->begin, finding.bytes->end);
    }
    if (entry.count > 1) {
        const auto cores = std::count(entry.cores.begin(), entry.cores.end(), true);
        text += Format("; %" PRIu64 " times on %td core%s", entry.count, cores, cores == 1 ? "" : "s");
    }
    if (finding.other) {
        text += "\n    other line: " + PlaceText(*finding.other);
    }
    return text + Format("\n    remedy: %s\n", finding.rule->remedy);
}

std::string FindingLog::JsonOf(const std::string& core, const Entry& entry)
{
    const Finding& finding = entry.finding;
    std::string json =
        Format(R"({"rule":"%s","fails":%s,"file":%s,"line":%u,"core":%u,"core_name":"%s","count":%)" PRIu64
               R"(,"what":%s,"object":%s,"remedy":%s)",
               finding.rule->name, finding.rule->failsLaunch ? "true" : "false", JsonString(finding.at.file).c_str(),
               finding.at.line, entry.core, core.c_str(), entry.count, JsonString(finding.what).c_str(),
               JsonString(finding.object).c_str(), JsonString(finding.rule->remedy).c_str());
    if (finding.bytes) {
        json += Format(R"(,"bytes":[%)" PRId64 ",%" PRId64 "]", finding.bytes->begin, finding.bytes->end);
    }
    if (finding.other) {
        json +=
            Format(R"(,"other_file":%s,"other_line":%u)", JsonString(finding.other->file).c_str(), finding.other->line);
    }
    return json + "}";
}

std::vector<const FindingLog::Entry*> FindingLog::Sorted() const
{
    std::vector<const Entry*> sorted;
    for (const Entry& entry : entries_) {
        sorted.push_back(&entry);
    }
    const auto rank = [](const Entry* entry) {
        return std::tuple(!entry->finding.rule->failsLaunch, entry->core, entry->order);
    };
    std::sort(sorted.begin(), sorted.end(),
              [&](const Entry* left, const Entry* right) { return rank(left) < rank(right); });
    return sorted;
}

LaunchResult FindingLog::Publish(const Launch& launch, const char* chip, bool failed, std::string_view printed)
{
    const std::vector<const Entry*> sorted = Sorted();
    std::string report;
    std::string findings;
    if (!sorted.empty()) {
        report = Format("opsmath: %s %s on the simulated %s (%u block%s, tiling key %" PRIu64 ")\n",
                        launch.operatorType.c_str(), failed ? "failed" : "ran with findings", chip, launch.blockCount,
                        launch.blockCount == 1 ? "" : "s", launch.tilingKey);
        for (size_t index = 0; index < std::min(sorted.size(), kMaxFindingsJournalled); ++index) {
            const std::string core = launch.NameOfCore(sorted[index]->core);
            report += index < kMaxFindingsShown ? TextOf(core, *sorted[index]) : "";
            findings += (index == 0 ? "" : ",") + JsonOf(core, *sorted[index]);
        }
        if (sorted.size() > kMaxFindingsShown) {
            report += Format("and %zu more findings\n", sorted.size() - kMaxFindingsShown);
        }
    }
    return Conclude(launch, failed, std::move(report), findings, printed);
}

LaunchResult RefuseLaunch(const Launch& launch, const std::string& cause)
{
    return Conclude(launch, true,
                    Format("opsmath: %s was not launched: %s\n", launch.operatorType.c_str(), cause.c_str()), "");
}

LaunchResult FailLaunch(const Launch& launch, const std::string& cause)
{
    return Conclude(launch, true, Format("opsmath: %s failed: %s\n", launch.operatorType.c_str(), cause.c_str()), "");
}

}  // namespace opsim

const char* opsim_take_journal()
{
    thread_local std::string taken;
    taken.clear();
    const opsim::Locked locked(opsim::journalMonitor);
    taken.swap(opsim::Journal());
    return taken.c_str();
}
