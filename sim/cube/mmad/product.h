// The arithmetic of Mmad, on matrices that lie in fractals.
#pragma once

#include <cstdint>

#include "cube/fractal.h"

namespace opsim::cube {

// A fractal has 16 lines. In the L0A a line is a block of one row, in the L0B a block of one column, and in the L0C 16
// sums of one row.
constexpr uint32_t kLines = kFractalRows;
constexpr uint32_t kSumLineBytes = kLines * kSumBytes;
constexpr uint32_t kSumFractalBytes = kLines * kSumLineBytes;

struct ProductShape {
    uint32_t Depth() const { return C0Of(dtype); }  // the elements of a line of A or B
    uint32_t RowFractals() const { return DivideUp(m, kLines); }
    uint32_t ColumnFractals() const { return DivideUp(n, kLines); }
    uint32_t DepthFractals() const { return DivideUp(k, Depth()); }
    // A is then a plain array.
    bool IsGemv() const { return m == 1 && !isSparse; }
    uint32_t PitchOfA() const { return hasEvenPitch ? DivideUp(DepthFractals(), 2) * 2 : DepthFractals(); }
    // A sparse B holds two of every four elements.
    uint32_t KOfB() const { return isSparse ? DivideUp(k, 4) * 2 : k; }
    uint32_t BytesOfB() const { return DivideUp(KOfB(), Depth()) * ColumnFractals() * kFractalBytes; }
    uint32_t BytesOfC() const { return RowFractals() * ColumnFractals() * kSumFractalBytes; }

    // Where a line starts, in bytes. `step` counts lines along k.
    uint32_t LineOfA(uint32_t row, uint32_t step) const
    {
        return (IsGemv() ? step : (row / kLines * PitchOfA() + step) * kLines + row % kLines) * kBlockBytes;
    }
    uint32_t LineOfB(uint32_t column, uint32_t step) const
    {
        return (step * ColumnFractals() * kLines + column) * kBlockBytes;
    }
    uint32_t PlaceInC(uint32_t row, uint32_t column) const
    {
        return (column / kLines * RowFractals() * kLines + row) * kSumLineBytes + column % kLines * kSumBytes;
    }

    DType dtype;  // of A and B
    uint32_t m;
    uint32_t n;
    uint32_t k;
    bool hasEvenPitch;
    bool isSparse;
};

enum class Hf32 : uint8_t { Off, TiesToEven, TiesToZero };

struct Product {
    ProductShape shape;
    const uint8_t* a;
    const uint8_t* b;
    uint8_t* c;
    Hf32 hf32;
    const uint8_t* index;  // of a sparse B: two bits for each of its elements
};

// Adds A times B to C, in whole fractals. The products of a line are summed in the order of k, each by a fused
// multiply-add, and that sum is added to C. So no bit depends on the host, or on how a kernel cuts k into Mmads.
void Accumulate(const Product& product);

}  // namespace opsim::cube
