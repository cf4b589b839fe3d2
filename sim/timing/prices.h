// What each step of one block costs by itself, less the faults that the replay mends.
#pragma once

#include "timing/banks.h"
#include "timing/ledger.h"
#include "timing/rereads.h"

namespace opsim::timing {

struct Price {
    double issue;     // on the scalar unit
    double duration;  // on its pipe. That of a copy of global memory comes from the memory system
    Copy copy;        // with no bytes if it is none
};

class Prices {
public:
    Prices(const Plan& plan, uint32_t block, const StepReader& reader, Banks& banks, Ledger& ledger);

    // Each is of the reader's step.
    Price OfPipeInstruction();
    double OfScalarInstruction();
    double OfPlainCode();

    void FlushCache() { ++flushes_; }
    // Whether the last copy from global memory went to the same place as its line's copy before.
    bool refillsOnePlace() const { return refillsOnePlace_; }

private:
    struct SiteState {
        bool hasRun = false;
        int64_t globalEnd = -1;
        int64_t localBegin = -1;
    };

    void PriceCopy(const Touch& touch, SiteState& site, Price& price);
    void PriceVector(bool isFirst, Price& price);
    double MisalignedBursts(const Touch& touch) const;
    bool Fetches(const Touch& touch);
    double Microseconds(double cycles) const { return cycles / chip_.clockMhz; }
    // Work on a step's data is shared among the cores of the block.
    double Shared(double time);

    const Plan& plan_;
    const Figures& chip_;
    const StepReader& reader_;
    Banks& banks_;
    Ledger& ledger_;
    double& work_;
    const double cores_;
    std::vector<SiteState> sites_;
    double fixedShare_ = 1;  // of the last instruction's fixed costs, that are left once it is merged with others
    double included_;        // operations that the cost of the next instruction includes, and that are not used up
    bool refillsOnePlace_ = false;
    ReadHistory reads_;
    std::vector<uint64_t> cachedLines_;  // of the scalar unit
    uint64_t flushes_ = 1;
};

}  // namespace opsim::timing
