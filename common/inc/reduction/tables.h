// Tables of offsets, positions and masks. The vector unit makes them, once for each pass.
#pragma once

#include "reduction/moves.h"

namespace Reduction {

// Each row of x[rows][width] becomes the one before plus `step`.
template <typename T>
__aicore__ inline void ContinueRows(const Tensor<T>& x, uint32_t rows, uint32_t width, int32_t step)
{
    for (int32_t done = 1; done < static_cast<int32_t>(rows); done *= 2) {
        AscendC::Adds(x[done * width], x, static_cast<T>(done * step), Schedule::Min(done, rows - done) * width);
    }
}

// 0, 1, 2 and so on, in whole blocks. CreateVecIndex alone would take an instruction for each repeat.
__aicore__ inline void Count(const Tensor<float>& y, uint32_t count)
{
    AscendC::CreateVecIndex(y, 0.0F, kUbBlock);
    ContinueRows(y, count / kUbBlock, kUbBlock, kUbBlock);
}

__aicore__ inline void CountInEachLine(const Tensor<float>& y, uint32_t lines, uint32_t span)
{
    Count(y, span);
    RepeatFirstRow(y, lines, span);
}

// Rounds down. Exact for the small whole numbers of a tile.
__aicore__ inline void Divide(const Tensor<float>& y, const Tensor<float>& x, int32_t divisor, uint32_t count)
{
    AscendC::Adds(y, x, 0.5F, count);
    AscendC::Muls(y, y, 1.0F / static_cast<float>(divisor), count);
    AscendC::Cast(y, y, AscendC::RoundMode::CAST_FLOOR, count);
}

// Where each unit of [rows][width] lies in [lines][rows][group], in bytes. A unit is a block or a 32-bit word.
__aicore__ inline void MakeOffsets(const Tensor<int32_t>& table, const Round& round, int32_t elementBytes,
                                   int32_t unitBytes, const Tensor<float>& spare)
{
    const int32_t group = round.group * elementBytes / unitBytes;
    const int32_t width = round.width * elementBytes / unitBytes;
    const Tensor<float> unit = Bits<float>(table);
    Count(unit, width);
    // The padding of a row repeats its last unit.
    AscendC::Mins(unit, unit, static_cast<float>(round.lines * group - 1), width);
    Divide(spare, unit, group, width);
    AscendC::Axpy(unit, spare, static_cast<float>((round.rows - 1) * group), width);
    AscendC::Muls(spare, unit, static_cast<float>(unitBytes), width);
    AscendC::Cast(table, spare, AscendC::RoundMode::CAST_RINT, width);
    ContinueRows(table, round.rows, width, group * unitBytes);
}

// The step along its line of each element of [rows][width], where each group holds `spread` steps.
__aicore__ inline void MakePositions(const Tensor<int32_t>& table, const Round& round, int32_t spread,
                                     const Tensor<float>& spare)
{
    const Tensor<float> line = Bits<float>(table);
    Count(spare, round.width);
    Divide(line, spare, round.group, round.width);
    Divide(spare, spare, round.group / spread, round.width);
    AscendC::Axpy(spare, line, static_cast<float>(-spread), round.width);
    AscendC::Cast(table, spare, AscendC::RoundMode::CAST_RINT, round.width);
    ContinueRows(table, round.rows, round.width, spread);
}

// Chooses the first `chosen` elements of each line of [lines][span].
__aicore__ inline void MakeMask(const Mask& mask, uint32_t lines, uint32_t span, int32_t chosen,
                                const Tensor<float>& spare)
{
    CountInEachLine(spare, lines, span);
    AscendC::CompareScalar(mask, spare, static_cast<float>(chosen), AscendC::CMPMODE::LT, WholeRepeats(lines * span));
}

}  // namespace Reduction
