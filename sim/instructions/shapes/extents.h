// What the instructions that are not lane-wise share in stating their footprints.
#pragma once

#include "core/core.h"
#include "core/sizes.h"
#include "instructions/lanes.h"

namespace opsim {

inline LaneSet LanesOfDst(const Instruction& in, const Core& core)
{
    return {in.lanes, core.registers, BitsOf(in.dst.dtype)};
}

// An intrinsic follows the mask register and leaves it alone, where the API of the same instruction sets it.
inline bool IsIntrinsic(const Instruction& in) { return in.lanes.form == Lanes::Form::Register; }

// The mask of the last piece, when `count` elements are worked on `piece` at a time.
constexpr MaskBits MaskOfLastPiece(uint64_t count, uint64_t piece) { return FirstBits((count - 1) % piece + 1); }

inline void TouchFirst(Footprint& footprint, const char* role, const Operand& operand, AccessKind kind, uint64_t bytes,
                       uint32_t alignment = kAlignedAsItsMemory)
{
    if (bytes > 0) {
        footprint.Begin(role, operand, kind, alignment);
        footprint.Touch(0, bytes);
    }
}

inline void TouchRows(Footprint& footprint, const char* role, const Operand& operand, AccessKind kind, uint64_t rows,
                      uint64_t pitch, uint64_t bytes, uint32_t alignment = kAlignedAsItsMemory)
{
    footprint.Begin(role, operand, kind, alignment);
    for (uint64_t row = 0; row < rows; ++row) {
        footprint.Touch(row * pitch, bytes);
    }
}

// Blocks are numbered through the repeats.
constexpr uint64_t OffsetOfBlock(const Operand& operand, uint64_t block)
{
    return (block / kBlocksPerRepeat * operand.repeatStride + block % kBlocksPerRepeat * operand.blockStride) *
           kBlockBytes;
}

inline void TouchBlocks(Footprint& footprint, const Operand& dst, uint64_t blocks)
{
    footprint.Begin("dst", dst, AccessKind::Write);
    for (uint64_t block = 0; block < blocks; ++block) {
        footprint.Touch(OffsetOfBlock(dst, block), kBlockBytes);
    }
}

// Whether `describe` may read these bytes. When it may not, the core reports the access that names them.
inline bool LiesInUb(const Core& core, const Operand& operand, uint64_t bytes)
{
    return operand.address.space == Space::Ub && operand.address.value <= core.ubBytes() &&
           bytes <= core.ubBytes() - operand.address.value;
}

// Refuses a stray shape before it is walked.
inline bool RequireShapeInUb(Footprint& footprint, const Core& core, int64_t rows, int64_t columns)
{
    return footprint.Require({"the number of rows", rows, 0, core.ubBytes()}) &&
           footprint.Require({"the number of columns", columns, 0, core.ubBytes()}) &&
           footprint.Require({"rows * columns", rows * columns, 0, core.ubBytes()});
}

inline bool Require16Or32Bits(Footprint& footprint, const Operand& operand)
{
    return footprint.Require({"sizeof(T)", ElementBytes(operand), 2, 4, 2});
}

// Vector registers also move elements of one byte, and of up to `widest`.
inline bool RequireMovable(Footprint& footprint, const Core& core, const Operand& operand, int64_t widest = 8)
{
    return core.kind().HasVectorRegisters() ? footprint.Require({"sizeof(T)", ElementBytes(operand), 1, widest})
                                            : Require16Or32Bits(footprint, operand);
}

// A vector register holds the indices of narrow elements in 16 bits.
inline int64_t FarthestOffset(const Core& core, uint32_t elementBytes)
{
    return core.kind().HasVectorRegisters() && elementBytes <= 2 ? (elementBytes << 16) - 1 : UINT32_MAX;
}

constexpr Cost RoughCost(uint64_t bytes, uint32_t cyclesPerRepeat, uint64_t steps)
{
    return {DivideUp(bytes, kRepeatBytes), cyclesPerRepeat, static_cast<uint32_t>(steps), true};
}

}  // namespace opsim
