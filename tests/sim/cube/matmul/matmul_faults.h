// Faulty uses of Matmul, each with its correct twin. tests/support/twins.py reads the comments.
#pragma once

#include "matmul_calls.h"

using Halves = MatmulType<TPosition::GM, CubeFormat::ND, half>;
using Floats = MatmulType<TPosition::GM, CubeFormat::ND, float>;
using FloatsInUb = MatmulType<TPosition::VECIN, CubeFormat::ND, float>;
using HalvesInUb = MatmulType<TPosition::VECOUT, CubeFormat::ND, half>;
using SharedHalves = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NONE, true>;
using Batched = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::NORMAL>;
using Own = MatmulImpl<Halves, Halves, Floats>;
template <const auto& MM_CFG, MATMUL_POLICY_DEFAULT_OF(MatmulPolicy)>
using WithPolicy = Matmul<Halves, Halves, Floats, Floats, MM_CFG, MatmulCallBackFunc<>, MATMUL_POLICY>;
using Served = WithPolicy<CFG_NORM, Impl::Detail::MatmulPolicy>;
using ServedToUb = Matmul<Halves, Halves, FloatsInUb>;

constexpr int32_t kCount = 32 * 32;

// Matrices of 32 x 32, in blocks of 16 x 32. Each core has its own.
struct Bench {
    __aicore__ Bench(GM_ADDR memory, GM_ADDR system)
        : a(GlobalAt<half>(memory, GetBlockIdx() * 6 * kCount)),
          b(a[kCount]),
          c(b[kCount].ReinterpretCast<float>()),
          spare(c[kCount])
    {
        SetSysWorkspaceForce(system);
        tiling.M = tiling.N = tiling.Ka = tiling.Kb = tiling.singleCoreM = tiling.singleCoreN = tiling.singleCoreK = 32;
        tiling.baseM = 16;
        tiling.baseN = tiling.baseK = 32;
        tiling.depthA1 = tiling.depthB1 = tiling.stepM = tiling.stepN = tiling.stepKa = tiling.stepKb = 1;
        tiling.dbL0A = tiling.dbL0B = tiling.dbL0C = 1;
    }

    template <typename Mm>
    __aicore__ void Give(Mm& mm)
    {
        mm.SetTensorA(a);
        mm.SetTensorB(b);
    }
    template <typename Mm>
    __aicore__ void Prepare(Mm& mm)
    {
        mm.Init(&tiling, &pipe);
        Give(mm);
    }
    template <typename T = float>
    __aicore__ LocalTensor<T> Local(int32_t count = kCount)
    {
        TBuf<> buffer;
        pipe.InitBuffer(buffer, count * sizeof(T));
        return buffer.Get<T>();
    }

    TPipe pipe;
    TCubeTiling tiling = {};
    GlobalTensor<half> a, b;
    GlobalTensor<float> c, spare;
};

#define KERNEL(name, choice)                                                                       \
    __aicore__ void name##_body(Bench& t, bool faulty);                                            \
    extern "C" __global__ __mix__(1, 2) void name(GM_ADDR memory, GM_ADDR system, uint64_t faulty) \
    {                                                                                              \
        Bench bench(memory, system);                                                               \
        name##_body(bench, faulty != 0);                                                           \
    }                                                                                              \
    __aicore__ void name##_body(Bench& t, bool choice)
#define CASE(name) KERNEL(name, faulty)
#define SERVED(Type)                                                 \
    Type mm;                                                         \
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), mm, &t.tiling); \
    t.Give(mm)

// clang-format off
CASE(no_init)
{
    Own mm;
    faulty ? t.Give(mm) : t.Prepare(mm);
    mm.IterateAll(t.c);  // blamed: matmul-not-ready
}

CASE(no_right_matrix)
{
    Own mm;
    mm.Init(&t.tiling);
    faulty ? mm.SetTensorA(t.a) : t.Give(mm);
    mm.IterateAll(t.c);  // blamed: matmul-not-ready
}

CASE(no_scale)
{
    MatmulImpl<Halves, Halves, MatmulType<TPosition::GM, CubeFormat::ND, int8_t>> mm;
    t.Prepare(mm);
    faulty ? void() : mm.SetQuantScalar(0x3F800000);
    mm.IterateAll(t.c.ReinterpretCast<int8_t>());  // blamed: matmul-not-ready
}

CASE(after_the_scope_of_registration)
{
    Served mm;
    {
        REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), mm, &t.tiling);
        t.Give(mm);
        mm.IterateAll(t.c);
    }
    faulty ? mm.IterateAll(t.c) : void();  // blamed: matmul-not-ready
}

CASE(client_on_a_cube_core)
{
    if ASCEND_IS_AIC {
        Served mm;
        faulty ? t.Give(mm) : t.Prepare(mm);
        mm.IterateAll(t.c);  // blamed: matmul-not-ready
    }
}

CASE(rows_of_c_overlap)
{
    SERVED(Served);
    mm.SetOrgShape(32, 32, 32, 32, faulty ? 16 : 32);
    mm.IterateAll(t.c);  // blamed: matmul-argument
}

CASE(garbage_for_k)
{
    SERVED(Served);
    mm.SetTail(-1, -1, faulty ? INT32_MAX : 32);
    mm.IterateAll(t.c);  // blamed: matmul-argument
}

CASE(garbage_for_n_of_a_scalar)
{
    SERVED(Served);
    mm.SetTensorB(half(1));
    mm.SetTail(-1, faulty ? INT32_MAX : 32, 1);
    mm.IterateAll(t.c);  // blamed: matmul-argument
}

CASE(get_without_iterate)
{
    SERVED(Served);
    mm.Iterate();
    mm.GetTensorC(t.c);
    faulty || mm.Iterate();
    mm.GetTensorC(t.c);  // blamed: matmul-call-order
}

CASE(one_get_too_many)
{
    SERVED(ServedToUb);
    mm.SetWorkspace(t.spare);
    mm.Iterate<false>();
    for (int block = 0; block < 2 + faulty; ++block) {
        mm.GetTensorC<false>(t.Local());  // blamed: matmul-call-order
    }
}

CASE(partial_sum_of_nothing)
{
    Own mm;
    t.Prepare(mm);
    mm.SetTail(16);
    mm.Iterate(faulty);  // blamed: matmul-call-order
    mm.GetTensorC(t.c);
}

CASE(partial_sum_of_several_blocks)
{
    Own mm;
    t.Prepare(mm);
    mm.SetTail(faulty ? 32 : 16);
    mm.Iterate();
    t.Give(mm);
    mm.Iterate(true);  // blamed: matmul-unsupported
    mm.GetTensorC(t.c);
}

CASE(wait_that_was_not_asked_for)
{
    SERVED(Served);
    mm.IterateAll<false>(t.c, 0, false, !faulty);
    mm.WaitIterateAll();  // blamed: matmul-call-order
}

CASE(wait_that_never_comes)
{
    SERVED(Served);
    mm.IterateAll<false>(t.c, 0, false, faulty);  // blamed: matmul-wait-missing
}

CASE(no_end)
{
    Served first, second;
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), first, &t.tiling, second, &t.tiling);
    t.Give(first);
    t.Give(second);
    first.IterateAll(t.c);  // other
    faulty ? void() : first.End();
    second.IterateAll(t.spare);  // blamed: matmul-end-missing
}

constexpr MatmulConfig kEndless = With(CFG_NORM, &MatmulConfig::enableEnd);

CASE(sums_lost_to_another_object)
{
    MatmulImpl<Halves, Halves, Floats, Floats, kEndless> first, second;
    t.Prepare(first);
    t.Prepare(second);
    first.Iterate();
    faulty ? second.IterateAll(t.spare) : void();
    first.GetTensorC(t.c);  // blamed: matmul-call-order
    second.IterateAll(t.spare);
}

CASE(transpose_that_the_type_forbids)
{
    SERVED(Served);
    mm.SetTensorB(t.b, faulty);  // blamed: matmul-argument
    mm.IterateAll(t.c);
}

CASE(transpose_that_works_though_undeclared)
{
    Own mm;
    t.Prepare(mm);
    mm.SetTensorB(t.b, faulty);  // blamed: matmul-undeclared-transpose
    mm.IterateAll(t.c);
}

CASE(bias_that_the_tiling_lacks)
{
    t.tiling.isBias = !faulty;
    SERVED(Served);
    mm.SetBias(t.spare);  // blamed: matmul-argument
    mm.IterateAll(t.c);
    mm.DisableBias();
    mm.ClearBias();
}

CASE(negative_tail)
{
    SERVED(Served);
    mm.SetTail(faulty ? -16 : 16);
    mm.IterateAll(t.c);  // blamed: matmul-argument
}

CASE(unknown_atomic)
{
    SERVED(Served);
    mm.IterateAll(t.c, 3 + faulty);  // blamed: matmul-argument
}

CASE(batches_that_do_not_broadcast)
{
    using Mm = Matmul<Batched, Batched, Floats>;
    SERVED(Mm);
    mm.SetSingleShape(16, 16, 16);
    mm.IterateBatch(t.c, 4 - faulty, 2, false);  // blamed: matmul-argument
}

CASE(batches_without_a_layout)
{
    SERVED(Served);
    faulty ? mm.IterateBatch(t.c, 1, 1, false) : mm.IterateAll(t.c);  // blamed: matmul-unsupported
}

CASE(long_rows_without_the_check)
{
    SERVED(Served);
    mm.SetOrgShape(32, 32, faulty ? 65536 : 32, 32);
    mm.IterateAll(t.c);  // blamed: matmul-unsupported
}

using Described = MatmulApiConfig<Halves, Halves, Floats, Floats, CFG_NORM>;
constexpr MatmulConfig kWithoutTails = With(Described::Config, &MatmulConfig::enableSetTail);

CASE(call_that_the_config_leaves_out)
{
    using Mm = Matmul<Halves, Halves, Floats, Floats, kWithoutTails>;
    SERVED(Mm);
    faulty ? mm.SetTail(16) : void();  // blamed: matmul-unsupported
    mm.IterateAll(t.c);
}

CASE(objects_that_share_differently)
{
    Matmul<SharedHalves, SharedHalves, Floats> x, y;
    Served own;
    if (faulty) {
        REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), x, &t.tiling, own, &t.tiling);  // blamed: matmul-unsupported
    }
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), x, &t.tiling, y, &t.tiling);
}

CASE(ub_from_the_cube_core)
{
    Own mm;
    t.Prepare(mm);
    faulty ? mm.IterateAll(t.Local()) : mm.IterateAll(t.c);  // blamed: matmul-unsupported
}

CASE(no_workspace)
{
    SERVED(ServedToUb);
    faulty ? void() : mm.SetWorkspace(t.spare);
    mm.Iterate<false>();  // blamed: matmul-workspace
}

CASE(small_workspace)
{
    SERVED(ServedToUb);
    mm.SetWorkspace(t.spare.GetPhyAddr(), kCount - faulty);
    mm.Iterate<false>();  // blamed: matmul-workspace
}

CASE(no_system_workspace)
{
    Served mm;
    REGIST_MATMUL_OBJ(&t.pipe, faulty ? nullptr : GetSysWorkSpacePtr(), mm, &t.tiling);  // blamed: matmul-workspace
}

CASE(short_system_workspace)
{
    ServedToUb mm;
    REGIST_CUBE_OBJ(&t.pipe, GetSysWorkSpacePtr() + (faulty ? 300 * 1024 : 0), mm, &t.tiling);
    t.Give(mm);
    mm.SetLocalWorkspace(t.Local<uint8_t>());
    mm.IterateAll(t.Local());  // blamed: matmul-workspace
}

CASE(small_destination)
{
    SERVED(ServedToUb);
    mm.Iterate();
    mm.GetTensorC(t.Local(kCount / 2 - 8 * faulty), 0, true);  // blamed: ub-write-out-of-bounds
}

CASE(shared_matrix_called_unequally)
{
    using Mm = Matmul<Halves, SharedHalves, Floats, Floats, kShare>;
    SERVED(Mm);
    if (GetSubBlockIdx() == 0 || !faulty) {
        mm.IterateAll(t.c, 0, false, false, GetSubBlockIdx() != 0);  // blamed: matmul-unpaired
    }
}

CASE(joint_product_called_by_one)
{
    using Mm = Matmul<SharedHalves, SharedHalves, Floats>;
    SERVED(Mm);
    if (GetSubBlockIdx() == 0 || !faulty) {
        mm.IterateAll(t.c);  // blamed: matmul-unpaired
    }
}

CASE(vector_core_that_never_registers)
{
    if (faulty && GetSubBlockIdx() == 1) {
        return;
    }
    SERVED(Served);  // blamed: deadlock
}

CASE(result_read_before_the_wait)
{
    SERVED(Served);
    mm.IterateAll<false>(t.c, 0, false, true);  // other
    faulty ? void() : mm.WaitIterateAll();
    DataCopy(t.Local(), t.c, kCount);  // blamed: core-read-race
    faulty ? mm.WaitIterateAll() : void();
}

CASE(operand_overwritten_before_the_wait)
{
    SERVED(Served);
    const LocalTensor<half> local = t.Local<half>();
    Duplicate(local, half(1), kCount);
    Pass<HardEvent::V_MTE3>();
    mm.IterateAll<false>(t.c, 0, false, true);  // other
    faulty ? void() : mm.WaitIterateAll();
    DataCopy(t.b, local, kCount);  // blamed: core-read-race
    faulty ? mm.WaitIterateAll() : void();
}

CASE(operand_still_being_computed)
{
    using Mm = Matmul<HalvesInUb, Halves, Floats>;
    SERVED(Mm);
    const LocalTensor<half> local = t.Local<half>();
    Duplicate(local, half(1), kCount);  // other
    faulty ? void() : Pass<HardEvent::V_MTE3>();
    mm.SetTensorA(local);  // blamed: pipe-race
    mm.IterateAll(t.c);
}

CASE(block_used_before_it_has_come)
{
    SERVED(ServedToUb);
    const LocalTensor<float> local = t.Local();
    mm.SetWorkspace(t.spare);
    mm.Iterate<false>();
    mm.GetTensorC<false>(local);  // other
    faulty ? void() : mm.WaitGetTensorC();
    Relu(local, local, kCount / 2);  // blamed: pipe-race
}

CASE(copy_beyond_a_buffer_at_tscm)
{
    SERVED(Served);
    TSCM<TPosition::GM> queue;
    t.pipe.InitBuffer(queue, 1, kCount * sizeof(half) - 32 * faulty);
    LocalTensor<half> local = queue.AllocTensor<half>();
    DataCopy(local, t.a, kCount);  // blamed: matmul-argument
    queue.FreeTensor(local);
}

CASE(flag_that_the_objects_take)
{
    Served first, second;
    REGIST_MATMUL_OBJ(&t.pipe, GetSysWorkSpacePtr(), first, &t.tiling, second, &t.tiling);  // other
    CrossCoreSetFlag<1, PIPE_MTE3>(4 - faulty);  // blamed: cross-core-flag-taken
    CrossCoreWaitFlag(4 - faulty);
}

CASE(event_id_that_the_pipe_gives_out)
{
    if ASCEND_IS_AIC {
        Own mm;
        t.Prepare(mm);
        const TEventID id = faulty ? t.pipe.FetchEventID(HardEvent::MTE1_M) : t.pipe.AllocEventID<HardEvent::MTE1_M>();
        SetFlag<HardEvent::MTE1_M>(id);  // other
        mm.IterateAll(t.c);  // blamed: matmul-event-clash
        WaitFlag<HardEvent::MTE1_M>(id);
    }
}

CASE(floats_left_untransposed)
{
    MatmulImpl<MatmulType<TPosition::GM, CubeFormat::ND, float, true>, Floats, Floats> mm;
    mm.Init(&t.tiling);
    mm.SetTensorA(t.spare, !faulty);  // blamed: matmul-outside-manual
}

CASE(sparse_matrix_left_untransposed)
{
    using Bytes = MatmulType<TPosition::GM, CubeFormat::ND, int8_t>;
    using Sparse = SparseMatmulType<TPosition::GM, TPosition::GM, CubeFormat::ND, int8_t, true>;
    using Sums = MatmulType<TPosition::GM, CubeFormat::ND, int32_t>;
    MatmulImpl<Bytes, Sparse, Sums, Sums, kMdl> mm;
    mm.SetTensorB(t.b.ReinterpretCast<int8_t>(), !faulty);  // blamed: matmul-argument
}

CASE(sharing_without_vector_cores)
{
    MatmulImpl<Halves, SharedHalves, Floats, Floats, kShare> shared;
    Own own;
    faulty ? shared.Init(&t.tiling) : own.Init(&t.tiling);  // blamed: matmul-outside-manual
}

CASE(dual_master_with_a_workspace)
{
    using Mm = Matmul<SharedHalves, SharedHalves, Floats, Floats, kDual>;
    SERVED(Mm);
    faulty ? mm.SetWorkspace(t.spare) : void();  // blamed: matmul-outside-manual
}

CASE(no_workspace_for_blocks_in_global_memory)
{
    SERVED(Served);
    faulty ? void() : mm.SetWorkspace(t.spare);
    mm.Iterate<false>();  // blamed: matmul-outside-manual
}

CASE(batch_with_ragged_rows_in_the_ub)
{
    using Mm = Matmul<Batched, Batched, FloatsInUb>;
    SERVED(Mm);
    mm.SetSingleShape(16, 16 - faulty, 16);
    mm.IterateBatch(t.Local(), 2, 2, true);  // blamed: matmul-outside-manual
}

CASE(batches_out_of_step_with_their_groups)
{
    using Grouped = MatmulType<TPosition::GM, CubeFormat::ND, half, false, LayoutMode::BNGS1S2>;
    using Mm = Matmul<Grouped, Grouped, Floats>;
    TCubeTiling& g = t.tiling;
    g.ALayoutInfoB = g.BLayoutInfoB = g.BLayoutInfoG = 1;
    g.ALayoutInfoN = g.BLayoutInfoN = g.ALayoutInfoG = g.CLayoutInfoG = g.BatchNum = 2;
    g.ALayoutInfoS = g.BLayoutInfoS = g.ALayoutInfoD = g.BLayoutInfoD = 16;
    SERVED(Mm);
    mm.SetSingleShape(16, 16, 16);
    mm.IterateBatch(t.c, 2, 1 + faulty, false);  // blamed: matmul-argument
}

CASE(batch_used_before_it_has_come)
{
    using Mm = Matmul<Batched, Batched, FloatsInUb, Floats, kRounds>;
    SERVED(Mm);
    const LocalTensor<float> local = t.Local();
    mm.SetSingleShape(16, 16, 16);
    mm.SetWorkspace(t.spare);
    mm.IterateNBatch<false>(1, 2, 2, false);
    faulty ? mm.GetBatchC<false>(local, 2, 2) : mm.GetBatchC<true>(local, 2, 2);  // other
    Relu(local, local, 2 * 16 * 16);  // blamed: pipe-race
}

constexpr MatmulConfig kSharedTwice = With(kShare, &MatmulConfig::enableDoubleCache);

CASE(second_cache_that_meets_a_buffer_at_tscm)
{
    using Mm = Matmul<Halves, SharedHalves, Floats, Floats, kSharedTwice>;
    SERVED(Mm);
    mm.IterateAll(t.c);
    TSCM<TPosition::GM, 1, 4> queue;
    t.pipe.InitBuffer(queue, 1, 512 * 1024 - (16 + (2 - faulty) * 32) * 32 * sizeof(half));
    LocalTensor<half> local = queue.AllocTensor<half>();
    DataCopy(local, t.a, kCount);  // blamed: matmul-argument
    queue.FreeTensor(local);
}

using HalvesInL1 = MatmulType<TPosition::TSCM, CubeFormat::NZ, half>;

CASE(result_at_tscm_that_meets_the_tiling)
{
    using Mm = Matmul<Halves, Halves, HalvesInL1>;
    SERVED(Mm);
    TBuf<TPosition::TSCM> buffer;
    t.pipe.InitBuffer(buffer, 256 * 1024 - (faulty ? 0 : 2048));
    mm.IterateAll(buffer.Get<half>());  // blamed: matmul-argument
}

CASE(result_at_tscm_without_a_wait)
{
    using Mm = Matmul<Halves, Halves, HalvesInL1>;
    SERVED(Mm);
    TBuf<TPosition::TSCM> c;
    t.pipe.InitBuffer(c, kCount * sizeof(half));
    faulty ? mm.IterateAll<false>(c.Get<half>()) : mm.IterateAll(c.Get<half>());  // blamed: matmul-unsupported
}
// clang-format on
