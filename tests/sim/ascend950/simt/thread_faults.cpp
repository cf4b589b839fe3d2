// Faults of SIMT code, each with its correct twin.
#include "../../sanitizer_cases/kernel.h"
#include "simt_api/cooperative_groups.h"

struct Pointers {
    explicit Pointers(Kernel& k)
        : x(k.x.GetPhyAddr(0)),
          y(k.y.GetPhyAddr(0)),
          work(k.work.GetPhyAddr(0)),
          a(reinterpret_cast<float*>(k.a.GetPhyAddr())),
          faulty(k.faulty)
    {
    }
    int32_t* Counter() const { return reinterpret_cast<int32_t*>(y); }
    void BarrierUnlessFaulty() const
    {
        if (!faulty) {
            asc_syncthreads();
        }
    }

    float *x, *y, *work, *a;
    bool faulty;
};

template <typename Body>
__simt_vf__ void RunBody(Body body, Pointers pointers)
{
    body(pointers, threadIdx.x);
}

template <typename Body>
void Start(Kernel& k, dim3 threads, Body body)
{
    asc_vf_call<RunBody<Body>>(threads, body, Pointers(k));
}

#define THREAD [](Pointers p, [[maybe_unused]] uint32_t t)

CASE(ReadPastInput)  // fatal=True
{
    Start(
        k, 32, THREAD {
            p.y[t] = p.x[t == 5 && p.faulty ? 256 : t];  // blamed: global-read-out-of-bounds
        });
}

CASE(NoGuardForTheTail)
{
    Start(
        k, 256, THREAD {
            if (p.faulty || t < 250) {
                p.y[t] = 1;  // blamed: global-write-in-padding
            }
        });
}

CASE(WriteBeforeOutput)  // fatal=True
{
    Start(
        k, 32, THREAD {
            p.y[static_cast<int>(t) - p.faulty] = 1;  // blamed: global-write-out-of-bounds
        });
}

CASE(WriteToInput)
{
    Start(
        k, 32, THREAD {
            (p.faulty ? p.x : p.y)[t] = 1;  // blamed: write-to-input
        });
}

CASE(WriteIntoNextBuffer)
{
    Start(
        k, 256, THREAD {
            p.a[t + p.faulty] = 1;  // blamed: ub-write-out-of-bounds
        });
}

CASE(AtomicPastBuffer)
{
    k.FillA();
    Start(
        k, 2, THREAD {
            asc_atomic_add(p.a + 254 + p.faulty + t, 1);  // blamed: ub-write-out-of-bounds
        });
}

CASE(MisalignedPair)
{
    Start(
        k, 1, THREAD {
            *reinterpret_cast<uint64_t*>(p.y + 2 - p.faulty) = 0;  // blamed: misaligned-address
        });
}

CASE(NeverWrittenStored)
{
    Duplicate(k.a, 1.0f, k.faulty ? 56 : 64);
    Start(
        k, 64, THREAD {
            const float value = p.a[t];  // other
            p.y[t] = value;              // blamed: uninitialized-store
        });
}

CASE(NeverWrittenPassedOn)
{
    Start(
        k, 64, THREAD {
            if (t < 63 || !p.faulty) {
                p.a[t] = 1;
            }
            asc_syncthreads();
            const float value = p.a[t];  // other
            p.a[64 + t] = asc_reduce_add(value);
            asc_syncthreads();
            if (t == 0) {
                p.y[0] = p.a[64 + 32];  // blamed: uninitialized-store
            }
        });
}

CASE(PaddingCopiedButNotStored)
{
    Duplicate(k.a, 1.0f, 56);
    Start(
        k, 8, THREAD {
            for (uint32_t index = t; index < 64; index += 8) {
                const float value = p.a[(index + 56) % 64];  // other
                p.a[128 + index] = value;
            }
        });
    k.Sync<HardEvent::V_MTE3>();
    DataCopy(k.y, k.a[k.faulty ? 128 : 136], 56);  // blamed: uninitialized-store
}

CASE(SumNeverCleared)
{
    Start(
        k, 32, THREAD {
            if (!p.faulty) {
                p.work[t] = 0;
            }
            p.work[t] += 1;  // other
            asc_syncthreads();
            p.y[t] = p.work[t];  // blamed: uninitialized-store
        });
}

CASE(CounterNeverCleared)
{
    if (!k.faulty) {
        k.FillA();
    }
    Start(
        k, 32, THREAD {
            const float ticket = asc_atomic_add(p.a, 1);  // other
            p.y[t] = ticket;                              // blamed: uninitialized-store
        });
}

CASE(ReadsNeighbourTooEarly)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            p.a[t] = p.x[t];  // other
            p.BarrierUnlessFaulty();
            p.y[t] = p.a[t % 32];  // blamed: thread-race
        });
}

CASE(OverwritesWhatIsStillRead)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            const float value = p.a[t + 32];  // other
            p.BarrierUnlessFaulty();
            p.a[t] = value + 1;  // blamed: thread-race
        });
}

CASE(AddsWithoutAtomic)
{
    Start(
        k, 64, THREAD {
            if (p.faulty) {
                p.y[0] += 1;  // blamed: thread-race, other
            } else {
                asc_atomic_add(p.y, 1);
            }
        });
}

CASE(TwoWarpsAddToOneWord)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            p.a[p.faulty ? 0 : t / 32] += 1;  // blamed: thread-race, other
        });
}

CASE(SomeLanesAddToOneWord)
{
    k.FillA();
    Start(
        k, 32, THREAD {
            p.a[p.faulty && t == 31] += 1;  // blamed: thread-race, other
        });
}

CASE(LastLaneAddsAnotherValue)
{
    k.FillA();
    Start(
        k, 32, THREAD {
            p.a[0] += 1 + (p.faulty && t == 31);  // blamed: thread-race, other
        });
}

CASE(MiddleLaneAddsAnotherValue)
{
    k.FillA();
    Start(
        k, 32, THREAD {
            p.a[0] += 1 + (p.faulty && t == 9);  // blamed: thread-race, other
        });
}

CASE(LanesTakeTurnsAtOneWord)
{
    k.FillA();
    Start(
        k, 32, THREAD {
            for (volatile uint32_t turn = 0; turn < 32; ++turn) {
                if (turn == t) {
                    p.a[0] += 1;  // blamed: thread-race, other
                }
                if (!p.faulty) {
                    asc_syncthreads();
                }
            }
        });
}

CASE(StoresDisagree)
{
    Start(
        k, dim3(4, 2), THREAD {
            p.y[t] = p.faulty ? threadIdx.y + 1 : 1;  // blamed: thread-race, other
        });
}

CASE(BytesOfOneWordOverlap)
{
    Start(
        k, 2, THREAD {
            if (t == 0) {
                *reinterpret_cast<uint16_t*>(p.y) = 1;  // other
            } else {
                reinterpret_cast<uint8_t*>(p.y)[2 - p.faulty] = 7;  // blamed: thread-race
            }
        });
}

CASE(ReadsSumTooEarly)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            if (t == 0) {
                asc_atomic_add(p.a, 1);  // other
            }
            p.BarrierUnlessFaulty();
            p.y[t] = p.a[0];  // blamed: thread-race
        });
}

CASE(WarpFunctionOrdersOnlyItsWarp)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            p.a[t] = 2;  // other
            asc_ballot(1);
            p.y[t] = p.a[p.faulty ? t % 32 : t ^ 1];  // blamed: thread-race
        });
}

CASE(FlagWithoutFence)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            if (t == 32) {
                p.a[0] = 5;  // other
                if (!p.faulty) {
                    asc_threadfence_block();
                }
                asc_atomic_exch(p.a + 1, 2);
            } else if (t == 0) {
                while (*static_cast<volatile float*>(p.a + 1) != 2) {
                }
                p.y[0] = p.a[0];  // blamed: thread-race
            }
        });
}

CASE(AtomicOnAnotherFlag)
{
    k.FillA();
    Start(
        k, 64, THREAD {
            if (t == 0) {
                p.a[0] = 5;  // other
                asc_threadfence_block();
                asc_atomic_add(p.a + 1, 1);
            } else if (t == 32 && asc_atomic_add(p.a + 1 + p.faulty, 1) > 0) {
                p.y[0] = p.a[0];  // blamed: thread-race
            }
        });
}

CASE(CoresWriteTheSameElement)  // blocks=2
{
    Start(
        k, 32, THREAD {
            p.y[blockIdx.x * (32 - p.faulty) + t] = 1;  // blamed: core-write-race, other
        });
}

CASE(LastBlockSumsWithoutFence)  // blocks=2
{
    Start(
        k, 1, THREAD {
            p.y[1 + blockIdx.x] = 1;  // other
            if (!p.faulty) {
                asc_threadfence();
            }
            if (asc_atomic_add(p.Counter(), 1) == 1) {
                p.y[3] = p.y[1];  // blamed: core-read-race
            }
        });
}

CASE(StartsBeforeTheCopyHasEnded)
{
    DataCopy(k.a, k.x, 64);  // other
    k.SyncUnlessFaulty<HardEvent::MTE2_V>();
    Start(
        k, 64, THREAD {
            p.y[t] = p.a[t];  // blamed: pipe-race
        });
}

CASE(CopiesBeforeTheThreadsHaveEnded)
{
    Start(
        k, 64, THREAD {
            p.work[t] = 1;  // other
        });
    k.SyncUnlessFaulty<HardEvent::V_MTE2>();
    DataCopy(k.a, k.work, 64);  // blamed: pipe-race
}

CASE(UsesFreedTensor)
{
    LocalTensor<float> tensor = k.a = k.in.AllocTensor<float>();
    if (k.faulty) {
        k.in.FreeTensor(tensor);  // other
    }
    Start(
        k, 8, THREAD {
            p.a[t] = 1;  // blamed: use-after-free
        });
    if (!k.faulty) {
        k.in.FreeTensor(tensor);
    }
}

CASE(ReturnsBeforeTheBarrier)
{
    Start(
        k, 64, THREAD {
            if (t >= 40 && p.faulty) {
                return;
            }
            asc_syncthreads();  // blamed: divergent-barrier
        });
}

CASE(BarrierInEachBranch)
{
    Start(
        k, 64, THREAD {
            if (t < 32 || !p.faulty) {
                asc_syncthreads();  // blamed: divergent-barrier
            } else {
                Simt::ThreadBarrier();  // other
            }
        });
}

CASE(HalfOfATileSynchronises)
{
    Start(
        k, 32, THREAD {
            const auto tile = cooperative_groups::tiled_partition<8>(cooperative_groups::this_thread_block());
            if (t < (p.faulty ? 4 : 8)) {
                tile.sync();  // blamed: divergent-group
            }
        });
}

CASE(ShufflesInsideBranch)
{
    Start(
        k, 32, THREAD {
            if (t < 16 || !p.faulty) {
                p.y[t] = asc_shfl_down(1.0f, 16);  // blamed: inactive-lane
            }
        });
}

CASE(OddWidth)  // fatal=True
{
    Start(
        k, 32, THREAD {
            asc_shfl(1, 0, p.faulty ? 12 : 16);  // blamed: parameter-out-of-range
        });
}

CASE(WideAtomicInTheUb)
{
    k.FillA();
    Start(
        k, 1, THREAD {
            asc_atomic_add(reinterpret_cast<int64_t*>(p.faulty ? p.a : p.y), 1);  // blamed: atomic-type
        });
}

CASE(AssertsInOneThread)  // fatal=True
{
    Start(
        k, 32, THREAD {
            ascendc_assert(t != 9 || !p.faulty);  // blamed: assertion-failed
        });
}

template <uint32_t kBound>
__simt_vf__ LAUNCH_BOUND(kBound) void Bounded()
{
}
__simt_vf__ __maxnreg__(64) void WithFewRegisters() {}
__simt_vf__ void Unbounded() {}

CASE(BeyondTheLaunchBound)  // fatal=True
{
    asc_vf_call<Bounded<2048>>(dim3(32, 64));
    asc_vf_call<Bounded<96>>(dim3(96 + k.faulty));  // blamed: thread-count
}

CASE(BeyondTheRegisters)  // fatal=True
{
    asc_vf_call<WithFewRegisters>(dim3(512 + k.faulty));  // blamed: thread-count
}

CASE(BeyondTheDefaultBound)  // fatal=True
{
    Simt::VF_CALL<Unbounded>(Simt::Dim3{1024U + k.faulty});  // blamed: thread-count
}

CASE(NoThreads)  // fatal=True
{
    asc_vf_call<Unbounded>(dim3(8, !k.faulty));  // blamed: thread-count
}

CASE(BufferUsedWhereTheCacheLies)
{
    TBuf<TPosition::VECCALC> rest;
    k.pipe.InitBuffer(rest, 248 * 1024 - 2560);
    Duplicate(rest.Get<float>(), 0.0f, (216 * 1024 - 2560) / 4 + k.faulty);
    asc_vf_call<Unbounded>(dim3(1));  // blamed: no-room-for-data-cache
}

CASE(BarrierInScalarCode)  // fatal=True
{
    if (k.faulty) {
        asc_syncthreads();  // blamed: wrong-execution-space
    }
}

// On this chip, a wait for other cores may hold up a single pipe.

CASE(WaitHoldsAnotherPipe)  // blocks=2
{
    k.FillA();
    DataCopy(k.work[8 * k.core], k.a, 8);  // other
    CrossCoreSetFlag<0, PIPE_MTE3>(0);
    CrossCoreWaitFlag<0, PIPE_V>(0);
    k.SyncUnlessFaulty<HardEvent::V_MTE2>();
    DataCopy(k.b, k.work[8 * (1 - k.core)], 8);  // blamed: core-read-race
}

CASE(SyncAllFollowsAnotherPipe)  // blocks=2
{
    static constexpr SyncAllConfig kAfterLoads = {PIPE_MTE2, PIPE_MTE2}, kAfterStores = {PIPE_MTE3, PIPE_MTE2};
    k.FillA();
    DataCopy(k.work[8 * k.core], k.a, 8);  // other
    k.faulty ? SyncAll<true, kAfterLoads>() : SyncAll<true, kAfterStores>();
    DataCopy(k.b, k.work[8 * (1 - k.core)], 8);  // blamed: core-read-race
}
