// Bank conflicts in the UB, whose banks are one block wide.
#pragma once

#include <vector>

#include "timing/plan.h"
#include "trace/spool.h"

namespace opsim::timing {

class Banks {
public:
    explicit Banks(const Figures& figures);

    // The mean number of turns that a repeat of the reader's instruction needs; 1 when nothing conflicts.
    double Turns(const StepReader& reader);

private:
    // One operand, in blocks.
    struct Stream {
        uint32_t first;
        uint32_t blockStride;
        uint32_t repeatStride;
        uint32_t bits;
        bool written;
    };
    struct Known {
        uint64_t digest;
        double turns;
    };

    double MeanTurns(uint64_t repeats);
    void ListBlocks(bool written, uint64_t repeat, uint32_t widest, std::vector<uint32_t>& blocks) const;
    uint32_t BusiestGroup(const std::vector<uint32_t>& blocks);
    bool ShareABank();

    const uint32_t groups_;
    const uint32_t span_;  // the blocks of addresses after which each group moves on to its next bank
    const double readWriteCycles_;
    std::vector<Known> known_;
    std::vector<Stream> streams_;
    std::vector<uint32_t> read_;
    std::vector<uint32_t> written_;
    std::vector<uint32_t> inGroup_;
};

}  // namespace opsim::timing
