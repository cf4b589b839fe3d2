#include "timing/memory.h"

#include <algorithm>

#include "trace/coverage.h"

namespace opsim::timing {
namespace {

// L2 is followed in about this many pieces of each tensor, whatever its size, and each in at most so many visits.
constexpr int64_t kPieces = 1024;
constexpr double kVisits = 64;
// Past this many different copies, the oldest are forgotten.
constexpr uint64_t kMostMade = 1 << 18;
constexpr uint64_t kWays = 8;

}  // namespace

double MemorySystem::Piece::Use(double amount, double size, double traffic)
{
    const double earlier = used_ + amount / 2 - size;
    used_ += amount;
    if (visits_.size() >= 2 && used_ - visits_[visits_.size() - 2].used < size / kVisits) {
        visits_.pop_back();
    }
    visits_.push_back({used_, traffic});
    while (visits_.front().used < earlier) {
        visits_.pop_front();
    }
    return earlier > 0 ? traffic - visits_.front().traffic : -1;
}

MemorySystem::MemorySystem(const Plan& plan) : plan_(plan), pieces_(plan.regionCount)
{
    size_t slots = kWays;
    while (slots < std::min(8 * plan.copyCount, kMostMade)) {
        slots *= 2;
    }
    lastMade_.resize(slots);
}

Demand MemorySystem::Serve(const Copy& copy)
{
    const Figures& chip = plan_.figures;
    const double moved = copy.bytes + copy.wasted;
    const double hit = copy.bypassesL2 ? 0 : Use(copy);
    const double hbm = moved / (chip.hbmPeakGbS * chip.hbmEfficiency * 1e3);
    Demand demand;
    if (copy.reads) {
        demand = {{hbm * (1 - hit), moved * hit / (chip.l2ReadGbS * 1e3), 0},
                  hit * chip.l2ReadLatencyUs + (1 - hit) * chip.hbmReadLatencyUs};
    } else {
        const double kept = copy.bypassesL2 ? 0 : Kept(plan_.warm != 0 ? plan_.footprint : traffic_);
        // Lines that L2 does not hold yet cost HBM a little even when L2 absorbs the write.
        const double cost = kept * (1 - hit) * chip.absorbedWriteCost + (1 - kept) * chip.writeBackCost;
        demand = {{hbm * cost, 0, moved / (chip.l2WriteGbS * 1e3)}, chip.writeLatencyUs};
    }
    demand.latency *= copy.latencyShare;
    for (int channel = 0; channel < kChannels; ++channel) {
        idealTimes[channel] += demand.times[channel] * (copy.bytes / moved);
    }
    return demand;
}

void MemorySystem::Expect(const Copy& copy) const
{
    const Made* bucket = &lastMade_[BucketOf(DigestOf(copy))];
    __builtin_prefetch(bucket);
    __builtin_prefetch(bucket + kWays / 2);
    __builtin_prefetch(bucket + kWays - 1);
}

uint64_t MemorySystem::DigestOf(const Copy& copy) const
{
    return Mixed(Mixed(Mixed(plan_.regions[copy.region].alias, copy.begin), copy.bytes), copy.runs);
}

size_t MemorySystem::BucketOf(uint64_t digest) const { return digest * kWays & (lastMade_.size() - 1); }

double MemorySystem::Kept(double bytesSince) const
{
    const Figures& chip = plan_.figures;
    const double pressure = std::min(bytesSince, plan_.footprint) / chip.l2Bytes;
    return std::clamp((chip.l2KeepsNone - pressure) / (chip.l2KeepsNone - chip.l2KeepsAll), 0.0, 1.0);
}

// Notes the copy's bytes as the latest used, and returns the share of them that L2 held.
double MemorySystem::Use(const Copy& copy)
{
    const double held = HeldInPieces(copy);
    // Pieces cannot tell the tiles of a strided matrix apart, but a repeated copy's age is known exactly.
    const uint64_t digest = DigestOf(copy);
    Made& made = SlotOf(digest);
    const double share = made.digest == digest ? Kept(traffic_ - made.traffic) : held / copy.bytes;
    made = {digest, traffic_};
    traffic_ += copy.bytes * static_cast<double>(plan_.stride);
    return share;
}

double MemorySystem::HeldInPieces(const Copy& copy)
{
    const RegionPlan& region = plan_.regions[copy.region];
    const int64_t pieceBytes = std::max(static_cast<int64_t>(plan_.figures.lineBytes) * 8, region.bytes / kPieces);
    const double density = static_cast<double>(copy.bytes) / (copy.end - copy.begin);
    // A copy may lie outside its tensor. What lies far outside is never held.
    const int64_t last = std::min((copy.end - 1) / pieceBytes, 2 * kPieces);
    std::deque<Piece>& pieces = pieces_[region.alias];
    if (static_cast<int64_t>(pieces.size()) <= last) {
        pieces.resize(last + 1);
    }
    double held = 0;
    for (int64_t index = std::max<int64_t>(copy.begin, 0) / pieceBytes; index <= last && copy.end > 0; ++index) {
        const int64_t low = index * pieceBytes;
        const int64_t high = std::min(low + pieceBytes, std::max(region.bytes, copy.end));
        const double used = (std::min(high, copy.end) - std::max(low, copy.begin)) * density;
        const double age = pieces[index].Use(used, high - low, traffic_);
        if (age >= 0 || plan_.warm != 0) {
            held += used * Kept(age >= 0 ? age : plan_.footprint);
        }
    }
    return held;
}

// The one that holds the digest, or else an empty one, or else the oldest of its bucket.
MemorySystem::Made& MemorySystem::SlotOf(uint64_t digest)
{
    Made* const bucket = &lastMade_[BucketOf(digest)];
    Made* oldest = bucket;
    for (Made* made = bucket; made != bucket + kWays; ++made) {
        if (made->digest == digest || made->digest == 0) {
            return *made;
        }
        oldest = made->traffic < oldest->traffic ? made : oldest;
    }
    return *oldest;
}

}  // namespace opsim::timing
