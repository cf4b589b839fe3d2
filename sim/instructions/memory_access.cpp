// Single elements, the scalar unit's cache, the atomic mode and filling global memory.
#include <cstring>

#include "basic_api/global_memory.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/sizes.h"
#include "core/text.h"

namespace opsim {

struct ElementAccess {
    const Element& element;
    uint8_t* value;
};

namespace {

const ElementAccess& AccessOf(const Instruction& instruction) { return *instruction.parameters.element; }

template <AccessKind kKind>
void DescribeElement(const Instruction& instruction, const Core&, Footprint& footprint)
{
    const Element& element = AccessOf(instruction).element;
    footprint.Begin("the element", instruction.dst, kKind, element.dtype == DType::Undefined ? 1 : element.bytes);
    footprint.Touch(0, element.bytes);
    footprint.bypassesCache = element.bypassesCache;
}

// The bytes of an element that lie within its region. A word over narrower elements may reach past their end.
struct Place {
    uint8_t* start = nullptr;
    uint64_t bytes = 0;
};

Place Locate(const Element& element, const Core& core)
{
    const Address& address = element.address;
    if (address.space == Space::Ub) {
        return {core.Ub({address}), element.bytes};
    }
    const Region* region = RegionOf(core.launch(), address);
    if (region == nullptr) {
        return {};
    }
    const uint64_t offset = address.value - reinterpret_cast<uint64_t>(region->base);
    if (offset >= region->bytes) {
        return {};
    }
    return {region->base + offset, std::min<uint64_t>(element.bytes, region->bytes - offset)};
}

int NibbleShift(const Element& element) { return element.highNibble ? 4 : 0; }

uint64_t Load(const Instruction& instruction, Core& core)
{
    const auto& [element, value] = AccessOf(instruction);
    if (const auto [place, bytes] = Locate(element, core); place != nullptr && element.dtype == DType::Int4) {
        *value = *place >> NibbleShift(element) & 0xF;
    } else if (place != nullptr) {
        std::memcpy(value, place, bytes);
    }
    return 0;
}

uint64_t Store(const Instruction& instruction, Core& core)
{
    const auto& [element, value] = AccessOf(instruction);
    if (const auto [place, bytes] = Locate(element, core); place != nullptr && element.dtype == DType::Int4) {
        const int shift = NibbleShift(element);
        *place = static_cast<uint8_t>((*place & ~(0xF << shift)) | *value << shift);
    } else if (place != nullptr) {
        std::memcpy(place, value, bytes);
    }
    return 0;
}

// Null unless the whole element lies within its buffer or region.
uint8_t* PointerWithinBounds(const Element& element, const Core& core)
{
    const Address& address = element.address;
    if (address.space != Space::Ub) {
        const Place place = Locate(element, core);
        return place.bytes == element.bytes ? place.start : nullptr;
    }
    const Buffer* buffer = core.BufferOf(address);
    const Range extent = buffer != nullptr ? ExtentOf(*buffer) : Range{0, core.ubBytes()};
    const uint64_t end = std::min<uint64_t>(extent.end, core.ubBytes());
    return address.value >= extent.begin && address.value + element.bytes <= end ? PointerTo(address) : nullptr;
}

uint64_t Refer(const Instruction& instruction, Core& core)
{
    return reinterpret_cast<uint64_t>(PointerWithinBounds(AccessOf(instruction).element, core));
}

void ConsumeElement(const Instruction& instruction, const Core&, FlowSink& sink)
{
    sink.Consume(PlaceOf(instruction.dst), AccessOf(instruction).element.bytes * 8);
}

void NoFlow(const Instruction&, const Core&, FlowSink&) {}

const Operation kGetValue = {"GetValue", Unit::Scalar, &DescribeElement<AccessKind::Read>, &Load, &ConsumeElement};
const Operation kSetValue = {"SetValue", Unit::Scalar, &DescribeElement<AccessKind::Write>, &Store, &NoFlow};
// What the kernel does with the reference shows only afterwards; until then it is the lesser of the two, a read.
const Operation kReference = {"operator()", Unit::Scalar, &DescribeElement<AccessKind::Read>, &Refer, &NoFlow};

uint64_t IssueElement(const Operation& operation, const Element& element, void* value, CallSite at)
{
    const ElementAccess access = {element, static_cast<uint8_t*>(value)};
    Instruction instruction;
    instruction.operation = &operation;
    instruction.at = at;
    instruction.dst = {element.address, element.dtype};
    instruction.parameters = &access;
    return Issue(instruction);
}

// An element that belongs to no run.
__attribute__((noinline)) void IssueIndexed(const Operation& operation, const Address& tensor, uint64_t index,
                                            ElementType type, void* value, CallSite at)
{
    const bool isNibble = type.dtype == DType::Int4;
    const Element element = {Advance(tensor, isNibble ? index / 2 : index * type.bytes), type.dtype, type.bytes,
                             index % 2 == 1};
    if (isNibble || type.dtype == DType::Undefined) {
        IssueElement(operation, element, value, at);
        return;
    }
    const ElementAccess access = {element, static_cast<uint8_t*>(value)};
    RunningCore::Current().IssueElement({&operation, at, {element.address, element.dtype}, {}, {}, {}, 0, &access});
}

// Runs have elements of these sizes only.
void CopyElement(void* to, const void* from, uint32_t bytes)
{
    switch (bytes) {
        case 1: std::memcpy(to, from, 1); break;
        case 2: std::memcpy(to, from, 2); break;
        case 4: std::memcpy(to, from, 4); break;
        default: std::memcpy(to, from, 8); break;
    }
}

uint64_t FilledBytes(const Instruction& fill) { return fill.lanes.low * BitsOf(fill.dst.dtype) / 8; }

void DescribeFill(const Instruction& fill, const Core& core, Footprint& footprint)
{
    if (footprint.Require({"size", static_cast<int64_t>(fill.lanes.low), 0, int64_t{1} << 48})) {
        const bool isAtomic = core.registers.atomicMode != AtomicMode::None;
        footprint.Begin("gmWorkspaceAddr", fill.dst, isAtomic ? AccessKind::Atomic : AccessKind::Write, 1);
        footprint.Touch(0, FilledBytes(fill));
        footprint.cost = {1, 1, 2, true};
    }
}

uint64_t ExecuteFill(const Instruction& fill, Core& core)
{
    const uint32_t element = ElementBytes(fill.dst);
    uint8_t pattern[4096];
    for (size_t offset = 0; offset < sizeof(pattern); offset += element) {
        std::memcpy(pattern + offset, &fill.scalar, element);
    }
    for (uint64_t done = 0; done < FilledBytes(fill); done += sizeof(pattern)) {
        core.WriteGlobal(fill.dst, done, pattern, std::min<uint64_t>(sizeof(pattern), FilledBytes(fill) - done));
        RunningCore::Current().StopIfDue();
    }
    return 0;
}

const Operation kFill = {"Fill", Unit::Copy, &DescribeFill, &ExecuteFill, &NoFlow};

void DescribeNothing(const Instruction&, const Core&, Footprint&) {}

uint64_t SetAtomicRegisters(const Instruction& instruction, Core& core)
{
    core.registers.atomicMode = instruction.parameters.atomics.mode;
    core.registers.atomicType = instruction.parameters.atomics.dtype;
    return 0;
}

// In the order of AtomicMode.
const Operation kSetAtomic[] = {
    {"SetAtomicNone", Unit::Scalar, &DescribeNothing, &SetAtomicRegisters, nullptr},
    {"SetAtomicAdd", Unit::Scalar, &DescribeNothing, &SetAtomicRegisters, nullptr},
    {"SetAtomicMax", Unit::Scalar, &DescribeNothing, &SetAtomicRegisters, nullptr},
    {"SetAtomicMin", Unit::Scalar, &DescribeNothing, &SetAtomicRegisters, nullptr},
};

void SetAtomic(AtomicMode mode, DType dtype, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const Chip& chip = core.chip();
    const bool turnsOff = mode == AtomicMode::None && dtype == core.registers.atomicType;
    if (!turnsOff && !chip.takes.atomics.Has(dtype)) {
        core.Report({&rules::kAtomicType, core.Blamed(at),
                     Format("the %s has no atomic operations on %s, only on %s", chip.family, NameOf(dtype),
                            chip.takes.atomics.Names().c_str())});
        return core.StopIfDue();
    }
    Issue({&kSetAtomic[static_cast<int>(mode)], at, {}, {}, {}, {}, 0, AtomicSetting{mode, dtype}});
}

}  // namespace

void LoadElement(const Address& tensor, uint64_t index, ElementType type, void* value, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint64_t address = tensor.value + index * type.bytes;
    const uint8_t* place = core.QuietElement(kGetValue, tensor, address, type.dtype, at);
    if (place == nullptr) {
        return IssueIndexed(kGetValue, tensor, index, type, value, at);
    }
    core.AfterQuietElement(AccessKind::Read, tensor.space, address, at);
    CopyElement(value, place, type.bytes);
}

void StoreElement(const Address& tensor, uint64_t index, ElementType type, const void* value, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const uint64_t address = tensor.value + index * type.bytes;
    if (!core.raw.IsSettled()) {
        core.raw.Settle();  // or the change would be taken for that of a raw pointer
    }
    uint8_t* place = core.QuietElement(kSetValue, tensor, address, type.dtype, at);
    if (place == nullptr) {
        return IssueIndexed(kSetValue, tensor, index, type, const_cast<void*>(value), at);
    }
    CopyElement(place, value, type.bytes);
    core.AfterQuietElement(AccessKind::Write, tensor.space, address, at);
}

void LoadElement(const Element& element, void* value, CallSite at) { IssueElement(kGetValue, element, value, at); }

void StoreElement(const Element& element, const void* value, CallSite at)
{
    IssueElement(kSetValue, element, const_cast<void*>(value), at);
}

// What the kernel does with a sound reference is a raw access, and is checked as one.
void* ReferToElement(const Element& element, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const Buffer* buffer = core.BufferOf(element.address);
    if (!core.rehearses() && (buffer == nullptr || buffer->lease == element.address.lease)) {
        if (uint8_t* pointer = PointerWithinBounds(element, core)) {
            return pointer;
        }
    }
    const uint64_t pointer = IssueElement(kReference, element, nullptr, at);
    return pointer != 0 ? reinterpret_cast<void*>(pointer)
                        : std::memset(core.spareElement, 0, sizeof(core.spareElement));
}

void SetAtomicNone(CallSite at) { SetAtomic(AtomicMode::None, Core::Current().registers.atomicType, at); }
void SetAtomicAdd(DType dtype, CallSite at) { SetAtomic(AtomicMode::Add, dtype, at); }
void SetAtomicMax(DType dtype, CallSite at) { SetAtomic(AtomicMode::Max, dtype, at); }
void SetAtomicMin(DType dtype, CallSite at) { SetAtomic(AtomicMode::Min, dtype, at); }
void SetAtomicType(DType dtype, CallSite at) { SetAtomic(Core::Current().registers.atomicMode, dtype, at); }
DType AtomicType() { return Core::Current().registers.atomicType; }

void FlushDataCache(const Address& address, bool wholeCache, CallSite at)
{
    const uint64_t lineBytes = Core::Current().kind().cacheLineBytes;
    const uint64_t line = address.value / lineBytes * lineBytes;
    const Range lines = wholeCache ? Range{0, UINT64_MAX} : Range{line, line + lineBytes};
    RunningCore& core = RunningCore::Current();
    core.Announce({SyncEvent::Kind::FlushCache, at, {}, {}, 0, lines});
    if (core.task.IsPollingPastCache()) {
        core.GiveWay();
    }
}

void FillGlobal(const Operand& dst, uint64_t count, uint64_t bits, CallSite at)
{
    Instruction fill;
    fill.operation = &kFill;
    fill.at = at;
    fill.dst = dst;
    fill.lanes.low = count;
    fill.scalar = bits;
    // The value is first duplicated in the UB.
    Leave(kDefaultMaskState, at);
    PassFlag(PIPE_V, PIPE_MTE3, at);
    Issue(fill);
    DrainPipe(PIPE_MTE3, at);
}

}  // namespace opsim
