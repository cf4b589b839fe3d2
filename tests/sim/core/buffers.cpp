// Kernels for test_buffers.py.
#include "kernel_support.h"

KERNEL describe_views(GM_ADDR x, int32_t* y)
{
    Staging staging(64);
    staging.Load(x, 16);
    *y++ = staging.ub.GetLength();
    LocalTensor<int16_t> halves;
    halves.SetAddrWithOffset(staging.ub, 8);
    *y++ = halves.GetValue(0);
    *y++ = halves.GetValue(2);
    LocalTensor<int32_t> part = staging.buffer.GetWithOffset<int32_t>(6, 32);
    *y++ = part.GetValue(1);
    *y++ = part.GetSize();
    part.SetBufferLen(4);
    *y++ = part.GetSize();
}

KERNEL tell_positions(bool* y)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> in;
    TQue<TPosition::VECOUT, 1> out;
    TBuf<TPosition::VECCALC> buffer;
    pipe.InitBuffer(in, 1, 64);
    pipe.InitBuffer(out, 1, 64);
    pipe.InitBuffer(buffer, 64);
    LocalTensor<float> input = in.AllocTensor<float>(), output = out.AllocTensor<float>();
    *y++ = TPosition(input.GetPosition()) == TPosition::VECIN;
    *y++ = TPosition(output[8].GetPosition()) == TPosition::VECOUT;
    *y++ = TPosition(buffer.Get<float>().GetPosition()) == TPosition::VECCALC;
    in.FreeTensor(input);
    out.FreeTensor(output);
}

void Describe(const ShapeInfo& info, uint32_t* y)
{
    *y++ = GetShapeSize(info);
    *y++ = static_cast<uint32_t>(info.dataFormat);
    for (int axis = 0; axis < info.shapeDim; ++axis) {
        *y++ = info.shape[axis];
    }
    for (int axis = 0; axis < info.originalShapeDim; ++axis) {
        *y++ = info.originalShape[axis];
    }
}

KERNEL keep_shapes(uint32_t* ofLocal, uint32_t* ofGlobal)
{
    const uint32_t shape[] = {2, 3, 8}, original[] = {6, 5};
    LocalTensor<float> local;
    GlobalTensor<float> global;
    local.SetShapeInfo(ShapeInfo(3, shape, 2, original, DataFormat::NZ));
    global.SetShapeInfo(ShapeInfo(2, original));
    Describe(local.GetShapeInfo(), ofLocal);
    Describe(global.GetShapeInfo(), ofGlobal);
}

// Fills each tensor with its number, and stores the stretch of the UB that they share.
KERNEL allocate_without_a_pipe(GM_ADDR ub, uint32_t* addresses)
{
    LocalMemAllocator<Hardware::UB> allocator;
    int32_t number = 0;
    const auto fill = [&](const LocalTensor<int32_t>& tensor) {
        Duplicate(tensor, ++number, tensor.GetSize());
        addresses[number] = allocator.GetCurAddr();
    };
    addresses[0] = allocator.GetCurAddr();
    fill(allocator.Alloc<int32_t, 8>());
    fill(allocator.Alloc<int32_t>(16));
    fill(allocator.Alloc<TPosition::VECIN, int32_t, 24>());
    fill(allocator.Alloc<TPosition::VECOUT, int32_t>(8));
    PipeBarrier<PIPE_ALL>();
    DataCopy(Global(ub), LocalTensor<int32_t>(TPosition::VECCALC, 0, 56), 56);
}

// The stack is filled to its end, which must leave the buffer as it was.
KERNEL pop_stack(GM_ADDR x, uint32_t* facts, uint32_t bufferBytes)
{
    Staging staging(bufferBytes);
    staging.Load(x, 8);
    LocalTensor<int32_t> stack;
    facts[0] = PopStackBuffer<int32_t, TPosition::VECCALC>(stack);
    facts[1] = stack.GetSize();
    if (facts[0]) {
        Duplicate(stack, -1, stack.GetSize());
    }
    staging.Store(x, 8);
}

KERNEL spill(GM_ADDR x, GM_ADDR workspace, GM_ADDR y)
{
    Staging staging;
    staging.pipe.InitSpmBuffer(Global(workspace), 256);
    staging.Load(x, 32);
    staging.pipe.WriteSpmBuffer(staging.ub, 16, 32);
    staging.pipe.WriteSpmBuffer(staging.ub[8], {2, 1, 1, 0}, 128);
    staging.pipe.ReadSpmBuffer(staging.ub, 16, 128);
    staging.pipe.ReadSpmBuffer(staging.ub[16], {2, 1, 0, 0}, 32);
    staging.Store(y, 32);
}

// The second buffer takes the place of the first while a copy may still be reading that.
KERNEL begin_again(GM_ADDR x, GM_ADDR y, bool waitsForAllPipes)
{
    Staging staging;
    staging.Load(x, 8);
    DataCopy(Global(y), staging.ub, 8);
    if (waitsForAllPipes) {
        staging.pipe.Destroy();
    } else {
        staging.pipe.DestroyWithoutPipeAll();
    }
    staging.pipe.Init();
    staging.pipe.InitBuffer(staging.buffer, 32);
    staging.ub = staging.buffer.Get<int32_t>();
    staging.Load(x + 32, 8);
    staging.Store(y + 32, 8);
}

KERNEL use_after_destroying()
{
    Staging staging;
    staging.pipe.DestroyWithoutPipeAll();
    Duplicate(staging.ub, 0, 8);
}

constexpr TQueConfig kTwoBuffers = {false, false, false, 32, 2, 0, {}, false, false};

KERNEL count_queued(GM_ADDR x, GM_ADDR y, int32_t* counts)
{
    TPipe pipe;
    TQueBind<TPosition::VECIN, TPosition::VECOUT, 2, &kTwoBuffers> queue;
    pipe.InitBuffer(queue, 2, 32);
    *counts++ = queue.GetTensorCountInQue();
    for (int tile = 0; tile < 2; ++tile) {
        LocalTensor<int32_t> tensor = queue.AllocTensor<int32_t>();
        DataCopy(tensor, Global(x)[tile * 8], 8);
        queue.EnQue(tensor);
        *counts++ = queue.GetTensorCountInQue();
    }
    for (int tile = 0; tile < 2; ++tile) {
        LocalTensor<int32_t> tensor = queue.DeQue<int32_t>();
        *counts++ = queue.GetTensorCountInQue();
        DataCopy(Global(y)[tile * 8], tensor, 8);
        queue.FreeTensor(tensor);
    }
}

// Each freed buffer holds one of the eight event ids.
KERNEL use_nine_queues(bool freesEvents)
{
    TPipe pipe;
    TQue<TPosition::VECIN, 1> queues[9];
    for (auto& queue : queues) {
        pipe.InitBuffer(queue, 1, 32);
        LocalTensor<float> tensor = queue.AllocTensor<float>();
        queue.FreeTensor(tensor);
        if (freesEvents) {
            queue.FreeAllEvent();
        }
    }
}

KERNEL use_a_tbuf_as_a_queue(GM_ADDR x, GM_ADDR y, bool hasBarrier)
{
    Staging staging;
    LocalTensor<int32_t> in = staging.buffer.AllocTensor<int32_t>();
    DataCopy(in, Global(x), 8);
    staging.buffer.EnQue(in);
    if (hasBarrier) {
        PipeBarrier<PIPE_ALL>();
    }
    LocalTensor<int32_t> out = staging.buffer.DeQue<int32_t>();
    DataCopy(Global(y), out, 8);
    staging.buffer.FreeTensor(out);
    DataCopy(Global(y)[8], staging.ub, 8);
}
