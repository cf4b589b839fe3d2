// Answers the calls that UBSan compiles into host code; see opsim/host_checks.h. libubsan would report each place only
// once in a process, so that the second faulty call would pass.
#include <cstdint>

#include "core/text.h"
#include "host/findings.h"

namespace opsim::ubsan {

constexpr HostRule kOverflow{"host-overflow", "compute in 64 bits, and refuse a size that does not fit"};
constexpr HostRule kShift{"host-shift", "shift a wider unsigned type, by fewer bits than it has"};
constexpr HostRule kDivision{"host-division-by-zero",
                             "look for an empty tensor, or a count that was rounded down to 0"};
constexpr HostRule kNoReturn{"host-missing-return", "return a value on every path"};

// The records that the compiler lays out for each check.
struct Type {
    uint32_t Bits() const { return 1U << (information >> 1); }
    bool IsSigned() const { return (information & 1) != 0; }
    const char* Name() const { return reinterpret_cast<const char*>(this + 1); }

    // An integer of up to 64 bits is passed as it is, and a wider one by its address.
    __int128 ValueOf(uintptr_t passed) const
    {
        if (Bits() > 64) {
            return *reinterpret_cast<const __int128*>(passed);
        }
        const uint32_t unused = 64 - Bits();
        return IsSigned() ? __int128{static_cast<int64_t>(passed << unused) >> unused} : passed << unused >> unused;
    }

    std::string TextOf(uintptr_t passed) const { return Format("%.0Lf", static_cast<long double>(ValueOf(passed))); }

    uint16_t kind;
    uint16_t information;
};

struct Check {
    const char* file;
    uint32_t line;
    uint32_t column;
    const Type* first;
    const Type* second;  // only of a shift or an index
};

void NoteOverflow(const Check& check, uintptr_t left, char sign, uintptr_t right)
{
    if (IsNewSite(&check)) {
        const Type& type = *check.first;
        NoteHostFinding(kOverflow, Format("%s %c %s does not fit in %s", type.TextOf(left).c_str(), sign,
                                          type.TextOf(right).c_str(), type.Name()));
    }
}

// g++ defines the shift of a negative number, and one into the sign bit. Only lost bits do harm.
bool LosesBits(__int128 value, uint32_t distance, uint32_t bits)
{
    return value < 0 ? value >> (bits - 1 - distance) != -1 : value >> (bits - 1 - distance) > 1;
}

extern "C" {

void opsim_ubsan_add_overflow(const Check* check, uintptr_t left, uintptr_t right)
{
    NoteOverflow(*check, left, '+', right);
}
void opsim_ubsan_sub_overflow(const Check* check, uintptr_t left, uintptr_t right)
{
    NoteOverflow(*check, left, '-', right);
}
void opsim_ubsan_mul_overflow(const Check* check, uintptr_t left, uintptr_t right)
{
    NoteOverflow(*check, left, '*', right);
}

void opsim_ubsan_negate_overflow(const Check* check, uintptr_t value)
{
    if (IsNewSite(check)) {
        NoteHostFinding(kOverflow,
                        Format("-(%s) does not fit in %s", check->first->TextOf(value).c_str(), check->first->Name()));
    }
}

// x86-64 would crash on either. aarch64 would go on with a wrong number.
void opsim_ubsan_divrem_overflow(const Check* check, uintptr_t left, uintptr_t right)
{
    const Type& type = *check->first;
    if (type.ValueOf(right) == 0) {
        EndWithHostFinding(kDivision, type.TextOf(left) + " is divided by zero");
    }
    EndWithHostFinding(kOverflow, Format("%s / -1 does not fit in %s", type.TextOf(left).c_str(), type.Name()));
}

void opsim_ubsan_shift_out_of_bounds(const Check* check, uintptr_t left, uintptr_t right)
{
    const Type& type = *check->first;
    const __int128 distance = check->second->ValueOf(right);
    const bool tooFar = distance < 0 || distance >= type.Bits();
    if ((tooFar || LosesBits(type.ValueOf(left), static_cast<uint32_t>(distance), type.Bits())) && IsNewSite(check)) {
        const std::string bits = check->second->TextOf(right);
        NoteHostFinding(
            kShift, tooFar
                        ? Format("%s has %u bits, and is shifted by %s", type.Name(), type.Bits(), bits.c_str())
                        : Format("%s << %s does not fit in %s", type.TextOf(left).c_str(), bits.c_str(), type.Name()));
    }
}

void opsim_ubsan_out_of_bounds(const Check* check, uintptr_t index)
{
    const auto asSigned = static_cast<long long>(check->second->ValueOf(index));
    EndWithHostFinding(kHostOutOfBounds,
                       Format("the index %lld is outside an array %s", asSigned, check->first->Name()));
}

void opsim_ubsan_missing_return(const Check*)
{
    EndWithHostFinding(kNoReturn, "the function ends without returning its value");
}

void opsim_index_outside(size_t index, size_t size)
{
    EndWithHostFinding(kHostOutOfBounds, Format("the index %zd is outside a container of %zu elements", index, size));
}

void opsim_container_empty() { EndWithHostFinding(kHostOutOfBounds, "an element is taken from an empty container"); }
}

}  // namespace opsim::ubsan
