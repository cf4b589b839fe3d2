// A vector core's part of a matrix product: some rows of sums into the UB, through a formula, and out.
#pragma once

#include "elementwise/scratch.h"
#include "product/walk.h"

namespace Product {

template <typename T, typename Buffers>
class Epilogue {
public:
    // `x` has all of the operator's inputs.
    __aicore__ inline void Init(AscendC::TPipe& pipe, GM_ADDR const* x, GM_ADDR y, const TilingData& tiling)
    {
        n_ = tiling.n;
        bufferElements_ = tiling.bufferElements;
        pipe.InitBuffer(sumQueue_, kSlots, bufferElements_ * sizeof(float));
        for (uint32_t i = 0; i != Buffers::kMatrices; ++i) {
            matrices_[i].SetGlobalBuffer(reinterpret_cast<__gm__ T*>(x[Buffers::kFirstMatrix + i]), tiling.m * n_);
            pipe.InitBuffer(matrixQueues_[i], kSlots, bufferElements_ * sizeof(T));
        }
        y_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(y), tiling.m * n_);
        pipe.InitBuffer(outQueue_, kSlots, bufferElements_ * sizeof(T));
        for (uint32_t i = 0; i != kFloatTiles; ++i) {
            pipe.InitBuffer(floatTiles_[i], bufferElements_ * sizeof(float));
        }
    }

    // `sums` has the rows of `part`, `pitch` elements apart.
    template <typename Formula>
    __aicore__ inline void Apply(const Formula& formula, const AscendC::GlobalTensor<float>& sums, uint32_t pitch,
                                 const Tile& part)
    {
        const uint32_t fitting = bufferElements_ / Padded(part.columns);
        for (uint32_t row = 0; row < part.rows; row += fitting) {
            const Tile piece{part.row + row, part.column, AtMost(part.rows - row, fitting), part.columns};
            const uint64_t start = piece.row * n_ + piece.column;
            CopyIn(sumQueue_, sums[row * pitch], pitch, piece);
            for (uint32_t i = 0; i != Buffers::kMatrices; ++i) {
                CopyIn(matrixQueues_[i], matrices_[i][start], n_, piece);
            }
            Compute(formula, piece.rows * Padded(piece.columns));
            CopyOut(y_[start], piece);
        }
    }

private:
    using InQueue = AscendC::TQue<AscendC::TPosition::VECIN, 1>;
    static constexpr bool kWidened = sizeof(T) < sizeof(float);
    static constexpr uint32_t kRepeatElements = 256 / sizeof(float);
    // The scratch tiles, then the widened matrices and the result.
    static constexpr uint32_t kFloatTiles = Buffers::kScratch + (kWidened ? Buffers::kMatrices + 1 : 0);
    static constexpr uint32_t kMatrixSlots = Buffers::kMatrices > 0 ? Buffers::kMatrices : 1;

    // In the UB a row is padded to 16 elements, whatever their width. This many whole blocks of it are padding.
    template <typename Element>
    __aicore__ inline static uint32_t SpareBlocks(uint32_t columns)
    {
        return (Padded(columns) - columns) * sizeof(Element) / 32;
    }

    template <typename Element>
    __aicore__ inline static void CopyIn(InQueue& queue, const AscendC::GlobalTensor<Element>& from, uint32_t pitch,
                                         const Tile& piece)
    {
        constexpr uint32_t kBytes = sizeof(Element);
        const AscendC::DataCopyExtParams rows{static_cast<uint16_t>(piece.rows), piece.columns * kBytes,
                                              (pitch - piece.columns) * kBytes, SpareBlocks<Element>(piece.columns), 0};
        AscendC::LocalTensor<Element> buffer = queue.AllocTensor<Element>();
        AscendC::DataCopyPad(buffer, from, rows, AscendC::DataCopyPadExtParams<Element>());
        queue.EnQue(buffer);
    }

    template <typename Formula>
    __aicore__ inline void Compute(const Formula& formula, uint32_t count)
    {
        Elementwise::Tile<float, Buffers> tile;
        tile.count = (count + kRepeatElements - 1) / kRepeatElements * kRepeatElements;
        for (uint32_t i = 0; i != Buffers::kScratch; ++i) {
            tile.scratch[i] = floatTiles_[i].template Get<float>();
        }
        tile.x[0] = sumQueue_.DeQue<float>();
        AscendC::LocalTensor<T> matrices[kMatrixSlots];
        for (uint32_t i = 0; i != Buffers::kMatrices; ++i) {
            matrices[i] = matrixQueues_[i].template DeQue<T>();
            if constexpr (kWidened) {
                tile.x[i + 1] = floatTiles_[Buffers::kScratch + i].template Get<float>();
                AscendC::Cast(tile.x[i + 1], matrices[i], AscendC::RoundMode::CAST_NONE, tile.count);
            } else {
                tile.x[i + 1] = matrices[i];
            }
        }
        AscendC::LocalTensor<T> y = outQueue_.AllocTensor<T>();
        if constexpr (kWidened) {
            tile.y = floatTiles_[kFloatTiles - 1].template Get<float>();
            formula.Compute(tile);
            AscendC::Cast(y, tile.y, AscendC::RoundMode::CAST_RINT, tile.count);
        } else {
            tile.y = y;
            formula.Compute(tile);
        }
        outQueue_.EnQue(y);
        sumQueue_.FreeTensor(tile.x[0]);
        for (uint32_t i = 0; i != Buffers::kMatrices; ++i) {
            matrixQueues_[i].FreeTensor(matrices[i]);
        }
    }

    __aicore__ inline void CopyOut(const AscendC::GlobalTensor<T>& to, const Tile& piece)
    {
        constexpr uint32_t kBytes = sizeof(T);
        const AscendC::DataCopyExtParams rows{static_cast<uint16_t>(piece.rows), piece.columns * kBytes,
                                              SpareBlocks<T>(piece.columns), (n_ - piece.columns) * kBytes, 0};
        AscendC::LocalTensor<T> y = outQueue_.DeQue<T>();
        AscendC::DataCopyPad(to, y, rows);
        outQueue_.FreeTensor(y);
    }

    InQueue sumQueue_;
    InQueue matrixQueues_[kMatrixSlots];
    AscendC::TQue<AscendC::TPosition::VECOUT, 1> outQueue_;
    AscendC::TBuf<AscendC::TPosition::VECCALC> floatTiles_[kFloatTiles > 0 ? kFloatTiles : 1];
    AscendC::GlobalTensor<T> matrices_[kMatrixSlots];
    AscendC::GlobalTensor<T> y_;
    uint32_t n_ = 0;
    uint32_t bufferElements_ = 0;
};

}  // namespace Product
