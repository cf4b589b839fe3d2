// Where an item's tiles and results lie in global memory, and copying them.
#pragma once

#include "reduction/moves.h"

namespace Reduction {

// The lines, columns and steps that one item covers.
struct Item {
    __aicore__ inline Item(const Pass& pass, uint64_t lineGroup, uint64_t partNumber, uint64_t columnGroup)
        : line(lineGroup * pass.lines),
          column(columnGroup * pass.columns),
          part(partNumber),
          first(part * pass.partLength),
          end(Schedule::Min(first + pass.partLength, pass.length)),
          lines(Schedule::Min(pass.lines, pass.outer - line)),
          columns(Schedule::Min(pass.columns, pass.inner - column))
    {
    }

    uint64_t line, column, part, first, end;
    uint32_t lines, columns;
};

// Runs of elements, a stride apart in global memory and a pitch apart in the UB.
struct Bursts {
    uint64_t start;
    uint64_t stride;
    uint32_t pitch;
    uint32_t count;
    uint32_t length;
};

__aicore__ inline Bursts BurstsOfTile(const Pass& pass, const Item& item, uint64_t step)
{
    const uint64_t start = (item.line * pass.length + step) * pass.inner + item.column;
    const uint32_t steps = Schedule::Min(pass.steps, item.end - step);
    if (pass.layout == kPadded) {
        return {start, pass.inner, pass.pitch, item.lines * steps, item.columns};
    }
    const uint32_t joined = pass.steps == pass.length ? item.lines : 1;
    const uint32_t span = pass.steps * pass.pitch;
    return {start, pass.length * pass.inner, span, joined > 1 ? 1 : item.lines, joined * steps * item.columns};
}

__aicore__ inline Bursts BurstsOfResults(const Pass& pass, const Item& item)
{
    const uint64_t start = (item.part * pass.outer + item.line) * pass.inner + item.column;
    const bool padded = pass.layout == kPadded;
    return {start, pass.inner, pass.pitch, padded ? item.lines : 1, (padded ? 1 : item.lines) * item.columns};
}

template <bool kIn, typename T>
__aicore__ inline void Copy(const Tensor<T>& local, const AscendC::GlobalTensor<T>& global, const Bursts& bursts)
{
    constexpr uint32_t kMostBursts = 4095;
    const uint32_t bytes = bursts.length * sizeof(T);
    // A gap has 32 bits, so bursts that lie further apart are copied one by one.
    const uint64_t gap = bursts.count > 1 ? (bursts.stride - bursts.length) * sizeof(T) : 0;
    const uint32_t most = gap > UINT32_MAX ? 1 : kMostBursts;
    const uint32_t globalGap = gap > UINT32_MAX ? 0 : gap;
    const uint32_t localGap = bursts.count > 1 ? (bursts.pitch * sizeof(T) - bytes) / 32 : 0;
    for (uint32_t done = 0; done < bursts.count && bytes != 0; done += most) {
        const uint16_t count = Schedule::Min(most, bursts.count - done);
        const AscendC::GlobalTensor<T> far = global[bursts.start + done * bursts.stride];
        if constexpr (kIn) {
            const AscendC::DataCopyExtParams params{count, bytes, globalGap, localGap, 0};
            AscendC::DataCopyPad(local[done * bursts.pitch], far, params, AscendC::DataCopyPadExtParams<T>());
        } else {
            AscendC::DataCopyPad(far, local[done * bursts.pitch],
                                 AscendC::DataCopyExtParams{count, bytes, localGap, globalGap, 0});
        }
    }
}

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> GlobalAt(GM_ADDR address)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address));
    return tensor;
}

// What a pass leaves in the workspace: all values, and then any indices.
template <typename T>
struct Partials {
    __aicore__ inline void Locate(GM_ADDR workspace, const Pass& pass)
    {
        values = GlobalAt<T>(workspace + pass.target);
        indices = GlobalAt<int32_t>(workspace + pass.target + pass.parts * pass.outer * pass.inner * sizeof(T));
    }

    AscendC::GlobalTensor<T> values;
    AscendC::GlobalTensor<int32_t> indices;
};

}  // namespace Reduction
