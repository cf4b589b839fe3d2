// What a copy asks of HBM and of L2, given what the launch has touched before.
#pragma once

#include <deque>
#include <vector>

#include "timing/plan.h"

namespace opsim::timing {

// HBM, reading L2 and writing L2.
constexpr int kChannels = 3;

struct Copy {
    int64_t begin;  // from the start of its region
    int64_t end;
    int64_t bytes;
    uint32_t runs;
    uint16_t region;
    bool reads;
    bool bypassesL2;
    double wasted;        // the bytes that its being misaligned or small adds
    double link;          // the least time that the core's own link needs
    double latencyShare;  // 1, but for a mend
};

struct Demand {
    double times[kChannels];  // at the full rate of each
    double latency;
};

// L2 keeps a line with a chance that falls with the bytes touched since its last use; a write that it cannot keep
// pushes another out to HBM.
class MemorySystem {
public:
    explicit MemorySystem(const Plan& plan);

    // Only so that Serve is quicker.
    void Expect(const Copy& copy) const;
    // Copies must come in the order in which they start.
    Demand Serve(const Copy& copy);

    // What each channel would have needed for the same bytes in large, aligned copies.
    double idealTimes[kChannels] = {};

private:
    // Its bytes are taken to be used in turn, so a byte was last used one piece's worth of uses ago.
    class Piece {
    public:
        // The traffic since these bytes were last used; negative the first time.
        double Use(double amount, double size, double traffic);

    private:
        struct Visit {
            double used;  // the piece's, after it
            double traffic;
        };
        double used_ = 0;
        std::deque<Visit> visits_;
    };
    struct Made {
        uint64_t digest;
        double traffic;
    };

    double Kept(double bytesSince) const;
    double Use(const Copy& copy);
    double HeldInPieces(const Copy& copy);
    uint64_t DigestOf(const Copy& copy) const;
    size_t BucketOf(uint64_t digest) const;
    Made& SlotOf(uint64_t digest);

    const Plan& plan_;
    double traffic_ = 0;
    std::vector<std::deque<Piece>> pieces_;  // of each region
    std::vector<Made> lastMade_;             // when the very same copy was last made
};

}  // namespace opsim::timing
