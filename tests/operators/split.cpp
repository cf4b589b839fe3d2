// Shows the shared tiler to Python.
#include "elementwise/tiler.h"

extern "C" void split(uint64_t elements, uint32_t bytes, bool widened, bool binary, uint32_t cores, uint64_t ubBytes,
                      uint64_t* answer)
{
    using namespace Elementwise;
    const Plan plan = binary ? Split<Buffers<2, 3>>(elements, {bytes, widened}, {cores, ubBytes, 0})
                             : Split<Buffers<1, 0>>(elements, {bytes, widened}, {cores, ubBytes, 0});
    answer[0] = plan.cores;
    answer[1] = plan.data.smallCoreElements;
    answer[2] = plan.data.bigCores;
    answer[3] = plan.data.tileElements;
}
