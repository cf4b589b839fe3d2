// A formula that reaches its instructions through a helper, inside a shared schedule.
#include "elementwise/loop.h"
#include "lanes/arithmetic.h"

using Buffers = Elementwise::Buffers<1, 0>;

struct Formula {
    __aicore__ inline static void Compute(const Elementwise::Tile<float, Buffers>& tile)
    {
        Lanes::Mul(tile.y, tile.x[0], tile.x[0], tile.count, tile.y);  // once
        for (int pass = 0; pass < 3; ++pass) {
            Lanes::Mul(tile.y, tile.y, tile.y, tile.count, tile.y);  // three times
        }
    }
};

extern "C" __global__ __aicore__ void power(GM_ADDR x, GM_ADDR y, uint64_t tiles)
{
    Elementwise::TilingData tiling = {};
    tiling.tileElements = tiling.bufferElements = 4096;
    tiling.smallCoreElements = tiles * tiling.tileElements;
    tiling.totalElements = tiling.smallCoreElements * AscendC::GetBlockNum();
    Elementwise::Loop<float, Buffers, Formula> loop;
    loop.Init({x}, y, tiling);
    loop.Process();
}
