// A LocalTensor used while the kernel does not hold its buffer.
#include "checks/check.h"

namespace opsim {
namespace {

constexpr Rule kUseAfterFree{"use-after-free",
                             "free a tensor only after its last use, and keep its TPipe alive until then"};
constexpr Rule kUseWhileQueued =
    GoingOn("use-while-queued", "use the tensor before EnQue, or after DeQue has returned it");

class Lifetime : public InstructionCheck {
public:
    explicit Lifetime(Core& core) : core_(core) {}

    void OnInstruction(const Instruction& instruction, const Footprint& footprint) override
    {
        for (const Access& access : footprint.accesses) {
            const Address& address = access.operand.address;
            const Buffer* buffer = access.buffer;
            if (buffer != nullptr && (buffer->state != Buffer::State::Held || buffer->lease != address.lease) &&
                access.rangeCount > 0) {
                Report(instruction, access, *buffer);
            }
        }
    }

private:
    OPSIM_RARELY void Report(const Instruction& instruction, const Access& access, const Buffer& buffer)
    {
        const Address& address = access.operand.address;
        const auto report = [&](const Rule& rule, const char* when) {
            core_.Report(AboutOperand(core_, rule, instruction.at,
                                      Format("%s of %s is used %s", access.role, instruction.operation->name, when),
                                      address, access.hull, buffer.changedAt));
        };
        if (buffer.state == Buffer::State::Released) {
            report(kUseAfterFree, "after its TPipe was reset or destroyed");
        } else if (buffer.state == Buffer::State::Free) {
            report(kUseAfterFree, "after FreeTensor");
        } else if (buffer.lease != address.lease) {
            report(kUseAfterFree, "after FreeTensor, and its buffer now belongs to another tensor");
        } else {
            report(kUseWhileQueued, "between EnQue and DeQue");
        }
    }

    Core& core_;
};

const ObserverRegistration kRegistration{kLifetimeRank, WatchEachCore<Lifetime>};

}  // namespace
}  // namespace opsim
