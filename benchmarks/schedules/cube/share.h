// How the published products are dealt to cores: down the rows first, and in rounds over equal bands of rows.
#pragma once

#include "kernel_operator.h"

#define PRODUCT_PARAMETERS \
    GM_ADDR a, GM_ADDR b, GM_ADDR c, int64_t m, int64_t n, int64_t k, int64_t coreM, int64_t coreN, int64_t rounds
#define PRODUCT \
    Product { a, b, c, m, n, k, coreM, coreN, rounds }

template <typename T>
__aicore__ inline AscendC::GlobalTensor<T> At(GM_ADDR address, int64_t offset)
{
    AscendC::GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(address) + offset);
    return tensor;
}

// C = A * B^T.
struct Product {
    struct Share {
        int64_t top, left, columns;
    };

    __aicore__ Share ShareOf(int64_t round) const
    {
        const int64_t block = AscendC::GetBlockIdx() / AscendC::GetTaskRation();
        const int64_t down = m / rounds / coreM;
        const int64_t left = block / down * coreN;
        return {(round * down + block % down) * coreM, left, n - left < coreN ? n - left : coreN};
    }

    GM_ADDR a;
    GM_ADDR b;
    GM_ADDR c;
    int64_t m, n, k, coreM, coreN, rounds;
};
