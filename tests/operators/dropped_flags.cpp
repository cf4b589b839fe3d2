// The mixed kernel of common/inc/product, as it is, with a switch in front of every flag, wait and barrier.
#include "kernel_operator.h"

namespace {

enum Call { kSet, kWait, kCrossCoreSet, kCrossCoreWait, kBarrier, kCalls };

// By call, line and event, which is a HardEvent, a flag's id or a pipe.
struct Switches {
    bool isDropped[kCalls][256][64];
    bool wasMet[kCalls][256][64];
};

Switches* switches;

// The switches are the test's and not the kernel's, so the sanitizer must not see them.
__attribute__((no_sanitize_address)) bool Runs(Call call, int line, int event)
{
    switches->wasMet[call][line][event] = true;
    return !switches->isDropped[call][line][event];
}

}  // namespace

namespace AscendC {

template <HardEvent kEvent>
void SwitchedSetFlag(int32_t id, int line = __builtin_LINE())
{
    Runs(kSet, line, static_cast<int>(kEvent)) ? SetFlag<kEvent>(id) : void();
}

template <HardEvent kEvent>
void SwitchedWaitFlag(int32_t id, int line = __builtin_LINE())
{
    Runs(kWait, line, static_cast<int>(kEvent)) ? WaitFlag<kEvent>(id) : void();
}

template <uint8_t kMode, pipe_t kPipe>
void SwitchedCrossCoreSetFlag(uint16_t id, int line = __builtin_LINE())
{
    Runs(kCrossCoreSet, line, id) ? CrossCoreSetFlag<kMode, kPipe>(id) : void();
}

inline void SwitchedCrossCoreWaitFlag(uint16_t id, int line = __builtin_LINE())
{
    Runs(kCrossCoreWait, line, id) ? CrossCoreWaitFlag(id) : void();
}

template <pipe_t kPipe>
void SwitchedPipeBarrier(int line = __builtin_LINE())
{
    Runs(kBarrier, line, kPipe) ? PipeBarrier<kPipe>() : void();
}

}  // namespace AscendC

#define SetFlag SwitchedSetFlag
#define WaitFlag SwitchedWaitFlag
#define CrossCoreSetFlag SwitchedCrossCoreSetFlag
#define CrossCoreWaitFlag SwitchedCrossCoreWaitFlag
#define PipeBarrier SwitchedPipeBarrier
#include "product/mixed_loop.h"

using Buffers = Product::Buffers</* bias */ true>;

struct Doubling {
    static void Compute(const Elementwise::Tile<float, Buffers>& tile)
    {
        AscendC::Add(tile.y, tile.x[0], tile.x[0], tile.count);
    }
};

extern "C"
    __global__ __mix__(1, 2) void doubled_product(GM_ADDR a, GM_ADDR b, GM_ADDR bias, GM_ADDR y, GM_ADDR workspace,
                                                  uint64_t m, uint64_t n, uint64_t k, Switches* table)
{
    switches = table;
    AscendC::SetSysWorkspaceForce(workspace);
    Product::MixedLoop<half, Buffers, Doubling> loop;
    loop.Init({a, b, bias}, y, workspace,
              {m, n, k, /* tile */ 16, 32, /* panels */ 256, 256, 0, 0, /* hasBias */ 1, /* buffers */ 256});
    loop.Process();
}
