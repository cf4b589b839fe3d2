#include "host/matmul_problem.h"

#include <algorithm>
#include <cinttypes>
#include <numeric>

#include "host/failure.h"

namespace opsim::blocks {
namespace {

using matmul_tiling::DataType;
using matmul_tiling::MatmulApiTilingBase;
using matmul_tiling::MatTilingType;
using Place = matmul_tiling::TPosition;

int64_t OrZero(int32_t size) { return std::max(size, 0); }

int64_t BitsOf(const char* name, const MatTilingType& matrix, std::initializer_list<DataType> allowed,
               const char* allowedText)
{
    const DataType dtype = matrix.dataType == DataType::DT_BF16 ? DataType::DT_BFLOAT16 : matrix.dataType;
    OPSIM_FAIL_IF(std::find(allowed.begin(), allowed.end(), dtype) == allowed.end(), kTilingError,
                  "%s has DataType %d, but on the Atlas A2 it is %s", name, static_cast<int>(dtype), allowedText);
    OPSIM_FAIL_IF(matrix.type == matmul_tiling::CubeFormat::COLUMN_MAJOR, kTilingError,
                  "%s is COLUMN_MAJOR, which only the Ascend 950's cube unit has", name);
    return matmul_tiling::DTYPE_BIT_TAB.at(dtype);
}

bool IsInL1(const MatTilingType& matrix)
{
    return matrix.pos == Place::TSCM || matrix.pos == Place::A1 || matrix.pos == Place::B1;
}

Input InputOf(const char* name, const MatTilingType& matrix, bool hasKInside)
{
    using D = DataType;
    return {BitsOf(name, matrix, {D::DT_FLOAT, D::DT_FLOAT16, D::DT_BFLOAT16, D::DT_INT8, D::DT_INT4},
                   "DT_FLOAT, DT_FLOAT16, DT_BFLOAT16, DT_INT8 or DT_INT4"),
            hasKInside, IsInL1(matrix)};
}

Axis AxisOf(char name, int32_t shape, int32_t original, int64_t unit, int32_t base, int32_t least, int32_t most)
{
    const int32_t extent = shape == -1 ? original : shape;
    OPSIM_FAIL_IF(extent == -1, kTilingError, "neither SetShape nor SetOrgShape gave %c", name);
    OPSIM_FAIL_IF(extent <= 0, kTilingError, "%c is %d, but must be above 0", name, extent);
    return {name, extent, unit, OrZero(base), Aligned(OrZero(least), unit), Aligned(OrZero(most), unit)};
}

void AllowSplit(Axis& axis, bool maySplit, int32_t fixed, int32_t least, int32_t most, int32_t unit)
{
    OPSIM_FAIL_IF(fixed == 0 || fixed < -1, kTilingError, "SetSingleShape got %d for %c, but takes -1 or a size", fixed,
                  axis.name);
    axis.fixedSingle = OrZero(fixed);
    axis.leastSingle = OrZero(least);
    axis.mostSingle = OrZero(most);
    axis.singleUnit = std::lcm<int64_t>(std::max(unit, 1), axis.fixedBase ? axis.fixedBase : axis.unit);
    axis.maySplit = maySplit || (axis.mostSingle && axis.mostSingle < axis.extent && axis.name != 'K');
}

void CheckFixedBase(const Axis& axis, int64_t unit)
{
    const int64_t single = axis.fixedSingle ? axis.fixedSingle : axis.extent;
    OPSIM_FAIL_IF(axis.fixedBase > Aligned(single, unit), kTilingError,
                  "SetFixSplit's base%c of %" PRId64 " exceeds a core's %c of %" PRId64 ", even aligned to %" PRId64,
                  axis.name, axis.fixedBase, axis.name, single, unit);
}

}  // namespace

bool IsInUb(const MatTilingType& matrix)
{
    return matrix.pos == Place::VECIN || matrix.pos == Place::VECOUT || matrix.pos == Place::VECCALC;
}

Problem ProblemOf(const MatmulApiTilingBase& asked, bool splitsOverCores)
{
    using D = DataType;
    OPSIM_FAIL_IF(asked.madType_ == matmul_tiling::MatrixMadType::MXMODE || asked.aType_.hasSetScaleType ||
                      asked.bType_.hasSetScaleType,
                  kTilingError, "MxMatmul needs the Ascend 950's cube unit, which is not simulated");
    OPSIM_FAIL_IF(asked.mmConfigType != 0 && asked.mmConfigType != 1, kTilingError,
                  "mmConfigType is %d, but must be 0 (Norm) or 1 (MDL)", asked.mmConfigType);
    Problem problem = {};
    const Input a = problem.a = InputOf("A", asked.aType_, !asked.aType_.isTrans);
    const Input b = problem.b = InputOf("B", asked.bType_, asked.bType_.isTrans);
    problem.resultBits =
        BitsOf("C", asked.cType_, {D::DT_FLOAT, D::DT_FLOAT16, D::DT_BFLOAT16, D::DT_INT32, D::DT_INT8},
               "DT_FLOAT, DT_FLOAT16, DT_BFLOAT16, DT_INT32 or DT_INT8");
    if (asked.isBias) {
        problem.columnBytesInL1 =
            BitsOf("the bias", asked.biasType_, {D::DT_FLOAT, D::DT_FLOAT16, D::DT_BFLOAT16, D::DT_INT32},
                   "DT_FLOAT, DT_FLOAT16 or DT_INT32") /
            8;
    }
    problem.columnBytesInL1 += asked.deqType == matmul_tiling::DequantType::TENSOR ? kScaleBytes : 0;

    const auto& range = asked.adjust_;
    // A sparse B is half as long as K, and still whole fractals.
    const int64_t unitK = std::max(a.Unit(), b.Unit()) * (asked.isSparse_ ? 2 : 1);
    const int64_t unitN = std::max(b.Unit(), 256 / problem.resultBits);
    const int32_t originalK = asked.orgKa == -1 || asked.orgKb == -1 ? std::max(asked.orgKa, asked.orgKb)
                                                                     : std::min(asked.orgKa, asked.orgKb);
    problem.m = AxisOf('M', asked.singleM, asked.orgM, a.hasKInside ? kFractalRows : a.Unit(), asked.baseM,
                       range.minBaseM, range.maxBaseM);
    problem.n = AxisOf('N', asked.singleN, asked.orgN, unitN, asked.baseN, range.minBaseN, range.maxBaseN);
    problem.k = AxisOf('K', asked.singleK, originalK, unitK, 0, range.minBaseK, range.maxBaseK);
    problem.cores = splitsOverCores ? asked.blockDim : 1;
    if (splitsOverCores) {
        // A kernel that brings a matrix to the chip itself has one copy of it for all cores.
        AllowSplit(problem.m, asked.aType_.pos == Place::GM, asked.singleCoreM, asked.minSingleM, asked.maxSingleM,
                   asked.alignSingleM);
        AllowSplit(problem.n, asked.bType_.pos == Place::GM, asked.singleCoreN, asked.minSingleN, asked.maxSingleN,
                   asked.alignSingleN);
        // Every core would add the bias, and only GM can sum their results.
        AllowSplit(problem.k, asked.enableSplitK_ && !asked.isBias && asked.cType_.pos == Place::GM, asked.singleCoreK,
                   asked.minSingleK, asked.maxSingleK, asked.alignSingleK);
    }
    CheckFixedBase(problem.m, problem.m.unit);
    CheckFixedBase(problem.n, problem.n.unit);
    return problem;
}

}  // namespace opsim::blocks
