#include "core/raw_accesses.h"

#include <cstring>
#include <utility>

#include "core/block_locals.h"
#include "core/rules.h"
#include "core/running_core.h"

namespace opsim {
namespace {

// The access is a single number unless its dtype is undefined. It has lanes.low bytes.
template <AccessKind kKind>
void DescribeRawAccess(const Instruction& access, const Core&, Footprint& footprint)
{
    const auto alignment = static_cast<uint32_t>(access.dst.dtype == DType::Undefined ? 1 : access.lanes.low);
    footprint.TouchFirst("the element", access.dst, kKind, access.lanes.low, alignment);
}

uint64_t LeaveToKernel(const Instruction&, Core&) { return 0; }

// A structure may have holes, though not at its start.
void ConsumeRawRead(const Instruction& access, const Core&, FlowSink& sink)
{
    sink.Consume(PlaceOf(access.dst), access.dst.dtype == DType::Undefined ? 8 : access.lanes.low * 8);
}

const Operation kRawRead = {"a raw access", Unit::Scalar, &DescribeRawAccess<AccessKind::Read>, &LeaveToKernel,
                            &ConsumeRawRead};
const Operation kRawWrite = {"a raw access", Unit::Scalar, &DescribeRawAccess<AccessKind::Write>, &LeaveToKernel,
                             nullptr};

template <typename Word>
uint64_t WordAt(const uint8_t* place)
{
    Word word;
    std::memcpy(&word, place, sizeof(word));
    return word;
}

inline uint64_t DigestOf(const uint8_t* place, uint64_t bytes)
{
    switch (bytes) {
        case 1: return *place;
        case 2: return WordAt<uint16_t>(place);
        case 4: return WordAt<uint32_t>(place);
        case 8: return WordAt<uint64_t>(place);
        default: return std::hash<std::string_view>()({reinterpret_cast<const char*>(place), bytes});
    }
}

bool Holds(Range range, uint64_t begin, uint64_t bytes)
{
    return begin >= range.begin && begin <= range.end && bytes <= range.end - begin;
}

}  // namespace

RawAccesses& RawAccesses::OnThisThread() { return CoreOnThisThread()->raw; }

void RawAccesses::Reset()
{
    suspended = false;
    if (!sites_.empty()) {
        sites_.clear();
        std::fill_n(recent_, kRecentSites, nullptr);
        watchers_.clear();
        owes_ = false;
    }
}

inline RawAccesses::Site& RawAccesses::SiteOf(const void* code)
{
    Site*& recent = recent_[reinterpret_cast<uintptr_t>(code) / 4 % kRecentSites];
    if (recent == nullptr || recent->code != code) {
        recent = &sites_[code];
        recent->code = code;
    }
    return *recent;
}

__attribute__((noinline)) RawAccesses::Target RawAccesses::TargetOf(uint64_t pointer)
{
    if (const std::optional<UbView> view = core_.memories().ViewAround(pointer)) {
        // As GetValue gives 0 there, and not what an earlier launch has left.
        if (core_.rehearses() && !std::exchange(core_.kernel.hasClearedUb, true)) {
            std::memset(core_.Ub({}), 0, core_.ubBytes());
        }
        return {{view->start, view->start + core_.ubBytes()}, {0 - view->start, 0, view->buffer, Space::Ub}};
    }
    const std::vector<uint8_t*>& block = core_.kernel.parameterBlock;
    const Range own[] = {
        {reinterpret_cast<uint64_t>(block.data()), reinterpret_cast<uint64_t>(block.data() + block.size())},
        {reinterpret_cast<uint64_t>(core_.spareElement), reinterpret_cast<uint64_t>(std::end(core_.spareElement))},
        BlockLocals::OnThisThread()};
    Address address = GlobalAddressOf(reinterpret_cast<const void*>(pointer));
    address.value = 0;
    for (const Range& range : own) {
        if (Holds(range, pointer, 1)) {
            return {range, address, Target::Kind::Variable};
        }
    }
    const Region* region = RegionOf(core_.launch(), address);
    if (region == nullptr) {
        return {{}, address};
    }
    return {ExtentOf(*region), address,
            address.owner >= core_.launch().regions.size() ? Target::Kind::Variable
            : region->role == Region::Role::Parameters     ? Target::Kind::Parameters
                                                           : Target::Kind::Data};
}

// The operators of `half`, and functions that take a reference, make their accesses for whoever called them.
inline CallSite RawAccesses::Blame(Site& first, Frame from)
{
    for (Site* site = &first;; site = &SiteOf(from.returnAddress)) {
        if (!site->isPlaced) {
            site->own = PlaceInKernel({site->code});
            site->isPlaced = true;
        }
        if (site->own.returnAddress != nullptr) {
            return site->own;
        }
        if (!core_.task.HasOnStack(from.caller)) {
            return {first.code};
        }
        from = *from.caller;
    }
}

inline void RawAccesses::Show(const Piece& piece, AccessKind kind)
{
    const Operation& operation = kind == AccessKind::Read ? kRawRead : kRawWrite;
    const Address& address = piece.address;
    if (core_.QuietElement(operation, address, address.value, piece.dtype, piece.at) == nullptr) {
        return core_.IssueElement({&operation, piece.at, {address, piece.dtype}, {}, {}, {{}, 0, piece.bytes, 0}});
    }
    core_.AfterQuietElement(kind, address.space, address.value, piece.at);
}

inline void RawAccesses::EndWatch(Site& site)
{
    const uint8_t* place = std::exchange(site.watched, nullptr);
    if (place != nullptr && DigestOf(place, site.read.bytes) != site.digest) {
        const CallSite principal = std::exchange(core_.kernel.principal, {});
        Show(site.read, AccessKind::Write);
        core_.kernel.principal = principal;
    }
}

inline void RawAccesses::Watch(Site& site, const Piece& read, const uint8_t* place)
{
    site.watched = place;
    site.digest = DigestOf(place, read.bytes);
    site.read = read;
    if (!std::exchange(site.isListed, true)) {
        watchers_.push_back(&site);
        owes_ = true;
    }
}

void RawAccesses::Note(uint64_t pointer, uint64_t bytes, DType dtype, AccessKind kind, Frame from)
{
    Site& site = SiteOf(from.returnAddress);
    const Target& target = site.target;
    const bool reads = kind == AccessKind::Read;
    EndWatch(site);
    if (!Holds(target.pointers, pointer, bytes)) {
        site.target = TargetOf(pointer);
    }
    if (target.kind != Target::Kind::Data && (reads || target.kind == Target::Kind::Variable) &&
        Holds(target.pointers, pointer, bytes)) {
        return core_.StopIfDue();
    }

    Piece piece = {target.address, bytes, dtype, Blame(site, from)};
    Address& address = piece.address;
    address.value += pointer;
    Range extent = target.pointers;
    auto* place = reinterpret_cast<uint8_t*>(pointer);
    if (address.space == Space::Ub) {
        // As for a tensor, an address just before the UB wraps at 32 bits. None may wrap back into it.
        address.value &= address.value >= static_cast<uint64_t>(INT32_MIN) ? UINT32_MAX : UINT64_MAX;
        const Buffer* buffer = core_.BufferOf(address);
        address.lease = buffer != nullptr ? buffer->lease : 0;
        extent = buffer != nullptr ? ExtentOf(*buffer) : Range{0, UINT32_MAX};
        extent.end = std::min<uint64_t>(extent.end, core_.ubBytes());
        place = core_.Local(address);
    } else if (pointer <= UINT32_MAX) {
        core_.kernel.lastCall = piece.at;  // for the report of the crash
        return;
    }
    if (!reads) {
        BeforeWrite(place, bytes);
    }
    Show(piece, kind);
    if (!Holds(extent, address.value, bytes)) {
        Contain(piece, kind, extent, place);
    } else if (reads) {
        Watch(site, piece, place);
    }
}

// The checks have let the core go on, and nothing can keep the access itself from happening.
void RawAccesses::Contain(const Piece& piece, AccessKind kind, Range extent, uint8_t* place)
{
    const uint64_t start = piece.address.value;
    const uint64_t padding = core_.chip().globalPaddingBytes;
    const Range harmless =
        piece.address.space == Space::Ub
            ? Range{0, core_.ubBytes()}
            : Range{extent.begin, extent.begin + (extent.end - extent.begin + padding - 1) / padding * padding};
    if (!Holds(harmless, start, piece.bytes)) {
        if (core_.rehearses()) {  // where no check has said why
            core_.Fault(rules::kCrash, piece.at, "a raw access leaves its memory");
        }
        core_.Halt();
    }
    if (kind == AccessKind::Write) {
        const uint64_t inside = Holds(extent, start, 1) ? extent.end - start : 0;
        strays_.push_back({place + inside, std::string(place + inside, place + piece.bytes)});
        owes_ = true;
    }
}

void RawAccesses::BeforeWrite(const uint8_t* place, uint64_t bytes)
{
    // By index, since showing a store may settle the core.
    for (size_t index = 0; index < watchers_.size(); ++index) {
        Site& site = *watchers_[index];
        if (site.watched != nullptr && site.watched < place + bytes && place < site.watched + site.read.bytes) {
            EndWatch(site);
        }
    }
}

void RawAccesses::Settle()
{
    while (!watchers_.empty()) {
        Site& site = *watchers_.back();
        watchers_.pop_back();
        site.isListed = false;
        EndWatch(site);
    }
    TakeBackStrays();
    owes_ = false;
}

void RawAccesses::TakeBackStrays()
{
    for (; !strays_.empty(); strays_.pop_back()) {
        std::memcpy(strays_.back().place, strays_.back().before.data(), strays_.back().before.size());
    }
}

}  // namespace opsim
