// Cube calls: Mmad and the copies out of the L0C as plain functions, for the API's templates and for compiled code.
#pragma once

#include "cube/mmad_params.h"
#include "opsim/instruction.h"

namespace opsim::cube {

// With a bias, which lies in the bias table or the L0C, params.cmatrixSource is ignored.
void Mmad(const Operand& dst, const Operand& a, const Operand& b, const AscendC::MmadParams& params, CallSite at);
void Mmad(const Operand& dst, const Operand& a, const Operand& b, const Operand& bias,
          const AscendC::MmadParams& params, CallSite at);
void MmadWithSparse(const Operand& dst, const Operand& a, const Operand& b, const AscendC::MmadParams& params,
                    CallSite at);

// `scales` lies in the L1, and holds a uint64_t for each column. Only the modes whose names begin with V read it.
void Fixpipe(const Operand& dst, const Operand& src, const AscendC::FixpipeParamsV220& params,
             AscendC::CO2Layout layout, CallSite at, const Operand& scales = {});
// Takes from the registers what its parameters lack.
void CopyFromL0C(const Operand& dst, const Operand& src, const AscendC::DataCopyCO12DstParams& params, CallSite at);

void SetHf32(bool on, CallSite at);
void SetHf32TiesToZero(bool on, CallSite at);
// Changes no result.
void SetMmadRowMajor(bool on, CallSite at);
void SetScalarScale(uint64_t scale, CallSite at);
void SetScaleTable(const Operand& scales, bool clearsUnitFlags, CallSite at);
void SetNdMatrices(uint16_t count, uint16_t srcStride, uint16_t dstStride, CallSite at);

}  // namespace opsim::cube
