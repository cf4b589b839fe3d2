// What a replay finds, summed by site and by block. scripts/opsmath/timing/records.py has the same layouts.
#pragma once

#include <utility>
#include <vector>

#include "core/chip.h"
#include "timing/plan.h"

namespace opsim::timing {

// When something was done, and by what.
struct Mark {
    double time;
    uint32_t site;
    uint32_t pipe;
};

struct SiteAccount {
    double busy[kMaxPipes];
    double relief[kMends];  // how much each mend took out here, in a unit of its own
    uint64_t instructions;
    uint64_t bytesRead;
    uint64_t bytesWritten;
    uint64_t bursts;
    uint64_t rough;
};

struct BlockAccount {
    double busy[kMaxPipes];
    double start;
    double end;
    double work;  // the time that all its steps would take one by one, with no other core in the way
};

struct Wait {
    double time;
    uint32_t site;
    uint32_t pipe;
    uint32_t forSite;
    uint32_t forPipe;
};

struct Span {
    double start;
    double end;
    double busy;
    uint32_t block;
    uint32_t pipe;
    uint32_t site;
    uint32_t bars;
};

class Ledger {
public:
    explicit Ledger(const Plan& plan);

    // Whether the replay takes this fault out. If so, notes `amount` of it at the site.
    bool Mends(Mend mend, uint32_t site, double amount = 1)
    {
        if (!plan_.Has(mend)) {
            return false;
        }
        sites[site].relief[static_cast<uint32_t>(mend)] += amount;
        return true;
    }

    void AddBusy(uint32_t block, uint32_t pipe, uint32_t site, double time)
    {
        sites[site].busy[pipe] += time;
        blocks[block].busy[pipe] += time;
    }
    // As AddBusy, for work that the timeline shows. The bars of a pipe come in order and do not overlap.
    void AddBar(uint32_t block, uint32_t pipe, uint32_t site, double start, double end);
    void AddWait(uint32_t site, uint32_t pipe, const Mark& awaited, double time);
    std::vector<Wait> Waits() const;

    std::vector<SiteAccount> sites;
    std::vector<BlockAccount> blocks;
    std::vector<Span> spans;
    uint64_t bars = 0;

private:
    struct Lane {
        double end = -1;
        uint32_t site = 0;
        uint64_t room = 0;  // for more bars in its last span
        size_t span = 0;
    };

    const Plan& plan_;
    std::vector<Lane> lanes_;
    std::vector<std::vector<Wait>> waits_;  // by site
};

}  // namespace opsim::timing
