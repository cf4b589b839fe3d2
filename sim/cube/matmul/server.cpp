// The cube core's end of the link.
#include "core/execution.h"
#include "cube/matmul/engine.h"
#include "cube/matmul/link.h"
#include "cube/mmad_calls.h"
#include "trace/library_work.h"

namespace opsim::mm {
namespace {

void Answer(RunningCore& core, uint32_t subBlock, pipe_t after, CallSite at)
{
    SendLetter(core, core.launch().shape.VectorOf(core.block(), subBlock), *core.kind().PipeOf(after), nullptr,
               "Matmul", at);
}

// A vector core's tensors at TSCM must stay clear of the engine's own part of the L1.
void RequireApart(const Engine& engine, const Address& address, CallSite at)
{
    if (address.space == Space::L1 && address.value < engine.EndInL1()) {
        Refuse(kArgument, at, "the tiling takes %lu bytes of the L1, and the buffers at TSCM leave only %lu",
               engine.EndInL1(), address.value);
    }
}

void RequireApart(const Request& request)
{
    Engine& engine = Engine::Current(request.at);
    for (const Product& product : request.products) {
        engine.Reserve(product);
        for (const Address& input : {product.a.address, product.b.address, product.bias, product.scales}) {
            RequireApart(engine, input, request.at);
        }
    }
    for (const Step& step : request.steps) {
        RequireApart(engine, step.place.address, request.at);
    }
}

class Server {
public:
    Server(const Roster& roster, CallSite at)
        : core_(RunningCore::Current()), roster_(roster), at_(at), clients_(core_.launch().shape.vectors)
    {
    }

    void Run()
    {
        while (const std::optional<uint32_t> subBlock = Listen()) {
            Client& client = clients_[*subBlock];
            Request& request = *client.request;
            client.hasLeft = request.kind == Request::Kind::Leave;
            if (request.kind == Request::Kind::Shared) {
                ++client.sharedCalls;
                client.lastShared = request.at;
            }
            if (request.kind == Request::Kind::Load) {
                Load(request, *subBlock);
            } else if (request.kind != Request::Kind::Joint) {
                holder_ = request.keepsSums ? subBlock : std::nullopt;
                Compute(request, {*subBlock});
            }
            if (request.kind != Request::Kind::Joint) {
                client.request = nullptr;
            }
            ComputeJointly();
        }
        const auto [fewer, more] = std::minmax(clients_.front(), clients_.back(), [](const Client& x, const Client& y) {
            return x.sharedCalls < y.sharedCalls;
        });
        if (fewer.sharedCalls != more.sharedCalls) {
            Refuse(kUnpaired, more.lastShared,
                   "with IBShare, one vector core calls IterateAll %u times and the other %u", more.sharedCalls,
                   fewer.sharedCalls);
        }
    }

private:
    struct Client {
        std::shared_ptr<Request> request;  // that is not yet carried out
        bool hasLeft = false;
        uint32_t sharedCalls = 0;
        CallSite lastShared;
    };

    // Returns who has written. The two take turns, unless the L0C holds sums of one.
    std::optional<uint32_t> Listen()
    {
        std::vector<uint32_t> cores;
        for (uint32_t turn = 1; turn <= clients_.size(); ++turn) {
            const uint32_t subBlock = (last_ + turn) % clients_.size();
            if (!clients_[subBlock].hasLeft && !clients_[subBlock].request && holder_.value_or(subBlock) == subBlock) {
                cores.push_back(core_.launch().shape.VectorOf(core_.block(), subBlock));
            }
        }
        if (cores.empty()) {
            return {};
        }
        const Letter letter = Receive(core_, cores.front(), cores.back(), "REGIST_MATMUL_OBJ", at_);
        last_ = core_.launch().shape.SubBlockOf(letter.sender);
        clients_[last_].request = std::static_pointer_cast<Request>(letter.body);
        if (clients_[last_].request->kind == Request::Kind::Joint) {
            holder_.reset();
        }
        return last_;
    }

    // Callbacks must be those that were compiled for this core.
    void Compute(Request& request, const std::vector<uint32_t>& answered)
    {
        for (Product& product : request.products) {
            product.signature = roster_.handles[request.object]->signature;
            fixpipeReadsL1_ |= product.scales.space == Space::L1;
        }
        RequireApart(request);
        if (request.hf32.on) {
            cube::SetHf32(true, request.at);
            cube::SetHf32TiesToZero(request.hf32.tiesToZero, request.at);
        }
        CarryOut(request, answered);
        if (request.hf32.on) {
            cube::SetHf32(false, request.at);
        }
    }

    void ComputeJointly()
    {
        std::vector<uint32_t> answered;
        const Request* waiting = nullptr;
        for (uint32_t subBlock = 0; subBlock < clients_.size(); ++subBlock) {
            if (const Request* request = clients_[subBlock].request.get()) {
                waiting = request;
                if (!request->steps.empty() && request->steps.back().kind == Step::Kind::Answer) {
                    answered.push_back(subBlock);
                }
            } else if (!clients_[subBlock].hasLeft) {
                return;
            }
        }
        if (waiting == nullptr) {
            return;
        }
        if (clients_.front().hasLeft || clients_.back().hasLeft) {
            Refuse(kUnpaired, waiting->at,
                   "A and B both have IBShare, and the other vector core never makes this call");
        }
        Compute(*clients_.front().request, {});
        for (const uint32_t subBlock : answered) {
            Answer(core_, subBlock, PIPE_FIX, waiting->at);
        }
        clients_.front().request = clients_.back().request = nullptr;
    }

    void Load(const Request& request, uint32_t subBlock)
    {
        Engine& engine = Engine::Current(request.at);
        RequireApart(engine, request.load.dst.address, request.at);
        engine.flags().Pass(PIPE_MTE1, PIPE_MTE2);
        if (std::exchange(fixpipeReadsL1_, false)) {
            engine.flags().Pass(PIPE_FIX, PIPE_MTE2);
        }
        DrainPipe(PIPE_MTE2, request.at);
        Perform(request.load, request.at);
        engine.flags().Pass(PIPE_MTE2, PIPE_MTE1);
        Answer(core_, subBlock, PIPE_MTE2, request.at);
    }

    RunningCore& core_;
    const Roster& roster_;
    CallSite at_;
    std::vector<Client> clients_;
    uint32_t last_ = 1;
    bool fixpipeReadsL1_ = false;  // a vector core's scales, since the last load
    std::optional<uint32_t> holder_;
};

}  // namespace

void CarryOut(const Request& request, const std::vector<uint32_t>& answered)
{
    RunningCore& core = RunningCore::Current();
    const LibraryWork work(core);
    bool hasStored = false;
    // A request always ends, so a large one is no endless loop.
    const uint32_t mostTicks = core.task.ticks + kTicksPerSecond;
    for (const Step& step : request.steps) {
        if (core.task.ticks > mostTicks) {
            core.task.ticks = mostTicks;
        }
        if (step.kind == Step::Kind::Answer) {
            for (const uint32_t subBlock : answered) {
                Answer(core, subBlock, PIPE_FIX, request.at);
            }
            continue;
        }
        // An earlier call may have written the same bytes.
        if (step.kind >= Step::Kind::Store && !std::exchange(hasStored, true)) {
            DrainPipe(PIPE_FIX, request.at);
        }
        Engine::Current(request.at).Run(request.products[step.product], step);
    }
}

bool Serve(const Roster& roster, CallSite at)
{
    RunningCore& core = RunningCore::Current();
    if (core.launch().shape.vectors == 0) {
        Refuse(kUnsupported, at, "no vector core will call the Matmul: a cube kernel must define ASCENDC_CUBE_ONLY");
    }
    const Signature& first = *roster.handles[0]->signature;
    if (!first.constants.cfg.enableMixDualMaster) {
        Server(roster, at).Run();
        return true;
    }
    if (core.launch().shape.vectors > 1 && !SharesBoth(first)) {
        Refuse(kUnsupported, at, "with two vector cores, enableMixDualMaster needs IBShare for both A and B");
    }
    ReserveCrossCoreFlags(core, 2 * roster.count, "Matmul", at);
    InitAll(roster, at);
    return false;
}

void JoinVectorCores(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    for (uint32_t subBlock = 0; subBlock < core.launch().shape.vectors; ++subBlock) {
        const uint32_t sender = core.launch().shape.VectorOf(core.block(), subBlock);
        Receive(core, sender, sender, "IterateAll", at);
    }
}

void AnswerVectorCores(CallSite at)
{
    RunningCore& core = RunningCore::Current();
    for (uint32_t subBlock = 0; subBlock < core.launch().shape.vectors; ++subBlock) {
        Answer(core, subBlock, PIPE_FIX, at);
    }
}

}  // namespace opsim::mm
