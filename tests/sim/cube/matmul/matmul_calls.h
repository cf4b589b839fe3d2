// One kernel that makes Matmul's calls in whichever way a table asks, for any object.
#pragma once

#include "lib/matmul_intf.h"

using namespace AscendC;

// As in support/matmuls.py.
enum class Way : int32_t {
    All,
    Blocks,
    Sums,
    OwnSums,
    Batch,
    AllLater,
    AllToUb,
    BlocksToUb,
    BlocksToBoth,
    Ahead,
    AheadInLoop,
    AheadInWorkspace,
    BatchLater,
    BatchToUb,
    Rounds,
    RoundsAhead,
    RoundsToUb,
    Fake,
};

struct Call {
    TCubeTiling tiling;
    Way way;
    int32_t m, n, k;
    int32_t startOfA, startOfB, startOfC, startOfColumns;  // in elements
    int32_t bytesOfA, bytesOfB, sizeOfC;
    int32_t transposesA, transposesB, scales, scale, atomic, isSequential, hf32, pitchOfC;
    int32_t batchA, batchB, rounds, callsBack;
};

constexpr uint64_t ScaleOf(const Call& call) { return static_cast<uint32_t>(call.scale) | uint64_t{1} << 46; }

struct Arguments {
    GM_ADDR a;
    GM_ADDR b;
    GM_ADDR bias;
    GM_ADDR extra;  // scales, or a sparse index
    GM_ADDR c;
    GM_ADDR workspace;
    GM_ADDR calls;  // one for each core
};

template <typename T>
__aicore__ GlobalTensor<T> GlobalAt(GM_ADDR address, int32_t offset = 0)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor[offset];
}

template <HardEvent event>
__aicore__ void Pass()
{
    SetFlag<event>(0);
    WaitFlag<event>(0);
}

// The matrix where its type says that it lies.
template <typename Type>
__aicore__ auto Placed(TPipe& pipe, GM_ADDR address, int32_t start, int32_t bytes)
{
    using T = typename Type::T;
    if constexpr (Type::pos == TPosition::GM) {
        return GlobalAt<T>(address, start);
    } else {
        TBuf<Type::pos> buffer;
        pipe.InitBuffer(buffer, bytes);
        const LocalTensor<uint8_t> local = buffer.template Get<uint8_t>();
        const GlobalTensor<uint8_t> global = GlobalAt<T>(address, start).template ReinterpretCast<uint8_t>();
        if constexpr (Type::srcPos == TPosition::VECOUT) {
            TBuf<TPosition::VECOUT> inUb;
            pipe.InitBuffer(inUb, bytes);
            DataCopy(inUb.Get<uint8_t>(), global, bytes);
            PipeBarrier<PIPE_ALL>();
            DataCopy(local, inUb.Get<uint8_t>(), bytes);
        } else {
            DataCopy(local, global, bytes);
        }
        PipeBarrier<PIPE_ALL>();
        return local.template ReinterpretCast<T>();
    }
}

template <typename Mm>
__aicore__ void SetInputs(TPipe& pipe, Mm& mm, const Arguments& given, const Call& call)
{
    using A = typename Mm::AType;
    using B = typename Mm::BType;
    if (call.pitchOfC != 0) {
        mm.SetOrgShape(call.tiling.M, call.tiling.N, call.tiling.Ka, call.tiling.Kb, call.pitchOfC);
    }
    mm.SetTail(call.m, call.n, call.k);
    mm.SetHF32(call.hf32 != 0, call.hf32 - 1);
    if (call.callsBack) {
        mm.SetUserDefInfo(call.tiling.Ka);
        mm.SetSelfDefineData(call.tiling.N);
    }
    if constexpr (A::format == CubeFormat::SCALAR) {
        mm.SetTensorA(GlobalAt<typename A::T>(given.a).GetValue(0));
    } else {
        mm.SetTensorA(Placed<A>(pipe, given.a, call.startOfA, call.bytesOfA), call.transposesA);
    }
    if constexpr (B::format == CubeFormat::SCALAR) {
        mm.SetTensorB(GlobalAt<typename B::T>(given.b).GetValue(0));
    } else {
        mm.SetTensorB(Placed<B>(pipe, given.b, call.startOfB, call.bytesOfB), call.transposesB);
    }
    if (call.tiling.isBias) {
        const int32_t bytes = call.n * sizeof(typename Mm::BiasType::T);
        mm.SetBias(Placed<typename Mm::BiasType>(pipe, given.bias, call.startOfColumns, bytes));
    }
    if (call.scales == 1) {
        mm.SetQuantScalar(ScaleOf(call));
    } else if (call.scales == 2) {
        mm.SetQuantVector(GlobalAt<uint64_t>(given.extra, call.startOfColumns));
    } else if (call.scales == 3) {
        mm.SetSparseIndex(GlobalAt<uint8_t>(given.extra, call.startOfColumns * 8));
    }
}

// The ways of both a cube kernel and a mixed one.
template <typename Mm>
__aicore__ void ComputeIntoGlobal(Mm& mm, const Arguments& given, const Call& call)
{
    using T = typename Mm::AType::T;
    GlobalTensor<typename Mm::CType::T> c = GlobalAt<typename Mm::CType::T>(given.c, call.startOfC);
    if (call.way == Way::All || call.way == Way::Fake) {
        mm.IterateAll(c, call.atomic, call.isSequential, false, call.way == Way::Fake);
    } else if (call.way == Way::Blocks) {
        while (mm.Iterate()) {
            const MatrixOffset block = mm.GetOffsetC();
            call.scales == 1 ? mm.SetQuantScalar(ScaleOf(call)) : void();
            mm.GetTensorC(c, call.atomic, call.isSequential);
            c = c[call.isSequential ? block.height * block.width : 0];
        }
    } else if (call.way == Way::Sums) {
        for (int32_t done = 0; done < call.k; done += call.rounds) {
            mm.SetSingleShape(call.m, call.n, call.k - done < call.rounds ? call.k - done : call.rounds);
            mm.SetTensorA(GlobalAt<T>(given.a, call.startOfA + done));
            mm.SetTensorB(GlobalAt<T>(given.b, call.startOfB + done * call.tiling.N));
            mm.Iterate(done != 0);
        }
        mm.GetTensorC(c);
    }
}

template <typename Mm>
__aicore__ void OnCube(const Arguments& given)
{
    using C = typename Mm::CType::T;
    const Call call = reinterpret_cast<__gm__ Call*>(given.calls)[GetBlockIdx()];
    TPipe pipe;
    Mm mm;
    mm.SetSubBlockIdx(0);
    mm.Init(&call.tiling, &pipe);
    SetInputs(pipe, mm, given, call);
    const GlobalTensor<C> c = GlobalAt<C>(given.c, call.startOfC);
    if constexpr (Mm::CType::pos == TPosition::CO1) {
        TQue<TPosition::CO1, Impl::QUEUE_DEPTH> queue;
        pipe.InitBuffer(queue, 1, call.m * call.n * sizeof(C));
        LocalTensor<C> sums = queue.AllocTensor<typename GetMmDstType<typename Mm::AType::T>::Type>();
        for (int32_t column = 0; column < call.n; column += call.tiling.baseN) {
            mm.Iterate(false, sums[column * call.m]);
        }
        queue.EnQue(sums);
        queue.DeQue<C>();
        Fixpipe(c, sums, FixpipeParamsV220(call.n, call.m, call.m, call.tiling.N, false));
        queue.FreeTensor(sums);
    } else if constexpr (Mm::CType::pos == TPosition::TSCM) {
        TBuf<TPosition::TSCM> buffer;
        pipe.InitBuffer(buffer, call.sizeOfC * sizeof(C));
        mm.IterateAll(buffer.Get<C>());
        Pass<HardEvent::FIX_MTE3>();
        DataCopy(c, buffer.Get<C>(), call.sizeOfC);
    } else if (call.way == Way::Batch) {
        mm.SetBatchNum(call.batchA, call.batchB);
        mm.IterateBatch(c, false, call.atomic, call.isSequential);
    } else {
        ComputeIntoGlobal(mm, given, call);
    }
    mm.SetHF32(false);
    mm.End();
}

// What comes to the UB is copied out in the order in which it came.
template <typename Mm>
__aicore__ void ComputeIntoUb(TPipe& pipe, Mm& mm, const Arguments& given, const Call& call)
{
    using C = typename Mm::CType::T;
    TBuf<TPosition::VECIN> buffer;
    pipe.InitBuffer(buffer, call.sizeOfC * sizeof(C));
    const LocalTensor<C> local = buffer.Get<C>();
    GlobalTensor<C> c = GlobalAt<C>(given.c, call.startOfC);
    GlobalTensor<C> workspace = GlobalAt<C>(given.workspace, call.startOfC);
    const auto copyOut = [&](int32_t count) {
        Pass<HardEvent::MTE2_MTE3>();
        DataCopyPad(c, local, {1, static_cast<uint32_t>(count * sizeof(C)), 0, 0, 0});
        Pass<HardEvent::MTE3_MTE2>();
        c = c[count];
    };
    const auto copyBlockOut = [&] { copyOut(mm.GetOffsetC().height * mm.GetOffsetC().width); };
    const int32_t blocks = Ceil(call.m, call.tiling.baseM) * Ceil(call.n, call.tiling.baseN);
    mm.SetWorkspace(workspace);
    switch (call.way) {
        case Way::AllToUb: mm.IterateAll(local); return copyOut(call.sizeOfC);
        case Way::BatchToUb: mm.IterateBatch(local, call.batchA, call.batchB, true); return copyOut(call.sizeOfC);
        case Way::BlocksToUb:
        case Way::BlocksToBoth:
            while (mm.Iterate()) {
                call.way == Way::BlocksToUb ? mm.GetTensorC(local, 0, call.isSequential)
                                            : mm.GetTensorC(workspace, local, 0, call.isSequential);
                call.isSequential ? copyBlockOut() : void();
            }
            return copyOut(call.isSequential ? 0 : call.sizeOfC);
        case Way::Ahead:
            mm.template Iterate<false>();
            for (int32_t block = 0; block < blocks; ++block) {
                block % 2 == 0 ? mm.template GetTensorC<false>(local) : mm.AsyncGetTensorC(local);
                mm.WaitGetTensorC();
                copyBlockOut();
            }
            return;
        case Way::AheadInLoop:
            while (mm.template Iterate<false>()) {
                mm.GetTensorC(local);
                copyBlockOut();
            }
            return;
        case Way::AheadInWorkspace:
            mm.template Iterate<false>();
            for (int32_t block = 0; block < blocks; ++block) {
                const GlobalTensor<C> ready = mm.template GetTensorC<false>();
                DataCopyPad(local, ready, {1, static_cast<uint32_t>(ready.GetSize() * sizeof(C)), 0, 0, 0}, {});
                copyBlockOut();
            }
            return;
        default:
            mm.template IterateNBatch<false>(call.rounds, call.batchA, call.batchB, false);
            for (int32_t round = 0; round < call.rounds; ++round) {
                round % 2 == 0 ? mm.template GetBatchTensorC<false>(local, call.batchA, call.batchB)
                               : mm.template GetBatchC<false>(local, call.batchA, call.batchB);
                copyOut(call.sizeOfC / call.rounds);
            }
    }
}

template <typename Mm>
__aicore__ void Mixed(const Arguments& given)
{
    const Call call = reinterpret_cast<__gm__ Call*>(given.calls)[GetBlockIdx()];
    TPipe pipe;
    Mm mm;
    REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm, &call.tiling);
    ascendc_assert(mm.GetSubBlockIdx() == GetSubBlockIdx());
    SetInputs(pipe, mm, given, call);
    GlobalTensor<typename Mm::CType::T> c = GlobalAt<typename Mm::CType::T>(given.c, call.startOfC);
    if constexpr (Mm::CType::pos == TPosition::VECIN) {
        ComputeIntoUb(pipe, mm, given, call);
    } else if (call.way == Way::AllLater) {
        mm.template IterateAll<false>(c, call.atomic, call.isSequential, true);
        mm.WaitIterateAll();
    } else if (call.way == Way::Batch) {
        mm.IterateBatch(c, call.batchA, call.batchB, call.isSequential);
    } else if (call.way == Way::BatchLater) {
        mm.template IterateBatch<false, true>(c, call.batchA, call.batchB, false);
        mm.WaitIterateBatch();
    } else if (call.way == Way::Rounds) {
        mm.SetWorkspace(c);
        mm.IterateNBatch(call.rounds, call.batchA, call.batchB, false);
    } else {
        ComputeIntoGlobal(mm, given, call);
    }
    mm.End();
}

constexpr MatmulConfig kNorm = GetNormalConfig(false, false, false, BatchMode::BATCH_LESS_THAN_L1);
constexpr MatmulConfig kMdl = GetMDLConfig();

template <typename... Options>
constexpr MatmulConfig With(MatmulConfig config, Options... options)
{
    ((config.*options = !(config.*options)), ...);
    return config;
}

constexpr MatmulConfig Outer()
{
    MatmulConfig config = CFG_NORM;
    config.scheduleType = ScheduleType::OUTER_PRODUCT;
    config.iterateOrder = IterateOrder::ORDER_M;
    return config;
}

constexpr MatmulConfig kNormByFlags = With(CFG_NORM, &MatmulConfig::enUnitFlag, &MatmulConfig::intrinsicsCheck);
constexpr MatmulConfig kMdlReordered = With(CFG_MDL, &MatmulConfig::enUnitFlag, &MatmulConfig::enableKdimReorderLoad);
constexpr MatmulConfig kSplit = With(CFG_NORM, &MatmulConfig::isEnableChannelSplit);
constexpr MatmulConfig kPartial = With(CFG_MDL, &MatmulConfig::isPartialOutput);
constexpr MatmulConfig kRounds =
    GetMMConfig<MatmulConfigMode::CONFIG_NORM>(MatmulBatchParams{true, BatchMode::BATCH_LESS_THAN_L1});
constexpr MatmulConfig kOneBias = With(CFG_NORM, &MatmulConfig::isBiasBatch);
constexpr MatmulConfig kDual = With(CFG_NORM, &MatmulConfig::enableMixDualMaster);
constexpr MatmulConfig kOuter = Outer();
constexpr MatmulConfig kSpecialMdl = GetSpecialMDLConfig();
constexpr MatmulConfig kShare = GetIBShareNormConfig();
constexpr MatmulConfig kBasic = GetBasicConfig(32, 32, 32);

using Plain = MatmulType<TPosition::GM, CubeFormat::ND, half>;
constexpr MatmulConfig kShapes = GetMMConfig<MatmulConfigMode::CONFIG_MDL>(MatmulShapeParams{64, 64, 64, 16, 48, 32});
constexpr MatmulApiStaticTiling kConstants = GetMatmulApiTiling<Plain, Plain, Plain, Plain>(kShapes);

// Callbacks for blocks of 32 x 32 x 32 that do what Matmul would, except that C comes out with a ReLU.
inline __aicore__ void CopyBlock(const LocalTensor<int8_t>& to, const __gm__ void* from, int row, int column, int rows,
                                 int columns, uint64_t pitch)
{
    const auto source = GlobalAt<half>(static_cast<GM_ADDR>(const_cast<void*>(from)), 32 * (row * pitch + column));
    DataCopy(to.ReinterpretCast<half>(), source, Nd2NzParams(1, rows, columns, 0, pitch, AlignUp(rows, 16), 1, 0));
}

inline __aicore__ void CopyA(const LocalTensor<int8_t>& to, const __gm__ void* from, int row, int column, int m, int k,
                             const uint64_t wholeK, const uint64_t)
{
    CopyBlock(to, from, row, column, m, k, wholeK);
}

inline __aicore__ void CopyB(const LocalTensor<int8_t>& to, const __gm__ void* from, int row, int column, int k, int n,
                             const uint64_t, const uint64_t wholeN)
{
    CopyBlock(to, from, row, column, k, n, wholeN);
}

inline __aicore__ void CopyC(const __gm__ void* to, const LocalTensor<int8_t>& sums, const void* told, const uint64_t,
                             const uint64_t)
{
    const auto& out = *static_cast<const DataCopyOutParams*>(told);
    FixpipeParamsV220 params(out.oriNSize, out.burstLen / 2, (out.burstLen + out.srcStride) / 2, out.dstStride,
                             out.curM != 1 || out.curN != 0);
    params.unitFlag = out.enUnitFlag ? 3 : 0;
    Fixpipe(GlobalAt<float>(static_cast<GM_ADDR>(const_cast<void*>(to))), sums.ReinterpretCast<float>(), params);
}
