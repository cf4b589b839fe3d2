// Allocation: TPipe, TBufPool and the space that is left.
#pragma once

#include "basic_api/data_copy.h"
#include "basic_api/queue.h"
#include "basic_api/standard_library.h"

namespace AscendC {
class TPipe;
}

namespace opsim {

// A stretch of a memory that buffers are cut from, in order.
struct Arena {
    Space space = Space::Ub;
    uint32_t begin = 0;
    uint32_t next = 0;
    uint32_t end = 0;
    uint16_t firstSlot = 0;  // a pool's buffers have these indices
    uint16_t slots = 0;
    uint16_t slotsUsed = 0;
    uint32_t generation = 0;  // of the TPipe that it was cut from
};

struct Placement {
    uint32_t offset;
    uint32_t bytes;
};

void OpenPipe(AscendC::TPipe& pipe, CallSite at);
void ClaimMemories(AscendC::TPipe& pipe, CallSite at);
void ResetPipe(CallSite at);
void ClosePipe(const AscendC::TPipe& pipe, CallSite at);
AscendC::TEventID FindFreeEventId(AscendC::HardEvent event, CallSite at);
void MarkEventId(AscendC::HardEvent event, AscendC::TEventID id, bool isTaken);

// A null arena is that of the TPipe.
void CreateBuffers(Arena* arena, Queue& queue, uint32_t count, uint32_t bytes, CallSite at);
void PlaceBuffers(Queue& queue, const Placement* placements, uint32_t count, CallSite at);
void CreatePool(Arena* parent, Arena& pool, uint32_t bytes, Arena* shared, CallSite at);
void ResetPool(Arena& pool, CallSite at);

// The UB above the TPipe's buffers, which composite instructions use when they are given no scratch.
LocalSpan SpareUb(CallSite at);
void RequireSpareUb(CallSite at);

// What TPipe and TBufPool have in common.
template <typename Owner>
class BufferSource {
public:
    template <typename Que>
    OPSIM_API bool InitBuffer(Que& que, uint8_t num, uint32_t len)
    {
        CreateBuffers(OwnArena(OPSIM_CALLER), que.queue, num, len, OPSIM_CALLER);
        return true;
    }
    template <AscendC::TPosition pos>
    OPSIM_API bool InitBuffer(AscendC::TBuf<pos>& buf, uint32_t len)
    {
        CreateBuffers(OwnArena(OPSIM_CALLER), buf.queue, 1, len, OPSIM_CALLER);
        return true;
    }

    template <typename Pool>
    OPSIM_API bool InitBufPool(Pool& bufPool, uint32_t len)
    {
        CreatePool(OwnArena(OPSIM_CALLER), bufPool.arena, len, nullptr, OPSIM_CALLER);
        return true;
    }
    template <typename Pool, typename Shared, typename = decltype(Shared::arena)>
    OPSIM_API bool InitBufPool(Pool& bufPool, uint32_t len, Shared& shareBuf)
    {
        CreatePool(OwnArena(OPSIM_CALLER), bufPool.arena, len, &shareBuf.arena, OPSIM_CALLER);
        return true;
    }

private:
    Arena* OwnArena(CallSite at) { return static_cast<Owner*>(this)->ArenaOrNull(at); }
};

}  // namespace opsim

namespace AscendC {

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public opsim::BufferSource<TBufPool<pos, bufIDSize>> {
    static_assert(opsim::CanHoldPool(pos), OPSIM_NO_SUCH_POSITION "a TBufPool must lie in the UB or in L1");

public:
    TBufPool()
    {
        arena.space = opsim::SpaceAt(pos);
        arena.slots = bufIDSize;
    }
    OPSIM_API void Reset() { opsim::ResetPool(arena, OPSIM_CALLER); }
    opsim::Arena* ArenaOrNull(opsim::CallSite) { return &arena; }

    opsim::Arena arena;
};

class TPipe : public opsim::BufferSource<TPipe> {
public:
    OPSIM_API TPipe() { opsim::OpenPipe(*this, createdAt_ = OPSIM_CALLER); }
    ~TPipe() { DestroyFor(createdAt_); }

    OPSIM_API void Init() { opsim::OpenPipe(*this, createdAt_ = OPSIM_CALLER); }
    OPSIM_API void Reset() { opsim::ResetPipe(OPSIM_CALLER); }
    OPSIM_API void Destroy() { DestroyFor(OPSIM_CALLER); }
    OPSIM_API void DestroyWithoutPipeAll() { opsim::ClosePipe(*this, OPSIM_CALLER); }

    using BufferSource::InitBuffer;
    // Each address is a tuple of an offset and a length.
    template <typename Que, typename U, typename V, typename... Addrs>
    OPSIM_API bool InitBuffer(Que& que, const Std::tuple<U, V>& addr0, const Addrs&... addrs)
    {
        const opsim::Placement placements[] = {PlacementOf(addr0), PlacementOf(addrs)...};
        opsim::ClaimMemories(*this, OPSIM_CALLER);
        opsim::PlaceBuffers(que.queue, placements, 1 + sizeof...(addrs), OPSIM_CALLER);
        return true;
    }

    OPSIM_API TEventID FetchEventID(HardEvent event) { return opsim::FindFreeEventId(event, OPSIM_CALLER); }
    template <HardEvent event>
    OPSIM_API TEventID FetchEventID()
    {
        return opsim::FindFreeEventId(event, OPSIM_CALLER);
    }
    template <HardEvent event>
    OPSIM_API TEventID AllocEventID()
    {
        const TEventID id = opsim::FindFreeEventId(event, OPSIM_CALLER);
        opsim::MarkEventId(event, id, true);
        return id;
    }
    template <HardEvent event>
    void ReleaseEventID(TEventID id)
    {
        opsim::MarkEventId(event, id, false);
    }

    template <TPosition pos, typename T>
    LocalTensor<T> GetAbsAddr(int32_t offset, int32_t size) const
    {
        return {pos, static_cast<uint32_t>(offset), static_cast<uint32_t>(size)};
    }
    template <TPosition pos>
    TBuffAddr GetAbsAddr(int32_t offset, int32_t len) const
    {
        return {static_cast<uint32_t>(len), static_cast<uint32_t>(offset), nullptr, static_cast<uint8_t>(pos)};
    }

    template <typename T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, const int32_t /*bufferSize*/)
    {
        spill_ = workspace.address;
    }
    // `extent` is a number of elements or a DataCopyParams, which may be given in braces.
    template <typename T, typename Extent = DataCopyParams>
    OPSIM_API void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const Extent& extent, int32_t writeOffset = 0)
    {
        OPSIM_ON_BEHALF_OF_CALLER;
        pipe_barrier(PIPE_ALL);
        DataCopy(SpillAt<T>(writeOffset), writeBuffer, extent);
        pipe_barrier(PIPE_ALL);
    }
    template <typename T, typename Extent = DataCopyParams>
    OPSIM_API void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const Extent& extent, int32_t readOffset = 0)
    {
        OPSIM_ON_BEHALF_OF_CALLER;
        pipe_barrier(PIPE_ALL);
        DataCopy(readBuffer, SpillAt<T>(readOffset), extent);
        pipe_barrier(PIPE_ALL);
    }

    opsim::Arena* ArenaOrNull(opsim::CallSite at)
    {
        opsim::ClaimMemories(*this, at);
        return nullptr;
    }

private:
    void DestroyFor(opsim::CallSite at)
    {
        opsim::ClosePipe(*this, at);
        opsim::DrainPipe(PIPE_ALL, at);
    }

    template <typename Tuple>
    static opsim::Placement PlacementOf(const Tuple& addr)
    {
        return {static_cast<uint32_t>(Std::get<0>(addr)), static_cast<uint32_t>(Std::get<1>(addr))};
    }

    template <typename T>
    GlobalTensor<T> SpillAt(int32_t byteOffset) const
    {
        GlobalTensor<T> tensor;
        tensor.address = opsim::Advance(spill_, byteOffset);
        return tensor;
    }

    opsim::CallSite createdAt_;
    opsim::Address spill_;
};

template <typename T, TPosition pos>
OPSIM_API bool PopStackBuffer(LocalTensor<T>& popLocal)
{
    static_assert(opsim::IsInUb(pos), "PopStackBuffer serves the UB only");
    popLocal = opsim::TensorOf<T>(opsim::SpareUb(OPSIM_CALLER), pos);
    return popLocal.GetSize() > 0;
}

}  // namespace AscendC

AscendC::TPipe* GetTPipePtr();

namespace AscendC {
using ::GetTPipePtr;
}
