// A vector core's end of the link, and the system workspace, through which data passes between its UB and the cube.
#include "cube/matmul/bays.h"
#include "cube/matmul/link.h"
#include "instructions/copy_layout.h"

namespace opsim::mm {
namespace {

constexpr uint64_t kRequestsPerLap = 4096;

struct Link {
    bool isOpen = false;
    Address workspace;
    uint64_t asked = 0, heard = 0;  // answers
    uint64_t lastLoad = 0;          // the answer that frees the place for loads
    uint64_t requests = 0;
    uint64_t lastLap = 0;     // the answer to the last request of the lap before
    bool holdsCube = false;   // which serves no other core while its L0C has sums of this one
    bool hasFetched = false;  // since the last request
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
    link.holdsCube = request.kind == Request::Kind::Load ? link.holdsCube : request.keepsSums;
    link.asked += std::count_if(request.steps.begin(), request.steps.end(),
                                [](const Step& step) { return step.kind == Step::Kind::Answer; });
    SendLetter(core, CubeOf(core), *core.kind().PipeOf(PIPE_MTE3), std::make_shared<Request>(std::move(request)),
               "Matmul", at);
    return link.asked;
}

uint64_t WorkspaceBytes(const RunningCore& core)
{
    const Address& workspace = LinkOf(core).workspace;
    const Region* region = workspace.space == Space::Global ? RegionOf(core.launch(), workspace) : nullptr;
    return region == nullptr
               ? 0
               : std::min<uint64_t>(ExtentOf(*region).end - workspace.value, core.chip().systemWorkspaceBytes);
}

void RequireSystemWorkspace(const RunningCore& core, uint64_t bytes, CallSite at)
{
    if (WorkspaceBytes(core) < bytes) {
        Refuse(kSystemWorkspace, at,
               "the cube reaches the UB through the system workspace, which has %lu bytes and needs %lu",
               WorkspaceBytes(core), bytes);
    }
}

// Each vector core has an image of its UB in the system workspace.
Address InWorkspace(const RunningCore& core, const Address& ub, CallSite at)
{
    if (!LinkOf(core).isOpen) {
        Refuse(kUnsupported, at, "Matmul reaches the UB only from a vector core, after REGIST_MATMUL_OBJ");
    }
    const uint64_t start = uint64_t{core.launch().shape.IndexInKind(core.number())} * core.ubBytes();
    RequireSystemWorkspace(core, start + core.ubBytes(), at);
    return Advance(LinkOf(core).workspace, start + ub.value);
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

// From its start to its last byte.
uint64_t BytesWrittenBy(const L1Load& load)
{
    if (!load.isNdToNz) {
        const Bursts& bursts = load.bursts;
        return bursts.count == 0 ? 0 : (bursts.count * (bursts.length + bursts.dstGap) - bursts.dstGap) * kBlockBytes;
    }
    const NdToNz& nz = load.matrices;
    const uint64_t size = ElementBytes(load.dst);
    const uint64_t lastBlock =
        (DivideUp(nz.dValue * size, kBlockBytes) - 1) * nz.dstNzC0Stride + (nz.nValue - 1) * nz.dstNzNStride;
    return nz.ndNum * nz.nValue * nz.dValue == 0
               ? 0
               : (nz.ndNum - 1) * nz.dstNzMatrixStride * size + (lastBlock + 1) * kBlockBytes;
}

// For a copy from the UB to the L1. These places follow the images of all cores.
Address PlaceForLoad(uint64_t bytes, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    const Launch& launch = core.launch();
    const uint64_t cores = uint64_t{launch.blockCount} * launch.shape.vectors;
    const uint64_t images = cores * core.ubBytes();
    const uint64_t rest = std::max(WorkspaceBytes(core), images) - images;
    const uint64_t each = rest / cores / kFractalBytes * kFractalBytes;
    RequireSystemWorkspace(core, images + cores * Padded(bytes, kFractalBytes), at);
    AwaitAnswer(LinkOf(core).lastLoad, "DataCopy", at);
    return Advance(LinkOf(core).workspace, images + launch.shape.IndexInKind(core.number()) * each);
}

void PostLoad(const L1Load& load, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    Request request;
    request.kind = Request::Kind::Load;
    request.at = at;
    request.load = load;
    request.load.dst.address = OnCube(load.dst.address, at);
    request.steps = {{Step::Kind::Answer}};
    const Buffer* buffer = core.BufferOf(load.dst.address);
    const uint64_t bytes = BytesWrittenBy(load);
    if (buffer != nullptr && load.dst.address.value + bytes > ExtentOf(*buffer).end) {
        Refuse(kArgument, at, "the copy reaches %lu bytes into a buffer at TSCM that has %u",
               load.dst.address.value + bytes - buffer->offset, buffer->bytes);
    }
    LinkOf(core).lastLoad = Post(core, std::move(request));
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
    if (WorkspaceBytes(core) == 0 && !roster.handles[0]->signature->constants.cfg.enableMixDualMaster) {
        Refuse(kSystemWorkspace, at,
               "REGIST_MATMUL_OBJ has no system workspace, through which a vector core's requests reach the cube core");
    }
    core.Attached<L1Relay>() = {PlaceForLoad, PostLoad};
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
    core.Attached<L1Relay>() = {};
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
    Link& link = LinkOf(core);
    if (++link.requests % kRequestsPerLap != 0 || object.config().enableMixDualMaster) {
        return Post(core, std::move(request));
    }
    // Requests that nobody waits for must not pile up without end.
    const CallSite at = request.at;
    if (request.steps.empty() || request.steps.back().kind != Step::Kind::Answer) {
        request.steps.push_back({Step::Kind::Answer});
    }
    AwaitAnswer(std::exchange(link.lastLap, Post(core, std::move(request))), "Matmul", at);
    return link.asked;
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
        Receive(core, CubeOf(core), CubeOf(core), call, at);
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
