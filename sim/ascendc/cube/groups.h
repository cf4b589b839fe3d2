// Cube groups: vector cores send messages of their own design to the cube cores of a group.
#pragma once

#include "basic_api/cube.h"
#include "basic_api/group_barrier.h"

namespace AscendC {

enum class CubeMsgState : uint8_t { FREE = 0, VALID, QUIT, FAKE };

struct CubeGroupMsgHead {
    volatile CubeMsgState msgState;
    volatile uint8_t aivID;
};

class KfcWorkspace {
public:
    KfcWorkspace(GM_ADDR workspace) : next_(workspace) {}
    void UpdateKfcWorkspace(uint32_t offset) { next_ += offset; }
    GM_ADDR GetKfcWorkspace() { return next_; }

private:
    GM_ADDR next_;
};

}  // namespace AscendC

#if OPSIM_HAS_CUBE

namespace opsim::cube {

// Each cube core has a table in the workspace, with a column for each of its queues and a row for each of their places.
struct Group {
    static constexpr uint32_t kDepth = 4;

    uint8_t* workspace = nullptr;
    uint32_t messageBytes = 0;
    uint32_t firstCube = 0;
    uint32_t cubes = 0;
    uint32_t queues = 0;

    // This core's place: the next that a vector core allocates, or the one that a cube core serves.
    uint32_t cube = 0;
    uint32_t row = 0;
    uint32_t column = 0;
    // On a vector core.
    bool isAssigned = false;
    bool isPending[kDepth] = {};
    uint32_t idleQueries = 0;
    // On a cube core.
    AscendC::CubeMsgState served = AscendC::CubeMsgState::FREE;
    uint32_t step = 0;  // how many columns on the next message is
    uint64_t quitColumns = 0;
};

// Returns the bytes that it takes from the workspace.
uint32_t OpenGroup(Group& group, uint32_t blockStart, uint32_t blockSize, CallSite at);
void AssignQueue(Group& group, uint32_t queue, CallSite at);
void* AllocateMessage(Group& group, CallSite at);
// Without a body, only the head is written.
uint16_t PostMessage(Group& group, void* place, const void* body, AscendC::CubeMsgState state, pipe_t after,
                     CallSite at);
bool AwaitMessage(Group& group, uint16_t offset, bool waits, CallSite at);
// With FREE, it waits for nothing.
uint16_t FreeMessage(Group& group, void* place, AscendC::CubeMsgState awaited, CallSite at);
void SkipMessages(Group& group, uint32_t count, CallSite at);

bool ServesGroup(const Group& group);
// Null once every queue has quit.
void* NextMessage(Group& group, CallSite at);

}  // namespace opsim::cube

namespace AscendC {

template <typename CubeMsgType>
class CubeResGroupHandle {
    static_assert(sizeof(CubeMsgType) % 64 == 0, "the size of a cube group's message must be a multiple of 64 bytes");
    static_assert(std::is_same_v<decltype(CubeMsgType::head), CubeGroupMsgHead> &&
                      __builtin_offsetof(CubeMsgType, head) == 0,
                  "a cube group's message must begin with a CubeGroupMsgHead named head");

public:
    CubeResGroupHandle() = default;
    OPSIM_API CubeResGroupHandle(GM_ADDR workspace, uint8_t blockStart, uint8_t blockSize, uint8_t msgQueueSize,
                                 uint8_t /*evtIDIn*/)
    {
        Open(workspace, blockStart, blockSize, msgQueueSize, OPSIM_CALLER);
    }

    OPSIM_API void AssignQueue(uint8_t queueIdIn) { opsim::cube::AssignQueue(group_, queueIdIn, OPSIM_CALLER); }

    template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
    OPSIM_API CubeMsgType* AllocMessage()
    {
        return static_cast<CubeMsgType*>(opsim::cube::AllocateMessage(group_, OPSIM_CALLER));
    }

    template <PipeMode pipeMode = PipeMode::SCALAR_MODE>
    OPSIM_API uint16_t PostMessage(CubeMsgType* msg, CubeMsgType& msgInput)
    {
        return opsim::cube::PostMessage(group_, msg, &msgInput, msgInput.head.msgState,
                                        pipeMode == PipeMode::MTE3_MODE ? PIPE_MTE3 : PIPE_S, OPSIM_CALLER);
    }

    OPSIM_API uint16_t PostFakeMsg(CubeMsgType* msg)
    {
        return opsim::cube::PostMessage(group_, msg, nullptr, CubeMsgState::FAKE, PIPE_S, OPSIM_CALLER);
    }

    OPSIM_API void SetQuit(CubeMsgType* msg)
    {
        opsim::cube::PostMessage(group_, msg, nullptr, CubeMsgState::QUIT, PIPE_S, OPSIM_CALLER);
    }

    template <bool sync = true>
    OPSIM_API bool Wait(uint16_t offset)
    {
        return opsim::cube::AwaitMessage(group_, offset, sync, OPSIM_CALLER);
    }

    OPSIM_API uint16_t FreeMessage(CubeMsgType* msg, CubeMsgState waitState = CubeMsgState::FREE)
    {
        return opsim::cube::FreeMessage(group_, msg, waitState, OPSIM_CALLER);
    }

    OPSIM_API void SetSkipMsg(uint8_t skipCnt) { opsim::cube::SkipMessages(group_, skipCnt, OPSIM_CALLER); }

private:
    template <int, class, template <class, class> class, typename Message>
    friend CubeResGroupHandle<Message> CreateCubeResGroup(KfcWorkspace&, uint8_t, uint8_t, uint8_t, GM_ADDR);

    uint32_t Open(GM_ADDR workspace, uint8_t blockStart, uint8_t blockSize, uint8_t queues, opsim::CallSite at)
    {
        group_.workspace = workspace;
        group_.messageBytes = sizeof(CubeMsgType);
        group_.queues = queues;
        return opsim::cube::OpenGroup(group_, blockStart, blockSize, at);
    }

    opsim::cube::Group group_;
};

// The group's cube cores return only when all their queues have quit.
template <int groupID, class MatmulApiType, template <class, class> class CallBack, typename CubeMsgType>
OPSIM_API CubeResGroupHandle<CubeMsgType> CreateCubeResGroup(KfcWorkspace& desc, uint8_t blockStart, uint8_t blockSize,
                                                             uint8_t msgQueueSize, [[maybe_unused]] GM_ADDR tiling)
{
    CubeResGroupHandle<CubeMsgType> handle;
    desc.UpdateKfcWorkspace(handle.Open(desc.GetKfcWorkspace(), blockStart, blockSize, msgQueueSize, OPSIM_CALLER));
    if constexpr (OPSIM_ON_CUBE) {
        if (opsim::cube::ServesGroup(handle.group_)) {
            MatmulApiType matmul;
            CallBack<MatmulApiType, CubeMsgType> callBack;
            callBack.Init(callBack, matmul, tiling);
            while (void* message = opsim::cube::NextMessage(handle.group_, OPSIM_CALLER)) {
                callBack.Call(matmul, static_cast<CubeMsgType*>(message), handle);
            }
        }
    }
    return handle;
}

}  // namespace AscendC

#else

namespace AscendC {

OPSIM_LACKING_CLASS(CubeResGroupHandle, OPSIM_NO_CUBE)

template <int groupID, class MatmulApiType, template <class, class> class CallBack, typename CubeMsgType,
          typename... Arguments>
CubeResGroupHandle<CubeMsgType> CreateCubeResGroup(Arguments&&...);

}  // namespace AscendC

#endif
