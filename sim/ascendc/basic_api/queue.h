// Queues: TQue, TQueBind and TBuf.
#pragma once

#include "basic_api/pipe_sync.h"
#include "basic_api/tensor.h"

namespace opsim {

// What a TQue or TBuf knows of its buffers; their state is the core's.
struct Queue {
    AscendC::TPosition position;
    Space space;
    AscendC::HardEvent filled;  // from EnQue to DeQue
    AscendC::HardEvent freed;   // from FreeTensor to AllocTensor
    int32_t depth;              // 0 sets no limit
    bool isQueue;
    bool isOfWholeBlock;
    uint32_t generation = 0;  // which InitBuffer gave it its buffers; 0 for none
    uint16_t first = 0;
    uint16_t count = 0;
    uint16_t next = 0;  // where AllocTensor starts to look
};

struct LocalSpan {
    Address address;
    uint32_t bytes;
};

struct Arena;

// What a TBufHandle of a kernel's own pool points at.
struct PoolSlot {
    Arena* pool;
    uint32_t* generation;  // shared by the pool's queues, so that they may share its buffers
    uint16_t index;
};

void BindQueue(Queue& queue, const PoolSlot& first, uint32_t count, CallSite at);
void PlaceInPool(const Queue& queue, const PoolSlot& slot, uint32_t ordinal, uint32_t offset, uint32_t bytes,
                 CallSite at);

LocalSpan AllocBuffer(Queue& queue, CallSite at);
bool EnqueueBuffer(Queue& queue, const Address& tensor, AscendC::HardEvent event, CallSite at);
LocalSpan DequeueBuffer(Queue& queue, CallSite at);
void FreeBuffer(Queue& queue, const Address& tensor, CallSite at);
void AwaitFreedBuffers(const Queue& queue, CallSite at);
int32_t CountQueuedBuffers(const Queue& queue);
int32_t CountFreeBuffers(const Queue& queue);
LocalSpan WholeBuffer(const Queue& buffer, CallSite at);

template <typename T>
OPSIM_INLINE AscendC::LocalTensor<T> TensorOf(const LocalSpan& span,
                                              AscendC::TPosition position = AscendC::TPosition::VECCALC)
{
    return {span.address, span.bytes, position};
}

constexpr AscendC::HardEvent Reversed(AscendC::HardEvent event)
{
    return static_cast<AscendC::HardEvent>(EventBetween(TargetOf(event), SourceOf(event)));
}

}  // namespace opsim

namespace AscendC {

// Only scmBlockGroup changes a result. The rest are hints to the device compiler.
struct TQueConfig {
    bool nd2nz = false;
    bool nz2nd = false;
    bool scmBlockGroup = false;
    uint32_t bufferLen = 0;
    uint32_t bufferNumber = 0;
    uint32_t consumerSize = 0;
    TPosition consumer[8] = {};
    bool enableStaticEvtId = false;
    bool enableLoopQueue = false;
};

template <TPosition src, TPosition dst, int32_t depth, auto mask = 0>
class TQueBind {
    static constexpr TPosition kHome = opsim::HomeOf(src, dst);
    static constexpr HardEvent kFilled = opsim::FilledEvent(src, dst);
    // A TBuf has one position and no depth, and needs no event.
    static_assert(opsim::SpaceAt(kHome) != opsim::Space::None &&
                      (kFilled != HardEvent::MAX || (src == dst && depth == 0)),
                  OPSIM_NO_SUCH_POSITION
                  "a queue or buffer must lie in a memory of a simulated core, and a queue on a way that data takes");

    static constexpr bool IsOfWholeBlock()
    {
        if constexpr (std::is_pointer_v<decltype(mask)>) {
            return mask->scmBlockGroup;
        } else if constexpr (std::is_null_pointer_v<decltype(mask)>) {
            return false;
        } else {
            return (mask & 4) != 0;
        }
    }

public:
    template <typename T>
    OPSIM_API LocalTensor<T> AllocTensor()
    {
        static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument: AllocTensor(tensor)");
        return opsim::TensorOf<T>(opsim::AllocBuffer(queue, OPSIM_CALLER), queue.position);
    }
    template <typename T>
    OPSIM_API void AllocTensor(LocalTensor<T>& tensor)
    {
        static_assert(depth == 0, "AllocTensor(tensor) is for a queue of depth 0; any other returns the tensor");
        tensor = opsim::TensorOf<T>(opsim::AllocBuffer(queue, OPSIM_CALLER), queue.position);
    }

    template <typename T>
    OPSIM_API bool EnQue(const LocalTensor<T>& tensor)
    {
        return opsim::EnqueueBuffer(queue, tensor.address, queue.filled, OPSIM_CALLER);
    }
    template <TPosition srcUserPos, TPosition dstUserPos, typename T>
    OPSIM_API bool EnQue(const LocalTensor<T>& tensor)
    {
        return opsim::EnqueueBuffer(queue, tensor.address, opsim::NamedEvent(srcUserPos, dstUserPos), OPSIM_CALLER);
    }

    template <typename T>
    OPSIM_API LocalTensor<T> DeQue()
    {
        static_assert(depth != 0, "a queue of depth 0 takes the tensor as an argument: DeQue(tensor)");
        return opsim::TensorOf<T>(opsim::DequeueBuffer(queue, OPSIM_CALLER), queue.position);
    }
    template <typename T>
    OPSIM_API void DeQue(LocalTensor<T>& tensor)
    {
        static_assert(depth == 0, "DeQue(tensor) is for a queue of depth 0; any other returns the tensor");
        tensor = opsim::TensorOf<T>(opsim::DequeueBuffer(queue, OPSIM_CALLER), queue.position);
    }
    template <TPosition srcUserPos, TPosition dstUserPos, typename T>
    OPSIM_API LocalTensor<T> DeQue()
    {
        return opsim::TensorOf<T>(opsim::DequeueBuffer(queue, OPSIM_CALLER), queue.position);
    }

    template <typename T>
    OPSIM_API void FreeTensor(LocalTensor<T>& tensor)
    {
        opsim::FreeBuffer(queue, tensor.address, OPSIM_CALLER);
    }

    OPSIM_API void FreeAllEvent() { opsim::AwaitFreedBuffers(queue, OPSIM_CALLER); }
    int32_t GetTensorCountInQue() { return opsim::CountQueuedBuffers(queue); }
    bool HasTensorInQue() { return GetTensorCountInQue() > 0; }
    bool VacantInQue() { return GetTensorCountInQue() < depth; }
    bool HasIdleBuffer() { return opsim::CountFreeBuffers(queue) > 0; }

    // For a pool of the kernel's own, in place of InitBuffer.
    OPSIM_API void InitStartBufHandle(TBufHandle startBufhandle, uint8_t num, uint32_t /*len*/)
    {
        opsim::BindQueue(queue, *reinterpret_cast<opsim::PoolSlot*>(startBufhandle), num, OPSIM_CALLER);
    }
    template <typename T>
    OPSIM_API void InitBufHandle(T* /*bufPool*/, uint32_t index, TBufHandle bufhandle, uint32_t curPoolAddr,
                                 uint32_t len)
    {
        opsim::PlaceInPool(queue, *reinterpret_cast<opsim::PoolSlot*>(bufhandle), index, curPoolAddr, len,
                           OPSIM_CALLER);
    }

    opsim::Queue queue = {kHome, opsim::SpaceAt(kHome), kFilled, opsim::Reversed(kFilled), depth,
                          true,  IsOfWholeBlock()};
};

template <TPosition pos, int32_t depth, auto mask = 0>
class TQue : public TQueBind<opsim::SourceFor(pos), opsim::TargetFor(pos), depth, mask> {};

template <TPosition pos, int32_t depth = 1, auto mask = 0>
using TSCM = TQueBind<pos, TPosition::TSCM, depth, mask>;

template <TPosition pos = TPosition::LCM>
class TBuf : public TQueBind<pos, pos, 0> {
public:
    TBuf() { this->queue.isQueue = false; }

    template <typename T>
    OPSIM_API LocalTensor<T> Get()
    {
        return opsim::TensorOf<T>(opsim::WholeBuffer(this->queue, OPSIM_CALLER), pos);
    }
    template <typename T>
    OPSIM_API LocalTensor<T> Get(uint32_t len)
    {
        return {opsim::WholeBuffer(this->queue, OPSIM_CALLER).address, opsim::BytesOf<T>(len), pos};
    }
    template <typename T>
    OPSIM_API LocalTensor<T> GetWithOffset(uint32_t size, uint32_t bufOffset)
    {
        return {opsim::Advance(opsim::WholeBuffer(this->queue, OPSIM_CALLER).address, bufOffset),
                opsim::BytesOf<T>(size), pos};
    }

    // A TBuf accepts the calls of a queue, but they order nothing.
    template <typename T>
    OPSIM_API LocalTensor<T> AllocTensor()
    {
        return opsim::TensorOf<T>(opsim::WholeBuffer(this->queue, OPSIM_CALLER), pos);
    }
    template <typename T>
    OPSIM_API LocalTensor<T> DeQue()
    {
        return opsim::TensorOf<T>(opsim::WholeBuffer(this->queue, OPSIM_CALLER), pos);
    }
    template <typename T>
    void EnQue(const LocalTensor<T>&)
    {
    }
    template <typename T>
    void FreeTensor(LocalTensor<T>&)
    {
    }
};

}  // namespace AscendC
