// A vector core's end of the link, and the system workspace, through which data passes between its UB and the cube.
#include "core/mailbox.h"
#include "cube/matmul/bays.h"
#include "cube/matmul/link.h"
#include "instructions/copy_layout.h"

namespace opsim::mm {
namespace {

struct Link {
    bool isOpen = false;
    Address workspace;
    uint64_t asked = 0, heard = 0;  // answers
    bool holdsCube = false;         // which serves no other core while its L0C has sums of this one
    bool hasFetched = false;        // since the last request
    Flags flags;
};

Link& LinkOf(const RunningCore& core) { return core.Attached<Link>(); }

uint32_t CubeOf(const Core& core) { return core.launch().shape.CubeOf(core.block()); }

// A request follows the copies to global memory that the core has issued before it.
uint64_t Post(RunningCore& core, Request request)
{
    Link& link = LinkOf(core);
    const CallSite at = request.at;
    if (std::exchange(link.hasFetched, false)) {
        AwaitFetches(PIPE_MTE3, at);
    }
    link.holdsCube = request.kind == Request::Kind::Copy ? link.holdsCube : request.keepsSums;
    link.asked += std::count_if(request.steps.begin(), request.steps.end(),
                                [](const Step& step) { return step.kind == Step::Kind::Answer; });
    SendLetter(core, CubeOf(core), *core.kind().PipeOf(PIPE_MTE3), std::make_shared<Request>(std::move(request)),
               "Matmul", at);
    return link.asked;
}

// Each vector core has an image of its UB in the system workspace.
Address InWorkspace(const RunningCore& core, const Address& ub, CallSite at)
{
    const Link& link = LinkOf(core);
    const Launch& launch = core.launch();
    if (!link.isOpen) {
        Refuse(kUnsupported, at, "Matmul reaches the UB only from a vector core, after REGIST_MATMUL_OBJ");
    }
    const uint64_t end = uint64_t{launch.shape.IndexInKind(core.number()) + 1} * core.ubBytes();
    const Region* region = link.workspace.value != 0 ? RegionOf(launch, link.workspace) : nullptr;
    const uint64_t room = region != nullptr ? ExtentOf(*region).end - link.workspace.value : 0;
    if (room < end) {
        Refuse(kWorkspace, at, "data passes between the UB and the cube through the system workspace, which has %lu "
               "bytes and needs at least %lu", room, end);
    }
    return Advance(link.workspace, end - core.ubBytes() + ub.value);
}

// The buffers that vector cores have at TSCM lie downwards from the top of the L1, each core's beside the other's.
Address InL1(const RunningCore& core, const Address& address)
{
    uint64_t top = core.chip().cube.MemoryOf(Space::L1).bytes;
    for (const Buffer& buffer : core.buffers()) {
        if (buffer.space != Space::L1 || buffer.state == Buffer::State::Released) {
            continue;
        }
        top -= uint64_t{buffer.bytes} * (buffer.isOfWholeBlock ? 1 : core.launch().shape.vectors);
        if (&buffer == core.BufferOf(address)) {
            const uint64_t start = top + (buffer.isOfWholeBlock ? 0 : core.subBlock() * buffer.bytes);
            return Advance({0, 0, Address::kNoOwner, Space::L1}, start + address.value - buffer.offset);
        }
    }
    return address;
}

void DescribePassage(const Instruction& copy, const Core&, Footprint& footprint)
{
    const CopyLayout& layout = *copy.parameters.copy;
    footprint.cost.repeats = layout.count;
    for (const bool writes : {true, false}) {
        footprint.Begin(writes ? "dst" : "src", writes ? copy.dst : copy.src[0],
                        writes ? AccessKind::Write : AccessKind::Read, 1);
        for (uint64_t burst = 0; burst < layout.count; ++burst) {
            footprint.Touch(burst * layout.dstPitch, layout.bytes);
        }
    }
}

constexpr Operation kPassage = {"Matmul", Unit::Copy, DescribePassage, ExecuteBursts, FollowBursts};

void Pass(const Address& to, const Address& from, const Rectangle& bytes, CallSite at)
{
    const CopyLayout layout = {bytes.count, bytes.bytes, bytes.pitch, bytes.pitch, 0, 0, CopyLayout::Filler::None};
    Instruction copy;
    copy.operation = &kPassage;
    copy.at = at;
    copy.dst = {Advance(to, bytes.offset), DType::Uint8};
    copy.src[0] = {Advance(from, bytes.offset), DType::Uint8};
    copy.parameters = &layout;
    Issue(copy);
}

// The instruction's record lives on this core's stack, so the core waits until the cube core has issued it.
void ForwardCopy(RunningCore& core, const Instruction& instruction)
{
    const CallSite at = instruction.at;
    Footprint footprint;
    instruction.operation->describe(instruction, core, footprint);
    for (const Access& access : footprint.accesses) {
        const Address& address = access.operand.address;
        const Buffer* buffer = core.BufferOf(address);
        if (address.space == Space::Ub && access.rangeCount != 0) {
            Stage({address, access.hull.end - address.value}, at);
        } else if (buffer != nullptr && access.hull.end > ExtentOf(*buffer).end) {
            Refuse(kArgument, at, "%s writes %lu bytes into a buffer at TSCM that has %u", instruction.operation->name,
                   access.hull.end - buffer->offset, buffer->bytes);
        }
    }
    Instruction copy = instruction;
    copy.dst.address = OnCube(copy.dst.address, at);
    copy.src[0].address = OnCube(copy.src[0].address, at);
    Request request;
    request.kind = Request::Kind::Copy;
    request.at = at;
    request.copy = &copy;
    request.steps = {{Step::Kind::Answer}};
    AwaitAnswer(Post(core, std::move(request)), instruction.operation->name, at);
}

}  // namespace

void Connect(const Roster& roster, const void* workspace, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (core.launch().shape.cubes == 0) {
        Refuse(kUnsupported, at, "REGIST_MATMUL_OBJ needs a cube core, and the kernel starts none");
    }
    Link& link = LinkOf(core);
    link.isOpen = true;
    link.workspace = workspace != nullptr ? GlobalAddressOf(workspace) : Address{};
    core.kernel.forwardToCube = ForwardCopy;
    ReserveCrossCoreFlags(core, 2 * roster.count, "Matmul", at);
    InitAll(roster, at);
}

void Disconnect(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    bool isServed = false;
    for (Object& object : core.Attached<Objects>().all) {
        isServed |= object.place && !object.config().enableMixDualMaster;
        object.place.reset();
        if (!object.waits.empty()) {
            core.Report({&kWaitMissing, object.waits.front().askedAt,
                         "this call asks for a wait that never comes, so its flag would reach the next kernel"});
            object.waits.clear();
        }
    }
    LinkOf(core).isOpen = LinkOf(core).hasFetched = false;
    core.kernel.forwardToCube = nullptr;
    if (isServed) {
        Request request;
        request.kind = Request::Kind::Leave;
        request.at = at;
        Post(core, std::move(request));
    }
}

uint64_t Submit(const Object& object, Request request)
{
    RunningCore& core = RunningCore::Current();
    if (core.IsCube()) {
        CarryOut(request, {});
        return 0;
    }
    request.object = *object.place;
    request.hf32 = object.hf32;
    return Post(core, std::move(request));
}

void ReleaseSums(const Object& object, CallSite at)
{
    if (LinkOf(RunningCore::Current()).holdsCube) {
        Request request;
        request.at = at;
        Submit(object, std::move(request));
    }
}

uint64_t AnswersAskedFor() { return LinkOf(RunningCore::Current()).asked; }

void AwaitAnswer(uint64_t answer, const char* call, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    for (Link& link = LinkOf(core); link.heard < answer; ++link.heard) {
        ReceiveLetter(core, CubeOf(core), call, at);
    }
}

Address OnCube(const Address& address, CallSite at)
{
    const RunningCore& core = RunningCore::Current();
    return address.space == Space::Ub                     ? InWorkspace(core, address, at)
           : address.space == Space::L1 && !core.IsCube() ? InL1(core, address)
                                                          : address;
}

void Stage(const Given& tensor, CallSite at)
{
    Pass(OnCube(tensor.address, at), tensor.address, {0, 1, tensor.bytes, 0}, at);
}

void FetchIntoUb(const Address& to, const Address& from, const Rectangle& bytes, CallSite at)
{
    LinkOf(RunningCore::Current()).hasFetched = true;
    Pass(to, from, bytes, at);
}

void AwaitFetches(pipe_t pipe, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Link& link = LinkOf(core);
    link.hasFetched &= pipe != PIPE_S;
    link.flags.Refresh(at);
    link.flags.Pass(PIPE_MTE2, pipe);
}

}  // namespace opsim::mm
