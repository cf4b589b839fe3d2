// Kernels for test_rules.py. Each is faulty or correct as `bad` says; the line to blame is marked.
#include "kernel_support.h"

using InQueue = TQue<TPosition::VECIN, 1>;

struct OneQueue {
    explicit OneQueue(uint8_t buffers = 1) { pipe.InitBuffer(queue, buffers, 32); }
    LocalTensor<float> Alloc() { return queue.AllocTensor<float>(); }
    void Drain()
    {
        LocalTensor<float> tensor = queue.DeQue<float>();
        queue.FreeTensor(tensor);
    }

    TPipe pipe;
    InQueue queue;
};

KERNEL ub_over_budget(bool bad)
{
    TPipe pipe;
    InQueue queue;
    pipe.InitBuffer(queue, 2, 96 * 1024 + bad);  // blamed
}

KERNEL ub_over_budget__in_a_pool(bool bad)
{
    TPipe pipe;
    TBufPool<TPosition::VECCALC> pool;
    TBuf<> buffer;
    pipe.InitBufPool(pool, 64);
    pool.InitBuffer(buffer, 64 + bad);  // blamed
}

KERNEL too_many_buffers(bool bad)
{
    TPipe pipe;
    TBuf<> buffers[65];
    for (int index = 0; index < 64 + bad; ++index) {
        pipe.InitBuffer(buffers[index], 32);  // blamed
    }
}

KERNEL second_pipe(bool bad)
{
    TPipe first;  // other
    TBuf<> buffer;
    first.InitBuffer(buffer, 32);
    if (!bad) {
        first.Destroy();
    }
    TPipe second;  // blamed
}

KERNEL idle_pipe(bool bad)
{
    TPipe first;  // other
    if (!bad) {
        first.Destroy();
    }
    TPipe second;  // blamed
    TBuf<> buffer;
    second.InitBuffer(buffer, 32);
    ascendc_assert(GetTPipePtr() == &second);
}

// Its buffers outlive the newer TPipe. `misuse` chooses a fault.
KERNEL buffers_from_the_older_pipe(int64_t misuse)
{
    TPipe first;
    TBuf<> buffer;
    TBuf<> rival;
    {
        TPipe second;
        first.InitBuffer(buffer, 64);
        LocalTensor<float> tensor = buffer.Get<float>();
        Duplicate(tensor, 1.0f, 8);
        switch (misuse) {
            case 1: second.InitBuffer(rival, 32); break;
            case 2: Sin(tensor[8], tensor, 8); break;
            case 3: PopStackBuffer<float, TPosition::LCM>(tensor); break;
            default: Floor(tensor[8], tensor, 8);  // needs no scratch
        }
    }
    ascendc_assert(buffer.Get<float>().GetValue(8) == 1);
}

KERNEL buffer_not_initialized(bool bad, GM_ADDR out)
{
    TPipe pipe;
    TBuf<> buffer;
    if (!bad) {
        pipe.InitBuffer(buffer, 32);
    }
    buffer.Get<float>();  // blamed
    GlobalTensor<int32_t> reached;
    reached.SetGlobalBuffer(reinterpret_cast<__gm__ int32_t*>(out));
    reached.SetValue(16 * GetBlockIdx(), 1);
}

KERNEL buffer_not_initialized__after_reset(bool bad)
{
    OneQueue one;
    TBuf<> successor;
    one.pipe.Reset();
    one.pipe.InitBuffer(successor, 32);
    if (!bad) {
        one.pipe.InitBuffer(one.queue, 1, 32);
    }
    LocalTensor<float> tensor = one.queue.AllocTensor<float>();  // blamed
    one.queue.FreeTensor(tensor);
}

KERNEL no_free_buffer(bool bad)
{
    OneQueue one(bad ? 1 : 2);
    LocalTensor<float> first = one.queue.AllocTensor<float>();   // other
    LocalTensor<float> second = one.queue.AllocTensor<float>();  // blamed
    one.queue.FreeTensor(first);
    one.queue.FreeTensor(second);
}

KERNEL deque_empty(bool bad)
{
    OneQueue one;
    LocalTensor<float> tensor = one.Alloc();
    if (!bad) {
        one.queue.EnQue(tensor);
    }
    tensor = one.queue.DeQue<float>();  // blamed
    one.queue.FreeTensor(tensor);
}

KERNEL queue_overflow(bool bad)
{
    OneQueue one(2);
    one.queue.EnQue(one.Alloc());
    if (!bad) {
        one.Drain();
    }
    one.queue.EnQue(one.Alloc());  // blamed
    one.Drain();
}

KERNEL double_free(bool bad)
{
    OneQueue one;
    LocalTensor<float> tensor = one.Alloc();
    one.queue.FreeTensor(tensor);  // other
    if (!bad) {
        tensor = one.Alloc();
    }
    one.queue.FreeTensor(tensor);  // blamed
}

KERNEL wrong_queue(bool bad)
{
    OneQueue one;
    TQue<TPosition::VECOUT, 1> out;
    one.pipe.InitBuffer(out, 1, 32);
    LocalTensor<float> tensor = one.queue.AllocTensor<float>();   // other
    bad ? out.FreeTensor(tensor) : one.queue.FreeTensor(tensor);  // blamed
}

KERNEL wrong_queue__for_a_tbuf(bool bad)
{
    OneQueue one;
    TBuf<> buffer;
    one.pipe.InitBuffer(buffer, 32);
    LocalTensor<float> tensor = bad ? buffer.Get<float>() : one.Alloc();
    one.queue.FreeTensor(tensor);  // blamed
}

KERNEL borrowed_queue(bool bad)
{
    OneQueue one;
    InQueue another;
    one.pipe.InitBuffer(another, 1, 32);
    for (int tile = 0; tile < 20; ++tile) {
        LocalTensor<float> tensor = one.queue.AllocTensor<float>();  // other
        (bad ? another : one.queue).FreeTensor(tensor);              // blamed
    }
}

// Only the VECOUT queue orders the copy after the Duplicate.
KERNEL borrowed_queue__to_order_a_copy(bool bad, GM_ADDR zeros)
{
    OneQueue one;
    TQue<TPosition::VECOUT, 1> out;
    one.pipe.InitBuffer(out, 1, 32);
    LocalTensor<int32_t> tensor = bad ? one.queue.AllocTensor<int32_t>() : out.AllocTensor<int32_t>();  // other
    Duplicate(tensor, 1, 8);
    out.EnQue(tensor);  // blamed
    ascendc_assert(out.GetTensorCountInQue() == 1 && !one.queue.HasTensorInQue());
    tensor = out.DeQue<int32_t>();
    DataCopy(Global(zeros)[8 * GetBlockIdx()], tensor, 8);
    bad ? one.queue.FreeTensor(tensor) : out.FreeTensor(tensor);
}

KERNEL queue_order(bool bad)
{
    OneQueue one;
    LocalTensor<float> tensor = one.Alloc();
    one.queue.EnQue(tensor);  // other
    if (!bad) {
        one.queue.DeQue<float>();
    }
    one.queue.FreeTensor(tensor);  // blamed
}

KERNEL tensor_leak(bool bad)
{
    OneQueue one;
    LocalTensor<float> tensor = one.queue.AllocTensor<float>();  // blamed
    if (!bad) {
        one.queue.FreeTensor(tensor);
    }
}

KERNEL too_many_queue_events(bool bad)
{
    OneQueue one(8 + bad);
    for (int tile = 0; tile < 20; ++tile) {
        LocalTensor<float> tensor = one.Alloc();
        one.queue.FreeTensor(tensor);  // blamed
    }
}

KERNEL event_id_out_of_range(bool bad)
{
    SetFlag<HardEvent::V_MTE3>(7 + bad);  // blamed
    WaitFlag<HardEvent::V_MTE3>(7);
}

KERNEL event_id_out_of_range__when_all_are_taken(bool bad)
{
    TPipe pipe;
    for (int tile = 0; tile < 9; ++tile) {
        const TEventID id = pipe.AllocEventID<HardEvent::V_S>();  // blamed
        if (!bad) {
            pipe.ReleaseEventID<HardEvent::V_S>(id);
        }
    }
}

KERNEL no_such_event(bool bad)
{
    set_flag(PIPE_MTE2, bad ? PIPE_MTE2 : PIPE_V, EVENT_ID0);  // blamed
    wait_flag(PIPE_MTE2, PIPE_V, EVENT_ID0);
}

KERNEL wait_without_set(bool bad)
{
    SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
    WaitFlag<HardEvent::MTE2_V>(bad ? EVENT_ID1 : EVENT_ID0);  // blamed
}

KERNEL flag_set_twice(bool bad)
{
    TPipe pipe;
    const TEventID first = bad ? pipe.FetchEventID(HardEvent::V_S) : pipe.AllocEventID<HardEvent::V_S>();
    const TEventID second = GetTPipePtr()->FetchEventID<HardEvent::V_S>();
    SetFlag<HardEvent::V_S>(first);   // other
    SetFlag<HardEvent::V_S>(second);  // blamed
    WaitFlag<HardEvent::V_S>(first);
    WaitFlag<HardEvent::V_S>(second);
}

KERNEL flag_left_set(bool bad)
{
    TQueSync<PIPE_MTE3, PIPE_MTE2> sync;
    sync.SetFlag(3);  // blamed
    if (!bad) {
        wait_flag(PIPE_MTE3, PIPE_MTE2, EVENT_ID3);
    }
}

KERNEL flag_left_set__by_a_queue(bool bad)
{
    OneQueue one;
    one.queue.EnQue(one.Alloc());  // blamed
    if (!bad) {
        one.Drain();
    }
}

KERNEL deadlock(bool bad)
{
    if (!bad || GetBlockIdx() != 1) {
        SyncAll();  // blamed
    }
}

KERNEL deadlock__in_ib_wait(bool bad, GM_ADDR zeros)
{
    Staging staging;
    if (GetBlockIdx() == 1) {
        IBSet(Global(zeros), staging.ub, 1, bad);
    } else {
        IBWait(Global(zeros), staging.ub, 1, 0);  // blamed
    }
}

KERNEL sync_workspace_too_small(bool bad, GM_ADDR zeros)
{
    Staging staging(bad ? 32 : 64);
    SyncAll(Global(zeros), staging.ub);  // blamed
}

KERNEL sync_workspace_not_zero(bool bad, GM_ADDR zeros, GM_ADDR ones)
{
    Staging staging;
    SyncAll(Global(bad ? ones : zeros), staging.ub);  // blamed
}

KERNEL group_barrier_argument__index(bool bad, GM_ADDR zeros)
{
    GroupBarrier<PipeMode::MTE3_MODE> groups(zeros + -reinterpret_cast<uintptr_t>(zeros) % 512, 2, 1);
    groups.Arrive(GetBlockIdx() + 2 * bad);  // blamed
}

KERNEL group_barrier_argument__alignment(bool bad, GM_ADDR zeros)
{
    GroupBarrier<PipeMode::MTE3_MODE> groups(zeros + -reinterpret_cast<uintptr_t>(zeros) % 512 + 32 * bad, 2, 1);
    groups.Arrive(GetBlockIdx());  // blamed
}

KERNEL atomic_type(bool bad)
{
    bad ? SetAtomicAdd<uint32_t>() : SetAtomicAdd<int32_t>();  // blamed
    SetAtomicNone();
}

KERNEL assertion_failed(bool bad)
{
    ascendc_assert(!bad, "bad is %d\n", bad);  // blamed
}

KERNEL assertion_failed__by_trap(bool bad)
{
    if (bad) {
        Trap();  // blamed
    }
}

KERNEL debug_assertion_failed(bool bad)
{
    ASSERT(!bad && "the flag must be clear");  // blamed
}

KERNEL kernel_crash(bool bad, GM_ADDR zeros)
{
    [[maybe_unused]] volatile uint8_t byte = *(bad ? reinterpret_cast<volatile uint8_t*>(64) : zeros);  // blamed
}

__attribute__((no_sanitize("address"))) static int Recurse(int64_t depth)
{
    volatile char frame[256] = {};
    return depth == 0 ? 0 : Recurse(depth - 1) + frame[0];
}

KERNEL kernel_crash__by_stack_overflow(bool bad)
{
    PipeBarrier<PIPE_V>();  // blamed
    Recurse(bad ? INT64_MAX : 10);
}

KERNEL time_limit(volatile bool bad)
{
    PipeBarrier<PIPE_V>();  // blamed
    while (bad) {
    }
}

KERNEL time_limit__while_polling(bool bad, GM_ADDR zeros, GM_ADDR ones)
{
    while (Global(bad ? zeros : ones).GetValue(0) == 0) {  // blamed
    }
}

// Overruns its first buffer into the second, then stores the second, and a block too much.
KERNEL overrun(GM_ADDR x, GM_ADDR y)
{
    Staging staging(32);
    TBuf<> neighbour;
    staging.pipe.InitBuffer(neighbour, 64);
    DataCopy(neighbour.Get<int32_t>(), Global(x)[16], 16);
    PipeBarrier<PIPE_ALL>();
    staging.Load(x, 16);
    DataCopy(Global(y), neighbour.Get<int32_t>(), 16);
}
