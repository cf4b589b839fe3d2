// Releases the pages of tensors that lie in files as fast as the cores bring them in, so that a large call takes
// little of the host's memory. scripts/opsmath/profile/paging.py maps the files.
#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "checks/check.h"

namespace opsim {
namespace {

// Linux maps this much around each page that is read.
constexpr uint64_t kStretchBytes = 64 << 10;
constexpr uint64_t kStretchesKept = 256;  // by each core that runs

std::vector<Range> pagedMemory;

class Pager : public InstructionCheck {
public:
    explicit Pager(Core& core) : lastStretches_(core.launch().regions.size()) {}
    ~Pager() override { Release(); }

    bool Watches(Unit unit) const override { return unit != Unit::Vector; }

    void OnInstruction(const Instruction&, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            const Address& address = access.operand.address;
            if (address.space != Space::Global || address.owner >= lastStretches_.size()) {
                continue;
            }
            for (const Range& range : footprint.RangesOf(access)) {
                const uint64_t first = range.begin / kStretchBytes;
                const uint64_t last = (range.end - 1) / kStretchBytes;
                stretches_ += last - first + (std::exchange(lastStretches_[address.owner], last) != first);
            }
        }
        if (stretches_ > kStretchesKept) {
            Release();
        }
    }

private:
    void Release()
    {
        for (const Range& memory : pagedMemory) {
            madvise(reinterpret_cast<void*>(memory.begin), memory.end - memory.begin, MADV_DONTNEED);
        }
        stretches_ = 0;
    }

    std::vector<uint64_t> lastStretches_;  // of each region
    uint64_t stretches_ = 0;               // brought in since the last release
};

const ObserverRegistration registration(kOperandsRank, [](const Launch& launch, const Chip& chip) {
    return pagedMemory.empty() ? nullptr : WatchEachCore<Pager>(launch, chip);
});

}  // namespace
}  // namespace opsim

// Each range must be a shared mapping of a file, since any other would lose its data. No launch may be running.
extern "C" void opsim_page_out(const opsim::Range* ranges, uint64_t count)
{
    opsim::pagedMemory.assign(ranges, ranges + count);
}
