#include "timing/ledger.h"

namespace opsim::timing {

Ledger::Ledger(const Plan& plan)
    : sites(plan.siteCount + 1),
      blocks(plan.blockCount),
      plan_(plan),
      lanes_(plan.blockCount * plan.pipeCount),
      waits_(plan.siteCount + 1)
{
}

void Ledger::AddBar(uint32_t block, uint32_t pipe, uint32_t site, double start, double end)
{
    if (end <= start) {
        return;
    }
    AddBusy(block, pipe, site, end - start);
    Lane& lane = lanes_[block * plan_.pipeCount + pipe];
    // An unbroken run of scalar work is one bar, so that scalar loops stay small.
    const bool continues = pipe == 0 && start == lane.end && lane.site != plan_.siteCount;
    lane.end = end;
    lane.site = site;
    bars += !continues;
    if (plan_.barsPerSpan == 0) {
        return;
    }
    if (!continues) {
        if (lane.room == 0) {
            lane.room = plan_.barsPerSpan;
            lane.span = spans.size();
            spans.push_back({start, start, 0, block, pipe, site, 0});
        }
        --lane.room;
        ++spans[lane.span].bars;
    }
    Span& span = spans[lane.span];
    span.site = end - start > span.busy ? site : span.site;
    span.end = end;
    span.busy += end - start;
}

void Ledger::AddWait(uint32_t site, uint32_t pipe, const Mark& awaited, double time)
{
    for (Wait& wait : waits_[site]) {
        if (wait.forSite == awaited.site && wait.forPipe == awaited.pipe && wait.pipe == pipe) {
            wait.time += time;
            return;
        }
    }
    waits_[site].push_back({time, site, pipe, awaited.site, awaited.pipe});
}

std::vector<Wait> Ledger::Waits() const
{
    std::vector<Wait> all;
    for (const std::vector<Wait>& ofSite : waits_) {
        all.insert(all.end(), ofSite.begin(), ofSite.end());
    }
    return all;
}

}  // namespace opsim::timing
