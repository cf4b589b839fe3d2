// UB allocation: TPipe, TBufPool and the space that is left.
#pragma once

#include "basic_api/data_copy.h"
#include "basic_api/queue.h"
#include "basic_api/standard_library.h"

namespace opsim {

// A stretch of the UB that buffers are cut from, in order.
struct Arena {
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

// A null arena is that of the TPipe.
void CreateBuffers(Arena* arena, Queue& queue, uint32_t count, uint32_t bytes, SourceLine at);
void PlaceBuffers(Queue& queue, const Placement* placements, uint32_t count, SourceLine at);
void CreatePool(Arena* parent, Arena& pool, uint32_t bytes, Arena* shared, SourceLine at);
void ResetPool(Arena& pool, SourceLine at);

// The UB above the TPipe's buffers, which composite instructions use when they are given no scratch.
UbSpan SpareUb();

// What TPipe and TBufPool have in common.
template <typename Owner>
class BufferSource {
public:
    template <typename Que>
    bool InitBuffer(Que& que, uint8_t num, uint32_t len, SourceLine at = {})
    {
        CreateBuffers(OwnArena(), que.queue, num, len, at);
        return true;
    }
    template <AscendC::TPosition pos>
    bool InitBuffer(AscendC::TBuf<pos>& buf, uint32_t len, SourceLine at = {})
    {
        return InitBuffer(buf, 1, len, at);
    }

    template <typename Pool>
    bool InitBufPool(Pool& bufPool, uint32_t len, SourceLine at = {})
    {
        CreatePool(OwnArena(), bufPool.arena, len, nullptr, at);
        return true;
    }
    template <typename Pool, typename Shared, typename = decltype(Shared::arena)>
    bool InitBufPool(Pool& bufPool, uint32_t len, Shared& shareBuf, SourceLine at = {})
    {
        CreatePool(OwnArena(), bufPool.arena, len, &shareBuf.arena, at);
        return true;
    }

private:
    Arena* OwnArena() { return static_cast<Owner*>(this)->ArenaOrNull(); }
};

}  // namespace opsim

namespace AscendC {

template <TPosition pos, uint32_t bufIDSize = 4>
class TBufPool : public opsim::BufferSource<TBufPool<pos, bufIDSize>> {
    static_assert(opsim::IsInUb(pos), "the simulator has no cube unit: a TBufPool must be at VECIN, VECOUT or VECCALC");

public:
    TBufPool() { arena.slots = bufIDSize; }
    void Reset(opsim::SourceLine at = {}) { opsim::ResetPool(arena, at); }
    opsim::Arena* ArenaOrNull() { return &arena; }

    opsim::Arena arena;
};

class TPipe : public opsim::BufferSource<TPipe> {
public:
    TPipe(opsim::SourceLine at = {}) { Init(at); }
    ~TPipe() { Destroy(createdAt_); }

    void Init(opsim::SourceLine at = {});
    void Reset(opsim::SourceLine at = {});
    void Destroy(opsim::SourceLine at = {});
    void DestroyWithoutPipeAll(opsim::SourceLine at = {});

    using BufferSource::InitBuffer;
    // Each address is a tuple of an offset and a length.
    template <typename Que, typename U, typename V, typename... Addrs>
    bool InitBuffer(Que& que, const Std::tuple<U, V>& addr0, const Addrs&... addrs)
    {
        const opsim::Placement placements[] = {PlacementOf(addr0), PlacementOf(addrs)...};
        opsim::PlaceBuffers(que.queue, placements, 1 + sizeof...(addrs), createdAt_);
        return true;
    }

    TEventID FetchEventID(HardEvent event, opsim::SourceLine at = {});
    template <HardEvent event>
    TEventID FetchEventID(opsim::SourceLine at = {})
    {
        return FetchEventID(event, at);
    }
    template <HardEvent event>
    TEventID AllocEventID(opsim::SourceLine at = {})
    {
        const TEventID id = FetchEventID(event, at);
        MarkEventId(event, id, true);
        return id;
    }
    template <HardEvent event>
    void ReleaseEventID(TEventID id)
    {
        MarkEventId(event, id, false);
    }

    template <typename T>
    void InitSpmBuffer(const GlobalTensor<T>& workspace, const int32_t /*bufferSize*/)
    {
        spill_ = workspace.address;
    }
    // `extent` is a number of elements or a DataCopyParams, which may be given in braces.
    template <typename T, typename Extent = DataCopyParams>
    void WriteSpmBuffer(const LocalTensor<T>& writeBuffer, const Extent& extent, int32_t writeOffset = 0,
                        opsim::SourceLine at = {})
    {
        pipe_barrier(PIPE_ALL, at);
        DataCopy(SpillAt<T>(writeOffset), writeBuffer, extent, at);
        pipe_barrier(PIPE_ALL, at);
    }
    template <typename T, typename Extent = DataCopyParams>
    void ReadSpmBuffer(const LocalTensor<T>& readBuffer, const Extent& extent, int32_t readOffset = 0,
                       opsim::SourceLine at = {})
    {
        pipe_barrier(PIPE_ALL, at);
        DataCopy(readBuffer, SpillAt<T>(readOffset), extent, at);
        pipe_barrier(PIPE_ALL, at);
    }

    opsim::Arena* ArenaOrNull() { return nullptr; }

private:
    void MarkEventId(HardEvent event, TEventID id, bool isTaken);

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

    opsim::SourceLine createdAt_;
    opsim::Address spill_;
};

template <typename T, TPosition pos>
bool PopStackBuffer(LocalTensor<T>& popLocal)
{
    static_assert(opsim::IsInUb(pos), "the simulator has no cube unit: PopStackBuffer serves the UB only");
    popLocal = opsim::TensorOf<T>(opsim::SpareUb(), pos);
    return popLocal.GetSize() > 0;
}

}  // namespace AscendC

AscendC::TPipe* GetTPipePtr();

namespace AscendC {
using ::GetTPipePtr;
}
