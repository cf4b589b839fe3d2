// The checks that judge each operand by itself. They share one pass, since nearly every operand passes them all.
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

const ObserverRegistration kRegistration{kOperandsRank, WatchEachCore<Operands>};

}  // namespace
}  // namespace opsim
