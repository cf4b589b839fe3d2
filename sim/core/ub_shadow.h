// For code whose data passes through registers, where no instruction's record could describe its flow: what the check
// of never-written data knows about the UB. Ranges count bits, and a mark says why bits are undefined.
#pragma once

#include "checks/range_map.h"
#include "core/finding.h"

namespace opsim {

class UbShadow {
public:
    virtual const RangeMap& UndefinedBits() const = 0;
    // The mark that goes with such bits once `reader` has fetched them through the address.
    virtual Mark OriginOf(const Mark& found, const Address& address, CallSite reader) = 0;
    // For bits of some other place, such as "a register".
    virtual Mark Unwritten(const char* place, CallSite reader) const = 0;
    virtual Mark LeftArbitrary(const char* by, CallSite at) const = 0;
    // For the bits that a fault has spoilt. It is reported only if they matter, as never-written data is.
    virtual Mark Suspect(Finding finding) = 0;
    // From an operation's `flow`: these written bits get the mark.
    virtual void Spoil(BitPlace dst, uint64_t bits, const Mark& origin) = 0;

    virtual void DefineUb(Range bits) = 0;
    virtual void UndefineUb(Range bits, Mark origin, bool isMask) = 0;
    // Reports that the call takes an address or a count from such bits.
    virtual void Use(const Mark& origin, const char* name, CallSite at) = 0;

protected:
    ~UbShadow() = default;
};

}  // namespace opsim
