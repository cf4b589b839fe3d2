// Mixed kernels in which data stays in the L1 or the UB between Matmul's calls. Matrices are as in Bench.
#pragma once

#include "matmul_faults.h"

// Each has two forms with one result. Mostly, the second does not wait.
#define CHAIN(name) KERNEL(name, varies)

// c = (a b) b + (b b) b, with each inner product in the same buffer at TSCM.
CHAIN(through_the_l1)
{
    Matmul<Halves, Halves, HalvesInL1> inner;
    Matmul<HalvesInL1, Halves, Floats> outer;
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), inner, &t.tiling, outer, &t.tiling);
    TSCM<TPosition::GM> queue;
    t.pipe.InitBuffer(queue, 1, kCount * sizeof(half));
    for (const bool adds : {false, true}) {
        LocalTensor<half> between = queue.AllocTensor<half>();
        inner.SetTensorA(adds ? t.b : t.a);
        inner.SetTensorB(t.b);
        inner.IterateAll(between);
        inner.End();
        outer.SetTensorA(between);
        outer.SetTensorB(t.b);
        varies ? outer.IterateAll<false>(t.c, adds) : outer.IterateAll(t.c, adds);
        outer.End();
        queue.FreeTensor(between);
    }
}

Own oneGlobal, otherGlobal;

// c = a b, and then spare = b a after a reset, by objects that outlive the launch.
CHAIN(global_objects)
{
    Own& first = varies ? otherGlobal : oneGlobal;
    Own& second = varies ? oneGlobal : otherGlobal;
    t.Prepare(first);
    second.SetTensorA(t.b);
    second.SetTensorB(t.a);
    first.IterateAll(t.c);
    first.End();
    t.pipe.Reset();
    second.Init(&t.tiling, &t.pipe);
    second.IterateAll(t.spare);
}

// c = (a b) b
CHAIN(through_global_memory)
{
    Matmul<Halves, Halves, Halves> inner;
    Served outer;
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), inner, &t.tiling, outer, &t.tiling);
    t.Give(inner);
    inner.IterateAll<false>(t.spare.ReinterpretCast<half>(), 0, false, true);
    inner.WaitIterateAll();
    outer.SetTensorA(t.spare.ReinterpretCast<half>());
    outer.SetTensorB(t.b);
    varies ? outer.IterateAll<false>(t.c) : outer.IterateAll(t.c);
}

// Two results of int8_t, the second with the next 32 scales, which take the place of the first.
CHAIN(scales_in_the_l1)
{
    using Mm = Matmul<Halves, Halves, MatmulType<TPosition::GM, CubeFormat::ND, int8_t>>;
    t.tiling.baseN = 16;
    SERVED(Mm);
    TSCM<TPosition::GM> queue;
    t.pipe.InitBuffer(queue, 1, 32 * sizeof(uint64_t));
    for (int32_t turn = 0; turn < 2; ++turn) {
        LocalTensor<uint64_t> scales = queue.AllocTensor<uint64_t>();
        DataCopy(scales, t.spare.ReinterpretCast<uint64_t>()[32 * turn], 32);
        queue.EnQue(scales);
        mm.SetQuantVector(queue.DeQue<uint64_t>());
        const GlobalTensor<int8_t> c = t.c.ReinterpretCast<int8_t>()[turn * kCount];
        varies ? mm.IterateAll<false>(c) : mm.IterateAll(c);
        queue.FreeTensor(scales);
    }
}

// Each vector core brings its own half of one A: 16 of its columns.
CHAIN(one_buffer_for_the_block)
{
    static constexpr TQueConfig kWholeBlock = {false, false, true};
    Matmul<HalvesInL1, Halves, Floats> mm;
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), mm, &t.tiling);
    const auto run = [&](auto queue) {
        t.pipe.InitBuffer(queue, 1, kCount * sizeof(half));
        LocalTensor<half> a = queue.template AllocTensor<half>();
        const int32_t column = 16 * GetSubBlockIdx();
        DataCopy(a[column * 32], t.a[column], Nd2NzParams(1, 32, 16, 0, 32, 32, 1, 0));
        CrossCoreSetFlag<1, PIPE_MTE3>(2);
        CrossCoreWaitFlag(2);
        mm.SetTensorA(a);
        mm.SetTensorB(t.b);
        mm.IterateAll(t.c);
        queue.FreeTensor(a);
    };
    varies ? run(TSCM<TPosition::GM, 1, 4>()) : run(TSCM<TPosition::GM, 1, &kWholeBlock>());
}

// The guide's way to an A in the L1: a queue at A1, which precedes the registration.
CHAIN(queue_at_a1)
{
    TQue<TPosition::A1, 1> queue;
    t.pipe.InitBuffer(queue, 1, kCount * sizeof(half));
    Matmul<HalvesInL1, Halves, Floats> mm;
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), mm);
    mm.Init(&t.tiling);
    LocalTensor<half> a = queue.AllocTensor<half>();
    DataCopy(a, t.a, Nd2NzParams(1, 32, 32, 0, 32, 32, 1, 0));
    queue.EnQue(a);
    mm.SetTensorA(queue.DeQue<half>());
    mm.SetTensorB(t.b);
    varies ? mm.IterateAll<false>(t.c) : mm.IterateAll(t.c);
    queue.FreeTensor(a);
}

// c = max(a b, 1) + a b + a b, by each of the calls that write the UB.
CHAIN(atomics_in_the_ub)
{
    SERVED(ServedToUb);
    const LocalTensor<float> c = t.Local();
    Duplicate(c, 1.0f, kCount);
    Pass<HardEvent::V_MTE3>();
    mm.IterateAll(c, 2);
    while (mm.Iterate()) {
        mm.GetTensorC(c, 1);
    }
    mm.SetWorkspace(t.spare);
    mm.Iterate<false>();
    for (int32_t block = 0; block < 2; ++block) {
        varies ? mm.GetTensorC<false>(c[block * kCount / 2], 1) : mm.GetTensorC(c[block * kCount / 2], 1);
        Pass<HardEvent::MTE2_MTE3>();
    }
    DataCopy(t.c, c, kCount);
}

CHAIN(endless_on_the_cube)
{
    Own mm;
    t.Prepare(mm);
    while (g_coreType == AIC) {
        varies ? void(mm.Iterate()) : mm.IterateAll(t.c);
    }
}

CHAIN(endless_for_vector_cores)
{
    SERVED(Served);
    while (true) {
        varies ? mm.IterateAll<false>(t.c) : mm.IterateAll(t.c);
    }
}
