#include "timing/banks.h"

#include <algorithm>

#include "core/operation.h"
#include "core/sizes.h"
#include "trace/coverage.h"

namespace opsim::timing {
namespace {

// The pattern of groups recurs within as many repeats; a few such stretches also catch operands that cross banks.
constexpr uint64_t kStretches = 4;
constexpr size_t kMostKnown = 1 << 15;

}  // namespace

Banks::Banks(const Figures& figures)
    : groups_(static_cast<uint32_t>(figures.bankGroups)),
      span_(static_cast<uint32_t>(figures.bankSpanBytes) / kBlockBytes),
      readWriteCycles_(figures.readWriteConflictCycles),
      known_(kMostKnown)
{
}

double Banks::Turns(const StepReader& reader)
{
    const Step& step = reader.step();
    uint64_t digest = step.repeats;
    streams_.clear();
    for (uint32_t index = 0; index < step.touches; ++index) {
        const Touch& touch = reader.touch(index);
        if (AccessKind{touch.kind} != AccessKind::Scratch) {
            const Stream stream = {static_cast<uint32_t>(touch.begin / kBlockBytes), touch.blockStride,
                                   touch.repeatStride, touch.bits, AccessKind{touch.kind} != AccessKind::Read};
            streams_.push_back(stream);
            digest = Mixed(digest, uint64_t{stream.first} << 32 | stream.bits << 1 | stream.written);
            digest = Mixed(digest, uint64_t{stream.blockStride} << 32 | stream.repeatStride);
        }
    }
    if (streams_.empty() || step.repeats == 0) {
        return 1;
    }
    Known& known = known_[digest % kMostKnown];
    if (known.digest != digest) {
        known = {digest, MeanTurns(step.repeats)};
    }
    return known.turns;
}

double Banks::MeanTurns(uint64_t repeats)
{
    uint32_t widest = 1;
    for (const Stream& stream : streams_) {
        widest = std::max(widest, stream.bits);
    }
    double turns = 0;
    uint64_t sampled = 0;
    const uint64_t stretch = std::max<uint64_t>(groups_, repeats / kStretches);
    for (uint64_t start = 0; start < repeats; start += stretch) {
        for (uint64_t repeat = start; repeat < std::min(start + groups_, repeats); ++repeat, ++sampled) {
            ListBlocks(false, repeat, widest, read_);
            // Results are written one repeat late, which is why working in place costs nothing.
            written_.clear();
            if (repeat > 0) {
                ListBlocks(true, repeat - 1, widest, written_);
            }
            const double inGroups = std::max(BusiestGroup(read_), BusiestGroup(written_));
            turns += std::max(inGroups, ShareABank() ? 1 + readWriteCycles_ : 1);
        }
    }
    return turns / sampled;
}

// Each block once.
void Banks::ListBlocks(bool written, uint64_t repeat, uint32_t widest, std::vector<uint32_t>& blocks) const
{
    blocks.clear();
    for (const Stream& stream : streams_) {
        const uint32_t count = std::max<uint32_t>(1, kBlocksPerRepeat * stream.bits / widest);
        // Operands narrower than the widest lie packed, unless the kernel gave a stride of its own.
        const uint32_t stride = stream.repeatStride == kBlocksPerRepeat ? count : stream.repeatStride;
        for (uint32_t index = 0; stream.written == written && index < count; ++index) {
            const auto block = static_cast<uint32_t>(stream.first + repeat * stride + index * stream.blockStride);
            if (std::find(blocks.begin(), blocks.end(), block) == blocks.end()) {
                blocks.push_back(block);
            }
        }
    }
}

uint32_t Banks::BusiestGroup(const std::vector<uint32_t>& blocks)
{
    inGroup_.assign(groups_, 0);
    uint32_t most = 1;
    for (const uint32_t block : blocks) {
        most = std::max(most, ++inGroup_[block % groups_]);
    }
    return most;
}

// Turns the lists of blocks into lists of banks.
bool Banks::ShareABank()
{
    for (std::vector<uint32_t>* blocks : {&read_, &written_}) {
        for (uint32_t& block : *blocks) {
            block = block / span_ * groups_ + block % groups_;
        }
    }
    return std::find_first_of(read_.begin(), read_.end(), written_.begin(), written_.end()) != read_.end();
}

}  // namespace opsim::timing
