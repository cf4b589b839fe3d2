// Load calls: the loads of a cube core as plain functions, for the API's templates and for compiled code.
#pragma once

#include "cube/load_params.h"
#include "opsim/instruction.h"

namespace opsim {

// The API lets only a load from global memory into the L1 descend. The intrinsics let any.
void LoadFractals(const Operand& dst, const Operand& src, const AscendC::LoadData2DParams& params, CallSite at,
                  bool mayDescend = false);
void LoadSquaresTransposed(const Operand& dst, const Operand& src, const AscendC::LoadData2dTransposeParams& params,
                           CallSite at);
void LoadSparse(const Operand& dst, const Operand& src, const Operand& index, const AscendC::LoadData2DParams& params,
                CallSite at);
// A block has 32 bytes in the L1, and 512 in the L0A and the L0B. `value` holds the bits of one element of dst.
void FillBlocks(const Operand& dst, uint32_t repeats, uint32_t blocks, uint32_t gap, uint64_t value, CallSite at);

// The 3D load. It takes the feature map, the padding value, the repeats and the boundary from the registers.
void LoadWindows(const Operand& dst, const Operand& src, const AscendC::LoadData3DParamsV2Pro& params, CallSite at);
void SetFeatureMap(uint16_t height, uint16_t width, const uint8_t* pads, bool isRight);
void SetLoadPadding(uint64_t bits);
void SetLoadRepeats(const AscendC::LoadDataRepeatParam& repeats);
void SetLoadBoundary(uint64_t bytes);

// Part of an NZ matrix in the L1, in elements. `firstColumn` is the first of a block.
struct NzTile {
    uint32_t srcRows;
    uint32_t firstRow;
    uint32_t firstColumn;
    uint32_t rows;
    uint32_t columns;
    bool transposes;  // a load into the L0B always does
};

// The 3D load with a window of one pixel. It neither reads nor changes the registers.
void LoadTile(const Operand& dst, const Operand& src, const NzTile& tile, CallSite at);

}  // namespace opsim
