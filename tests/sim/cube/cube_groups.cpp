// Kernels for test_cube_groups.py.
#include "global_tensor.h"
#include "kernel_operator.h"

using namespace AscendC;

enum Fault { kNone, kNoWait, kScalarPost, kNoQuit, kQueueOutOfRange, kNotFreed, kOddStart };

// Asks for a row of 8 floats to be copied, and for `merged` more after it.
struct alignas(64) Request {
    CubeGroupMsgHead head;
    uint8_t merged;
    bool isKept;
    GM_ADDR from;
    GM_ADDR to;
};

// Stands in for a Matmul.
struct Copier {
    void Copy(GM_ADDR from, GM_ADDR to, uint32_t rows)
    {
        DataCopy(staged, Global<float>(from), 8 * rows);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<float>(to), staged, 8 * rows);
        PipeBarrier<PIPE_ALL>();
    }

    LocalTensor<float> staged;
};

template <class Engine, class Message>
struct Serve {
    static void Init(Serve&, Engine& engine, GM_ADDR) { engine.staged = LocalTensor<float>(TPosition::A1, 0, 64); }

    static void Call(Engine& engine, __gm__ Message* message, CubeResGroupHandle<Message>& handle)
    {
        const uint8_t merged = message->merged;
        engine.Copy(message->from, message->to, 1 + merged);
        if (!message->isKept) {
            handle.FreeMessage(message, CubeMsgState::VALID);
        }
        for (int next = 1; next <= merged; ++next) {
            handle.FreeMessage(message + next, CubeMsgState::FAKE);
        }
        handle.SetSkipMsg(merged);
    }
};

// Each vector core has its rows go from x through `staged` and `served` to y. Core c has c + 3 of 16 rows.
extern "C" __global__ __mix__(1, 2) void relay(GM_ADDR x, GM_ADDR staged, GM_ADDR served, GM_ADDR y, GM_ADDR workspace,
                                               int firstCube, int cubes, Fault fault)
{
    KfcWorkspace places(workspace);
    const uint32_t own = GetBlockIdx(), queues = 2 * GetBlockNum();
    const int start = 2 * firstCube + (fault == kOddStart);
    auto handle = CreateCubeResGroup<1, Copier, Serve, Request>(places, start, 2 * cubes, queues, nullptr);
    static_cast<void>(&Serve<Copier, Request>::Call);  // tools/api_page does not follow a call back from the group
    if ASCEND_IS_AIC {
        return;
    }
    handle.AssignQueue(fault == kQueueOutOfRange ? queues : own);  // blamed: cube-group-argument
    const LocalTensor<float> rows(TPosition::VECCALC, 0, 128);
    const uint32_t first = own * 16 * 32, count = own + 3;
    DataCopy(rows, Global<float>(x + first), 8 * count);
    PipeBarrier<PIPE_ALL>();
    uint16_t last = 0;
    for (uint32_t offset = first; offset < first + count * 32; offset += 32) {
        DataCopy(Global<float>(staged + offset), rows[(offset - first) / 4], 8);
        Request request = {
            {CubeMsgState::VALID, static_cast<uint8_t>(own)}, 0, fault == kNotFreed, staged + offset, served + offset};
        last = fault == kScalarPost
                   ? handle.PostMessage(handle.AllocMessage(), request)
                   : handle.PostMessage<PipeMode::MTE3_MODE>(handle.AllocMessage<PipeMode::MTE3_MODE>(), request);
    }
    while (fault != kNoWait && !(own % 2 == 0 ? handle.Wait(last) : handle.Wait<false>(last))) {
    }
    PipeBarrier<PIPE_ALL>();
    DataCopy(rows, Global<float>(served + first), 8 * count);
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global<float>(y + first), rows, 8 * count);
    if (fault != kNoQuit) {
        handle.SetQuit(handle.AllocMessage());
    }
}

// Two groups of one cube core. In each, the first of four queues asks for all, and every vector core fetches its row.
extern "C" __global__ __mix__(1, 2) void merge(GM_ADDR x, GM_ADDR served, GM_ADDR y, GM_ADDR workspace)
{
    KfcWorkspace places(workspace);
    CubeResGroupHandle<Request> handles[] = {CreateCubeResGroup<1, Copier, Serve, Request>(places, 0, 2, 4, nullptr),
                                             CreateCubeResGroup<2, Copier, Serve, Request>(places, 2, 2, 4, nullptr)};
    ascendc_assert(places.GetKfcWorkspace() == workspace + 2 * 4 * 4 * sizeof(Request));
    places.UpdateKfcWorkspace(0);
    const uint32_t own = GetBlockIdx();
    for (uint32_t group = 0; g_coreType == AIV && group < 2; ++group) {
        CubeResGroupHandle<Request>& handle = handles[group];
        handle.AssignQueue(own);
        Request request = {{CubeMsgState::VALID, 0}, 3, false, x + group * 128, served + group * 128};
        Request* place = handle.AllocMessage();
        handle.Wait(own == 0 ? handle.PostMessage(place, request) : handle.PostFakeMsg(place));
        const LocalTensor<float> row(TPosition::VECCALC, group * 32, 8);
        DataCopy(row, Global<float>(served + group * 128 + own * 32), 8);
        PipeBarrier<PIPE_ALL>();
        DataCopy(Global<float>(y + group * 128 + own * 32), row, 8);
        handle.SetQuit(handle.AllocMessage());
    }
}

// The second vector core asks before the first has posted, which waits for that core's flag.
extern "C" __global__ __mix__(1, 2) void ask_early(GM_ADDR x, GM_ADDR y, GM_ADDR answers, GM_ADDR workspace)
{
    KfcWorkspace places(workspace);
    auto handle = CreateCubeResGroup<1, Copier, Serve, Request>(places, 0, 2, 2, nullptr);
    if ASCEND_IS_AIV {
        const uint32_t own = GetBlockIdx();
        const auto meet = [] { CrossCoreSetFlag<1, PIPE_MTE3>(0), CrossCoreWaitFlag(0); };
        handle.AssignQueue(own);
        own == 0 ? meet() : void();
        Request request = {{CubeMsgState::VALID, 0}, 0, false, x + own * 32, y + own * 32};
        const uint16_t offset = handle.PostMessage(handle.AllocMessage(), request);
        if (own == 1) {
            answers[0] = handle.Wait<false>(offset);
            meet();
            answers[1] = handle.Wait<true>(offset);
        }
        handle.SetQuit(handle.AllocMessage());
    }
}
