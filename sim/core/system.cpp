// What a kernel asks about its launch: its block, the clock, the workspace, tiling data and tensor lists.
#include "basic_api/system.h"

#include <time.h>
#include <unistd.h>

#include <cstring>

#include "basic_api/tensor_list.h"
#include "basic_api/tiling_data.h"
#include "core/rules.h"
#include "core/running_core.h"
#include "core/sizes.h"

namespace opsim {
namespace {

// A kernel that has done nothing but read the clock for this long naps between readings, to spare the processor.
constexpr int64_t kBusyPollingNanoseconds = 200'000;
constexpr useconds_t kNapMicroseconds = 20;

// A pointer this far from every tensor was not derived from one.
constexpr uint64_t kMaxStrayBytes = uint64_t{1} << 36;

int64_t Nanoseconds()
{
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1'000'000'000 + now.tv_nsec;
}

// For the calls that a loop may spend all its time in, where the watchdog cannot interrupt it.
RunningCore& CoreWithTimeLeft()
{
    RunningCore& core = RunningCore::Current();
    core.StopIfDue();
    return core;
}

// Lower is better: the region that holds the pointer, else the nearest. Of aliases, the one that allows most.
std::tuple<uint64_t, uint64_t, bool> Fit(const Region& region, uint64_t pointer)
{
    const uint64_t begin = reinterpret_cast<uint64_t>(region.base);
    const uint64_t end = begin + region.bytes;
    const uint64_t distance = pointer < begin ? begin - pointer : pointer >= end ? pointer - end + 1 : 0;
    return {distance, ~end, region.role == Region::Role::Input};
}

// Calls `visit` with each tensor of the list until it returns true.
template <typename Visit>
void WalkList(const void* list, Visit visit)
{
    const auto* words = static_cast<const uint64_t*>(list);
    const uint64_t* pointers = words + words[0] / sizeof(uint64_t);
    uint32_t index = 0;
    for (const uint64_t* entry = words + 1; entry < pointers; ++index) {
        const auto rank = static_cast<uint32_t>(*entry);
        if (visit(TensorInList{reinterpret_cast<uint8_t*>(pointers[index]), entry + 1, rank, index})) {
            return;
        }
        entry += 1 + rank;
    }
}

}  // namespace

Address GlobalAddressOf(const void* pointer)
{
    const std::vector<Region>& regions = RunningCore::Current().launch().regions;
    Address address = {reinterpret_cast<uint64_t>(pointer), 0, Address::kNoOwner, Space::Global};
    std::tuple best = {pointer == nullptr ? 2 : kMaxStrayBytes, uint64_t{0}, false};
    for (size_t index = 0; index < regions.size(); ++index) {
        if (const auto fit = Fit(regions[index], address.value); fit < best) {
            best = fit;
            address.owner = static_cast<uint16_t>(index);
        }
    }
    // A variable whose address the host has passed is the host's.
    const bool isArgument = address.owner != Address::kNoOwner && regions[address.owner].base == pointer;
    if (std::get<0>(best) != 0 && pointer != nullptr && !isArgument) {
        if (const std::optional<Region> variable = VariableAround(address.value)) {
            address.owner = NumberOfTable(*variable);
        }
    }
    return address;
}

Address UbAddressOf(const void* pointer) { return LocalAddressOf(pointer, Space::Ub); }

Address LocalAddressOf(const void* pointer, Space space)
{
    RunningCore& core = RunningCore::Current();
    const auto value = reinterpret_cast<uint64_t>(pointer);
    const std::optional<UbView> view = space == Space::Ub ? core.memories().ViewAround(value) : std::nullopt;
    // The pointer comes from GetPhyAddr, or is a plain offset.
    const uint64_t start = view ? view->start : reinterpret_cast<uint64_t>(core.memories().StartOf(space));
    const uint64_t offset = view || value - start <= UINT32_MAX ? value - start : value;
    Address address = {std::min<uint64_t>(offset, UINT32_MAX), 0, Address::kNoOwner, space};
    uint32_t newest = 0;  // pools may share memory
    for (uint16_t index = 0; index < core.queues.slotsInUse; ++index) {
        const Buffer& buffer = core.buffers()[index];
        if (buffer.space == space && offset - buffer.offset < buffer.bytes &&
            core.queues.bookings[index].generation > newest) {
            newest = core.queues.bookings[index].generation;
            address.owner = index;
            address.lease = buffer.lease;
        }
    }
    // A __ubuf__ variable has a buffer that is none of the TPipe's.
    if (view && view->buffer >= core.queues.slotsInUse && view->buffer < core.buffers().size() &&
        core.buffers()[view->buffer].state == Buffer::State::Held) {
        address.owner = view->buffer;
        address.lease = 0;
    }
    return address;
}

bool PointsIntoUb(const void* pointer)
{
    RunningCore& core = RunningCore::Current();
    const auto value = reinterpret_cast<uint64_t>(pointer);
    return value < core.ubBytes() || core.memories().ViewAround(value).has_value();
}

uint8_t* PointerTo(const Address& address)
{
    RunningCore& core = RunningCore::Current();
    if (address.space != Space::Ub && core.BytesOf(address.space) > 0) {
        return core.Local(address);
    }
    // An address that has wrapped at 32 bits lies before the UB.
    return core.memories().ViewFor(address.owner) + static_cast<int32_t>(address.value);
}

int32_t& UserTagOf(const Address& address)
{
    RunningCore& core = RunningCore::Current();
    return address.owner < core.queues.bookings.size() ? core.queues.bookings[address.owner].userTag
                                                       : core.queues.looseUserTag;
}

uint64_t TilingKey() { return RunningCore::Current().launch().tilingKey; }

void ReadTiling(void* to, const void* from, size_t bytes)
{
    std::memset(to, 0, bytes);
    RunningCore::Current().ReadGlobal({GlobalAddressOf(from)}, 0, to, bytes);
}

uint32_t CountListedTensors(const void* list)
{
    uint32_t count = 0;
    WalkList(list, [&](const TensorInList&) { return ++count == 0; });
    return count;
}

TensorInList FindListedTensor(const void* list, uint32_t index, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    core.kernel.lastCall = at;
    std::optional<TensorInList> found;
    WalkList(list, [&](const TensorInList& tensor) {
        if (tensor.index == index) {
            found = tensor;
        }
        return found.has_value();
    });
    if (!found) {
        core.Fault(rules::kListIndex, at, "tensor %u of a list of %u", index, CountListedTensors(list));
        core.Halt();
    }
    return *found;
}

}  // namespace opsim

using namespace opsim;

int64_t AscendC::GetBlockIdx()
{
    const Core& core = CoreWithTimeLeft();
    return core.launch().shape.IndexInKind(core.number());
}

int64_t AscendC::GetSubBlockNum()
{
    const Core& core = CoreWithTimeLeft();
    return core.IsCube() ? core.launch().shape.cubes : core.launch().shape.vectors;
}

int64_t get_block_idx() { return CoreWithTimeLeft().block(); }
int64_t AscendC::GetSubBlockIdx() { return CoreWithTimeLeft().subBlock(); }
int64_t AscendC::GetBlockNum() { return CoreWithTimeLeft().launch().blockCount; }
int64_t AscendC::GetProgramCounter() { return reinterpret_cast<int64_t>(__builtin_return_address(0)); }

int64_t opsim::ReadSystemCounter(CallSite at)
{
    RunningCore& core = CoreWithTimeLeft();
    core.Settle();
    core.kernel.lastCall = at;
    // A kernel that watches the clock means to take its time: only the device's task timeout applies.
    core.task.ticks.store(0, std::memory_order_relaxed);
    const int64_t megahertz = core.chip().systemCounterMhz;
    if (core.countedClock) {
        if (core.clockReads > uint64_t{core.chip().taskTimeoutSeconds} * megahertz * 1'000'000) {
            core.task.Interrupt(SIGURG);
        }
        return static_cast<int64_t>(core.clockReads++);
    }
    int64_t now = Nanoseconds();
    if (core.kernel.pollingClockSince == 0) {
        core.kernel.pollingClockSince = now;
    } else if (now - core.kernel.pollingClockSince > kBusyPollingNanoseconds) {
        usleep(kNapMicroseconds);
        core.GiveWay();
        now = Nanoseconds();
    }
    return now / 1000 * megahertz + now % 1000 * megahertz / 1000;
}

void AscendC::InitSocState()
{
    RunningCore& core = RunningCore::Current();
    Registers& registers = core.registers;
    registers.atomicMode = AtomicMode::None;
    registers.counterMask = false;
    registers.maskLow = registers.maskHigh = UINT64_MAX;
    if (core.kind().HasVectorRegisters()) {
        registers.ResetFurtherControls();
    }
}

uint64_t get_para_base()
{
    RunningCore& core = RunningCore::Current();
    const Launch& launch = core.launch();
    std::vector<uint8_t*>& block = core.kernel.parameterBlock;
    if (block.empty() && !launch.arguments.empty()) {
        block = launch.arguments;
        const Address tiling = GlobalAddressOf(block.back());
        const uint64_t bytes = tiling.owner >= launch.regions.size() ? 0 : launch.regions[tiling.owner].bytes;
        block.resize(block.size() + WholeBlocks(bytes) / sizeof(uint8_t*));
        core.ReadGlobal({tiling}, 0, block.data() + launch.arguments.size(), bytes);
    }
    return reinterpret_cast<uint64_t>(block.data());
}

GM_ADDR GetSysWorkSpacePtr() { return RunningCore::Current().kernel.systemWorkspace; }

void AscendC::SetSysWorkspaceForce(GM_ADDR workspace) { RunningCore::Current().kernel.systemWorkspace = workspace; }

void AscendC::SetSysWorkspace(GM_ADDR workspace)
{
    if (GetSysWorkSpacePtr() == nullptr) {
        SetSysWorkspaceForce(workspace);
    }
}

GM_ADDR AscendC::GetUserWorkspace(GM_ADDR workspace)
{
    const auto system = reinterpret_cast<uintptr_t>(GetSysWorkSpacePtr() != nullptr ? GetSysWorkSpacePtr() : workspace);
    return reinterpret_cast<GM_ADDR>(system + RunningCore::Current().chip().systemWorkspaceBytes);
}
