// CrossCoreSetFlag and CrossCoreWaitFlag.
#include "basic_api/core_sync.h"
#include "core/running_core.h"
#include "core/signals.h"
#include "core/text.h"

namespace opsim {
namespace {

constexpr Rule kFlagMode = {"cross-core-flag-mode",
                            "declare the kernel __mix__(1, 1) or __mix__(1, 2), or give it such a KERNEL_TYPE"};
constexpr Rule kFlagTaken = {"cross-core-flag-taken",
                             "choose an id up to 10, and above the two that each Matmul object takes from 0", false};

enum Mode : uint8_t { kAllOfItsKind, kVectorsOfBlock, kCubeAndVectors, kModes };

constexpr uint32_t kFirstFlagOfSyncAll = 11;
constexpr uint32_t kLastFlagOfSyncAll = 14;

struct FlagUse {
    uint32_t sets[kModes];
    CallSite usedAt;    // by hand
    const char* taker;  // the library that uses it
    CallSite takenAt;
};

struct FlagUses {
    FlagUse of[kMaxCrossCoreFlags];
};

void WarnIfShared(RunningCore& core, uint32_t id, const FlagUse& use)
{
    if (use.usedAt.returnAddress != nullptr && use.taker != nullptr) {
        core.Report({&kFlagTaken,
                     use.usedAt,
                     Format("%s takes flag %u for itself, so either may consume a set that is meant for the other",
                            use.taker, id),
                     {},
                     {},
                     use.takenAt});
    }
}

void TakeFlags(RunningCore& core, uint32_t first, uint32_t end, const char* taker, CallSite at)
{
    FlagUses& uses = core.Attached<FlagUses>();
    for (uint32_t id = first; id < std::min(end, core.kind().crossCoreFlags); ++id) {
        if (FlagUse& use = uses.of[id]; use.taker == nullptr) {
            use.taker = taker;
            use.takenAt = core.Blamed(at);
            WarnIfShared(core, id, use);
        }
    }
}

FlagUse& UseFlag(RunningCore& core, uint32_t id, CallSite at)
{
    FlagUse& use = core.Attached<FlagUses>().of[id];
    if (use.usedAt.returnAddress == nullptr) {
        use.usedAt = core.Blamed(at);
        WarnIfShared(core, id, use);
    }
    return use;
}

CoreSet KinInBlocks(const Core& core, bool ownKind, uint32_t block, uint32_t blocks = 1)
{
    return (core.IsCube() == ownKind ? CoreSet::CubesOf : CoreSet::VectorsOf)(core.launch().shape, block, blocks);
}

}  // namespace

void SetCrossCoreFlag(uint8_t mode, pipe_t pipe, uint16_t flagId, CallSite at)
{
    constexpr const char* kCall = "CrossCoreSetFlag";
    RunningCore& core = RunningCore::Current();
    const Launch& launch = core.launch();
    if (mode >= kModes || (mode == kCubeAndVectors && !launch.shape.IsMixed())) {
        return core.Fault(kFlagMode, at, "%s has mode %u, which %s", kCall, mode,
                          mode >= kModes ? "does not exist" : "needs a kernel with both cube and vector cores");
    }
    if (mode == kVectorsOfBlock && core.IsCube()) {
        return;
    }
    if (mode == kAllOfItsKind) {
        RequireAllBlocksAtOnce(core, "a flag in mode 0", at);
    }
    const auto id = static_cast<uint8_t>(flagId % core.kind().crossCoreFlags);
    const CoreSet senders =
        mode == kAllOfItsKind ? KinInBlocks(core, true, 0, launch.blockCount) : KinInBlocks(core, true, core.block());
    const CoreSet receivers = mode == kCubeAndVectors ? KinInBlocks(core, false, core.block()) : senders;
    const uint32_t place = (senders.first * kModes + mode) * kMaxCrossCoreFlags + id;
    CoreSignal signal = {KeyOf(Channel::Flag, place, UseFlag(core, id, at).sets[mode]++), kCall, senders.size,
                         receivers.size};
    signal.flag = {id, mode};
    if (pipe == PIPE_ALL) {
        DrainPipe(pipe, at);
    }
    // A pipe that this kind of core lacks has no work to wait for.
    const Pipe after = core.kind().PipeOf(pipe).value_or(Pipe::Scalar);
    SendSignal(core, after, {signal, KeyOf(Channel::Flag, id), at, senders, receivers});
}

void WaitForCrossCoreFlag(uint16_t flagId, CallSite at, pipe_t held)
{
    RunningCore& core = RunningCore::Current();
    const uint32_t id = flagId % core.kind().crossCoreFlags;
    UseFlag(core, id, at);
    ReceiveSignal(
        core, core.kind().PipeOf(held).value_or(Pipe::Scalar),
        {"CrossCoreWaitFlag", KeyOf(Channel::Flag, id, core.number()), true, KinInBlocks(core, false, core.block())},
        at);
}

void ReserveCrossCoreFlags(RunningCore& core, uint32_t count, const char* user, CallSite at)
{
    TakeFlags(core, 0, count, user, at);
}

void ReserveFlagsOfSyncAll(RunningCore& core, CallSite at)
{
    TakeFlags(core, kFirstFlagOfSyncAll, kLastFlagOfSyncAll + 1, "SyncAll", at);
}

}  // namespace opsim
