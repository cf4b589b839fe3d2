// A mixed launch with more blocks than the chip has, which the manual forbids.
#include <utility>

#include "checks/check.h"

namespace opsim {
namespace {

// A warning, since such blocks take turns, and only a wait between them fails.
constexpr Rule kTooManyBlocks = {
    "too-many-blocks", "count a mixed kernel's blocks in cube cores, as GetCoreNumAic and CalcTschNumBlocks do", false};

class BlockCount : public LaunchObserver {
public:
    BlockCount(uint32_t blocks, uint32_t most) : blocks_(blocks), most_(most) {}

    std::unique_ptr<CoreObserver> Watch(Core&) override { return nullptr; }

    void OnCoresMet(LaunchReport& report) override
    {
        if (!std::exchange(reported_, true)) {
            report.Add(
                0, {&kTooManyBlocks, CallSite{},
                    Format("the launch has %u blocks of cube and vector cores, and the chip has %u", blocks_, most_)});
        }
    }

private:
    const uint32_t blocks_, most_;
    bool reported_ = false;
};

std::unique_ptr<LaunchObserver> WatchIfTooMany(const Launch& launch, const Chip& chip)
{
    const uint32_t most = chip.BlocksAtOnce(launch.shape);
    return launch.shape.IsMixed() && launch.blockCount > most ? std::make_unique<BlockCount>(launch.blockCount, most)
                                                              : nullptr;
}

const ObserverRegistration kBlockCountRegistration{kOperandsRank, &WatchIfTooMany};

}  // namespace
}  // namespace opsim
