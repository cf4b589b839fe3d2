// Accesses outside the buffer or tensor that their address was derived from.
#pragma once

#include <cinttypes>

#include "checks/check.h"

namespace opsim {

inline constexpr char kUbRemedy[] =
    "compare the count with the length given to InitBuffer: one is elements, the other bytes";
inline constexpr char kGlobalRemedy[] = "limit the last core and the last tile to the elements that remain";
inline constexpr char kPaddingRemedy[] = "copy the tail with DataCopyPad, which takes a length in bytes";

inline constexpr Rule kUbRead{"ub-read-out-of-bounds", kUbRemedy};
inline constexpr Rule kUbWrite{"ub-write-out-of-bounds", kUbRemedy};
inline constexpr char kFractalRemedy[] =
    "size the buffer in bytes for whole fractals, and check the unit of each length and stride: elements, blocks or "
    "fractals";
inline constexpr Rule kCubeMemoryRead{kUbRead.name, kFractalRemedy};
inline constexpr Rule kCubeMemoryWrite{kUbWrite.name, kFractalRemedy};
// The core goes on, since a tile that is read too long is often written too long as well, which does the damage.
inline constexpr Rule kGlobalRead = GoingOn("global-read-out-of-bounds", kGlobalRemedy);
inline constexpr Rule kGlobalWrite{"global-write-out-of-bounds", kGlobalRemedy};
// Allocators pad to whole blocks, so these harm only a view into a larger tensor.
inline constexpr Rule kPaddingRead{"global-read-in-padding", kPaddingRemedy, false};
inline constexpr Rule kPaddingWrite{"global-write-in-padding", kPaddingRemedy, false};
// The board does not protect them; it is the caller who minds.
inline constexpr Rule kInputWrite{"write-to-input",
                                  "keep intermediate results in the workspace, or declare it as an output", false};

class BoundsCheck {
public:
    explicit BoundsCheck(Core& core) : core_(core), writable_(core.launch()) {}

    Range Allowed(const Access& access) const
    {
        const bool writesGlobal = SpaceOf(access) == Space::Global && access.kind != AccessKind::Read;
        return writesGlobal ? writable_.Of(access.operand.address) : access.extent;
    }
    bool Passes(const Access& access) const { return Contains(Allowed(access), access.hull); }

    void Report(const Instruction& instruction, const Access& access)
    {
        const bool reads = access.kind == AccessKind::Read;
        if (SpaceOf(access) == Space::Ub) {
            ReportStray(reads ? kUbRead : kUbWrite, instruction, access, Reach(access), access.extent);
        } else if (IsLocal(SpaceOf(access))) {
            ReportStray(reads ? kCubeMemoryRead : kCubeMemoryWrite, instruction, access, Reach(access), access.extent,
                        Format(" in the %s", core_.kind().MemoryOf(SpaceOf(access)).name));
        } else if (SpaceOf(access) == Space::Global) {
            CheckGlobal(instruction, access, access.hull);
        }
    }

private:
    // Local addresses wrap at 32 bits; a negative index is shown as one.
    static Range Reach(const Access& access)
    {
        const Range hull = access.hull;
        const uint64_t wrap = hull.begin > INT32_MAX && hull.begin <= UINT32_MAX ? uint64_t{1} << 32 : 0;
        return {hull.begin - wrap, hull.end - wrap};
    }

    void CheckGlobal(const Instruction& instruction, const Access& access, Range reach)
    {
        const Address& address = access.operand.address;
        const bool reads = access.kind == AccessKind::Read;
        const Region* region = RegionOf(core_.launch(), address);
        if (region == nullptr) {
            Report(reads ? kGlobalRead : kGlobalWrite, instruction, access, {},
                   "at an address that lies in no tensor of this launch, nor in its workspace");
            return;
        }
        const Range extent = ExtentOf(*region);
        if (!Contains(extent, reach)) {
            const Range padded{extent.begin,
                               extent.begin + RoundedOut({0, region->bytes}, core_.chip().globalPaddingBytes).end};
            const Rule& rule =
                Contains(padded, reach) ? (reads ? kPaddingRead : kPaddingWrite) : (reads ? kGlobalRead : kGlobalWrite);
            ReportStray(rule, instruction, access, reach, extent);
        }
        const Range inside = Common(extent, reach);
        if (!reads && !IsEmpty(inside) && !Contains(writable_.Of(address), inside)) {
            Report(kInputWrite, instruction, access, inside, "to memory that the kernel was given only to read");
        }
    }

    void ReportStray(const Rule& rule, const Instruction& instruction, const Access& access, Range reach, Range extent,
                     const std::string& memory = {})
    {
        const uint64_t size = extent.end - extent.begin;
        const auto before = static_cast<int64_t>(extent.begin - reach.begin);
        Report(rule, instruction, access, reach,
               (before > 0 ? Format("from %" PRId64 " bytes before the start of its %" PRIu64 " bytes", before, size)
                           : Format("up to %" PRIu64 " bytes past the end of its %" PRIu64 " bytes",
                                    reach.end - extent.end, size)) +
                   memory);
    }

    void Report(const Rule& rule, const Instruction& instruction, const Access& access, Range bytes,
                const std::string& where)
    {
        core_.Report(
            AboutOperand(core_, rule, instruction.at,
                         Format("%s %s %s %s", instruction.operation->name,
                                access.kind == AccessKind::Read ? "reads" : "writes", access.role, where.c_str()),
                         access.operand.address, bytes));
    }

    Core& core_;
    WritableMemory writable_;
};

}  // namespace opsim
