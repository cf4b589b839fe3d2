// A LocalTensor used while the kernel does not hold its buffer.
#pragma once

#include "checks/check.h"

namespace opsim {

inline constexpr Rule kUseAfterFree{"use-after-free",
                                    "free a tensor only after its last use, and keep its TPipe alive until then"};
inline constexpr Rule kUseWhileQueued =
    GoingOn("use-while-queued", "use the tensor before EnQue, or after DeQue has returned it");

class LifetimeCheck {
public:
    explicit LifetimeCheck(Core& core) : core_(core) {}

    static bool Passes(const Access& access)
    {
        const Buffer* buffer = access.buffer;
        return buffer == nullptr ||
               (buffer->state == Buffer::State::Held && buffer->lease == access.operand.address.lease);
    }

    void Report(const Instruction& instruction, const Access& access)
    {
        const Buffer& buffer = *access.buffer;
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

private:
    Core& core_;
};

}  // namespace opsim
