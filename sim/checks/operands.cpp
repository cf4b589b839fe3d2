// The checks that judge each operand by itself. They share one pass, since nearly every operand passes them all.
#include <cstring>

#include "checks/bounds.h"
#include "checks/lifetime.h"
#include "checks/parameters.h"

namespace opsim {
namespace {

class Operands : public InstructionCheck {
public:
    explicit Operands(Core& core) : parameters_(core), lifetime_(core), bounds_(core) {}

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        if (!footprint.brokenLimits.empty()) {
            return Report(instruction, footprint);
        }
        for (const Access& access : footprint.accesses) {
            if (!parameters_.Passes(access) || !lifetime_.Passes(access) || !bounds_.Passes(access)) {
                return Report(instruction, footprint);
            }
        }
    }

    Range QuietAround(const Footprint& footprint, Range window) const override
    {
        return Common(window, bounds_.Allowed(footprint.accesses.front()));
    }

private:
    // The most basic fault comes first.
    OPSIM_RARELY void Report(const Instruction& instruction, const Footprint& footprint)
    {
        const auto apply = [&](auto& check) {
            for (const Access& access : footprint.accesses) {
                if (access.rangeCount > 0 && !check.Passes(access)) {
                    check.Report(instruction, access);
                }
            }
        };
        for (const Limit& limit : footprint.brokenLimits) {
            parameters_.ReportLimit(instruction, limit);
        }
        apply(parameters_);
        apply(lifetime_);
        apply(bounds_);
    }

    ParameterCheck parameters_;
    LifetimeCheck lifetime_;
    BoundsCheck bounds_;
};

// A raw pointer announces nothing, but what it writes behind an allocation's end stays there to be found.
class LaunchOperands : public LaunchObserver {
public:
    LaunchOperands(const Launch& launch, const Chip& chip) : launch_(launch), paddingBytes_(chip.globalPaddingBytes) {}

    std::unique_ptr<CoreObserver> Watch(Core& core) override
    {
        return std::unique_ptr<CoreObserver>(new Operands(core));
    }

    void OnCoresMet(LaunchReport& report) override
    {
        for (const Region& region : launch_.regions) {
            if (region.slackBytes > 0 && !IsZero(region.base + region.bytes, region.slackBytes)) {
                report.Add(0, TakeStrayBytes(region));
            }
        }
    }

private:
    static bool IsZero(const uint8_t* bytes, size_t count)
    {
        return bytes[0] == 0 && std::memcmp(bytes, bytes + 1, count - 1) == 0;
    }

    Finding TakeStrayBytes(const Region& region) const
    {
        Range stray{UINT64_MAX, 0};
        for (uint64_t offset = region.bytes; offset < region.bytes + region.slackBytes; ++offset) {
            if (region.base[offset] != 0) {
                stray = {Min(stray.begin, offset), offset + 1};
                region.base[offset] = 0;
            }
        }
        return {stray.end <= RoundedOut({0, region.bytes}, paddingBytes_).end ? &kPaddingWrite : &kGlobalWrite,
                {"the kernel", 0},
                Format("a raw pointer writes up to %" PRIu64 " bytes past the end of %s's %" PRIu64
                       " bytes; on which line and core is not known",
                       stray.end - region.bytes, region.name.c_str(), region.bytes),
                region.name,
                stray};
    }

    const Launch& launch_;
    uint32_t paddingBytes_;
};

const ObserverRegistration kRegistration{kOperandsRank, WatchLaunch<LaunchOperands>};

}  // namespace
}  // namespace opsim
