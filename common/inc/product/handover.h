// The flags with which one pipe of a core hands buffers to another, and gets them back.
#pragma once

#include "kernel_operator.h"
#include "product/layout.h"

namespace Product {

template <AscendC::HardEvent kFilled, AscendC::HardEvent kFreed>
class Handover {
public:
    // All slots begin free.
    __aicore__ inline void Open(AscendC::TPipe& pipe)
    {
        for (uint32_t slot = 0; slot < kSlots; ++slot) {
            filled_[slot] = pipe.AllocEventID<kFilled>();
            freed_[slot] = pipe.AllocEventID<kFreed>();
            AscendC::SetFlag<kFreed>(freed_[slot]);
        }
    }

    __aicore__ inline void BeginFilling(uint32_t slot) const { AscendC::WaitFlag<kFreed>(freed_[slot]); }
    __aicore__ inline void EndFilling(uint32_t slot) const { AscendC::SetFlag<kFilled>(filled_[slot]); }
    __aicore__ inline void BeginUsing(uint32_t slot) const { AscendC::WaitFlag<kFilled>(filled_[slot]); }
    __aicore__ inline void EndUsing(uint32_t slot) const { AscendC::SetFlag<kFreed>(freed_[slot]); }

    // A flag that is left set would reach the next kernel.
    __aicore__ inline void Close(AscendC::TPipe& pipe) const
    {
        for (uint32_t slot = 0; slot < kSlots; ++slot) {
            AscendC::WaitFlag<kFreed>(freed_[slot]);
            pipe.ReleaseEventID<kFilled>(filled_[slot]);
            pipe.ReleaseEventID<kFreed>(freed_[slot]);
        }
    }

private:
    AscendC::TEventID filled_[kSlots];
    AscendC::TEventID freed_[kSlots];
};

}  // namespace Product
