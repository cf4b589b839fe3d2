// One factor's way from global memory through L1 into L0A or L0B. A side is its extent along M or N, a depth along K.
#pragma once

#include "product/walk.h"

namespace Product {

constexpr uint32_t kFractalBytes = 512;

template <typename T>
class Factor {
public:
    // With `rowsAlongK` it is stored as [side, depth], and otherwise as [depth, side].
    __aicore__ inline void Init(GM_ADDR data, uint64_t side, uint64_t depth, bool rowsAlongK)
    {
        data_.SetGlobalBuffer(reinterpret_cast<__gm__ T*>(data), side * depth);
        pitch_ = rowsAlongK ? depth : side;
        rowsAlongK_ = rowsAlongK;
    }

    __aicore__ inline void Fetch(const AscendC::LocalTensor<T>& panel, uint64_t sideAt, uint32_t side, uint64_t depthAt,
                                 uint32_t depth) const
    {
        const uint64_t start = rowsAlongK_ ? sideAt * pitch_ + depthAt : depthAt * pitch_ + sideAt;
        const uint32_t rows = rowsAlongK_ ? side : depth;
        AscendC::Nd2NzParams copy;
        copy.ndNum = 1;
        copy.dValue = rowsAlongK_ ? depth : side;
        copy.srcNdMatrixStride = 0;
        copy.dstNzC0Stride = Padded(rows);
        copy.dstNzNStride = 1;
        copy.dstNzMatrixStride = 0;
        if (pitch_ <= kLongestPitch) {
            copy.nValue = rows;
            copy.srcDValue = pitch_;
            AscendC::DataCopy(panel, data_[start], copy);
            return;
        }
        copy.nValue = 1;
        copy.srcDValue = copy.dValue;
        for (uint32_t row = 0; row < rows; ++row) {
            AscendC::DataCopy(panel[row * kBlockElements], data_[start + row * pitch_], copy);
        }
    }

    // The depths from `first` to `first + count` of a panel, padded to whole squares of 16.
    template <bool kIsLeft>
    __aicore__ inline void Load(const AscendC::LocalTensor<T>& step, const AscendC::LocalTensor<T>& panel,
                                uint32_t side, uint32_t depth, uint32_t first, uint32_t count) const
    {
        if (!kIsLeft && rowsAlongK_) {  // L0B wants the fractals just as they lie
            AscendC::LoadData2DParams load;
            load.repeatTimes = Padded(side) * Padded(count) * sizeof(T) / kFractalBytes;
            load.srcStride = 1;
            AscendC::LoadData(step, panel[first * Padded(side)], load);
            return;
        }
        // As an image of one line under a filter of one pixel. No other load transposes float32 in this layout.
        AscendC::LoadData3DParamsV2<T> load;
        load.l1H = 1;
        load.l1W = Padded(rowsAlongK_ ? side : depth);
        load.channelSize = Padded(rowsAlongK_ ? depth : side);
        load.mStartPt = rowsAlongK_ ? 0 : first;
        load.mExtension = Padded(rowsAlongK_ ? side : count);
        load.kStartPt = rowsAlongK_ ? first : 0;
        load.kExtension = Padded(rowsAlongK_ ? count : side);
        load.enTranspose = !rowsAlongK_;
        AscendC::LoadData(step, panel, load);
    }

private:
    static constexpr uint32_t kBlockElements = 32 / sizeof(T);
    static constexpr uint64_t kLongestPitch = 65535;  // that a copy can step over

    AscendC::GlobalTensor<T> data_;
    uint64_t pitch_ = 0;
    bool rowsAlongK_ = false;
};

}  // namespace Product
